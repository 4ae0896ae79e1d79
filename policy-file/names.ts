import { isRecord } from "../core/mod.ts";
import { type Path, type Role, type Schema, selectVariant, type StringSchema } from "../core/policy/mod.ts";

/** A string in a document that names something outside it: a tool, an argument, a file. */
export interface Name {
  role: Role;
  text: string;
  path: Path;
  on_key?: true;
  /** The glob of the tool that it belongs to. */
  tool?: string;
  /** The argument that it belongs to. */
  argument?: string;
  /** The globs of the servers that its entry is limited to. */
  servers?: string[];
  /** For an expression: what it sees and gives, and the entry that it is in. */
  expression?: StringSchema["expression"];
  entry?: Record<string, unknown>;
}

type Owners = Pick<Name, "tool" | "argument" | "servers" | "entry">;

/** Every string in `value` whose schema gives it a role. It reads as much of a faulty document as it can. */
export function namesIn(declared: Schema, value: unknown, path: Path = [], owners: Owners = {}): Name[] {
  const schema = selectVariant(declared, value);
  if (schema.type === "string") {
    const { role, expression } = schema;
    return role && typeof value === "string" ? [{ role, text: value, path, expression, ...owners }] : [];
  }
  if (schema.type === "list" && Array.isArray(value)) {
    return value.flatMap((item, index) => namesIn(schema.items, item, [...path, index], owners));
  }
  if (schema.type === "object" && isRecord(value)) {
    const inner = { ...owners };
    if ("tool" in schema.properties && typeof value.tool === "string") inner.tool = value.tool;
    if (declared.type === "variant") inner.entry = value;
    if (Array.isArray(value.servers)) inner.servers = value.servers.filter((glob) => typeof glob === "string");
    return Object.keys(value).filter((key) => Object.hasOwn(schema.properties, key))
      .flatMap((key) => namesIn(schema.properties[key], value[key], [...path, key], inner));
  }
  if (schema.type !== "map" || !isRecord(value)) return [];
  const { role } = schema.keys;
  return Object.entries(value).flatMap(([key, part]) => {
    const inner = role === "tool-glob"
      ? { ...owners, tool: key }
      : role === "argument-path"
      ? { ...owners, argument: key }
      : owners;
    return [
      ...namesIn(schema.keys, key, [...path, key], owners).map((name): Name => ({ ...name, on_key: true })),
      ...namesIn(schema.values, part, [...path, key], inner),
    ];
  });
}

// Holds the names in a policy against the tools that exist. No gate needs this, so each fault is a warning.
import { type CatalogueTool, nearest } from "../core/mod.ts";
import { type Diagnostic, GlobSet, isFieldPath, isLiteral, keysOf, spelling } from "../core/policy/mod.ts";
import { checkExpression, type Root } from "./expression-checks.ts";
import type { Name } from "./names.ts";
import { fieldsOf, type ToolField } from "./tool-fields.ts";

export const CATALOGUE_CODES = ["unknown-tool", "unknown-argument", "unknown-result-field", "type-mismatch"] as const;

/** The JSON types that can pass each `type` check. */
const JSON_TYPES: Record<string, string[]> = {
  str: ["string"],
  float: ["number", "integer"],
  int: ["integer", "number"],
  bool: ["boolean"],
  list: ["array"],
  dict: ["object"],
};

const MAX_LISTED = 12;

function warn(code: typeof CATALOGUE_CODES[number], name: Name, message: string, suggestion?: string): Diagnostic {
  const { path, on_key } = name;
  const diagnostic: Diagnostic = { code, severity: "warning", path, message, ...(on_key && { on_key }) };
  if (suggestion === undefined) return diagnostic;
  return {
    ...diagnostic,
    message: `${message} Did you mean "${suggestion}"?`,
    suggestion,
    fix: on_key ? { action: "rename", key: suggestion } : { action: "replace", value: suggestion },
  };
}

/** What a field belongs to. */
export type Owner = Pick<Name, "role" | "tool" | "servers"> & Partial<Pick<Name, "path">>;

const isWaiver = ({ path }: Owner): boolean => path?.[2] === "except";
/** A trusted field is named at any depth. Every other path starts at the top. */
const isAtAnyDepth = (owner: Owner): boolean => owner.role === "result-field" && !isWaiver(owner);

const MCP_CONTENT: ToolField[] = [
  { path: "content", types: ["array"], isOpen: true },
  { path: "content[].text", types: ["string"], isOpen: false },
  { path: "_meta", types: ["object"], isOpen: true },
];

/** A result's fields as a function returns them, then as an MCP server wraps them. */
function withMcpFields(fields: ToolField[]): ToolField[] {
  const wrapped = fields.map((field) => ({
    ...field,
    path: `structuredContent${/^[^[]/.test(field.path) ? "." : ""}${field.path}`,
  }));
  return [...fields, ...wrapped, ...MCP_CONTENT];
}

const dotted = (path: string): string => keysOf(path).filter(Boolean).join(".");

function isNamed(field: ToolField, path: string, owner: Owner): boolean {
  const [known, wanted] = [field.path, path].map(dotted);
  return isAtAnyDepth(owner) ? `.structuredContent.${known}`.endsWith(`.${wanted}`) : known === wanted;
}

/** Whether `field` is, or may hold, what `path` names. */
function mayHold(field: ToolField, path: string, owner: Owner): boolean {
  if (isNamed(field, path, owner)) return true;
  const [known, wanted] = [field.path, path].map(dotted);
  return field.isOpen && (isAtAnyDepth(owner) || known === "" || wanted.startsWith(`${known}.`));
}

/** The tools that an agent has. */
export class Catalogue {
  readonly tools: readonly CatalogueTool[];
  readonly #byName: Map<string, CatalogueTool[]> = new Map();

  constructor(tools: readonly CatalogueTool[]) {
    this.tools = tools;
    for (const tool of tools) this.#byName.set(tool.name, [...this.#byName.get(tool.name) ?? [], tool]);
  }

  /** The tools that `glob` matches, on the servers that `servers` match. A tool with no server is on them all. */
  matching(glob: string, servers?: readonly string[]): CatalogueTool[] {
    const globs = isLiteral(glob) ? undefined : new GlobSet([glob]);
    const named = globs ? this.tools.filter(({ name }) => globs.matches(name)) : this.#byName.get(glob) ?? [];
    const hosts = servers && new GlobSet(servers);
    return named.filter(({ server }) => !hosts || typeof server !== "string" || hosts.matches(server));
  }

  /** The fields that may stand where a name does: the arguments of its tools, or those of their results. */
  fields(owner: Owner): ToolField[] {
    return this.matching(owner.tool ?? "*", owner.servers).flatMap(({ inputSchema, outputSchema }) => {
      if (owner.role !== "result-field") return fieldsOf(inputSchema);
      return isWaiver(owner) ? withMcpFields(fieldsOf(outputSchema)) : fieldsOf(outputSchema);
    });
  }

  /** The fields of `args` or `result` in an expression: those of the tools that its entry is about, or else of all. */
  fieldsSeenBy({ entry = {}, servers }: Name, root: Root): ToolField[] {
    const { after, tool, tools, blocked, sinks } = entry;
    const globs = [root === "result" ? after : tool ?? tools ?? blocked ?? (sinks && Object.keys(sinks))].flat()
      .filter((glob) => typeof glob === "string");
    const role = root === "result" ? "result-field" : "argument-path";
    return (globs.length > 0 ? globs : ["*"]).flatMap((tool) => this.fields({ role, tool, servers }));
  }

  /** The fields that `path` names among those. A list above it may be written with or without its `[]`. */
  fieldsAt(owner: Owner, path: string): ToolField[] {
    const itemMarks = (each: string) => each.match(/(\[\])*$/)![0];
    return this.fields(owner)
      .filter((field) => isNamed(field, path, owner) && itemMarks(field.path) === itemMarks(path));
  }

  /** The warnings for `names`. A glob may match many tools, and is at fault only when it is wrong for them all. */
  check(names: readonly Name[]): Diagnostic[] {
    return names.flatMap((name) => {
      if (name.role === "tool-glob") return this.#checkTool(name) ?? [];
      if (name.role === "expression") return this.#checkExpression(name);
      if (name.tool === undefined) return [];
      if (name.role === "argument-path" || name.role === "result-field") return this.#checkField(name) ?? [];
      return name.role === "argument-type" ? this.#checkType(name) ?? [] : [];
    });
  }

  #checkExpression(name: Name): Diagnostic[] {
    const seen: Partial<Record<Root, ToolField[]>> = {};
    return checkExpression(name, (root) => seen[root] ??= this.fieldsSeenBy(name, root));
  }

  #checkTool(name: Name): Diagnostic | undefined {
    const glob = name.text;
    if (glob === "" || this.matching(glob, name.servers).length > 0) return undefined;
    if (this.matching(glob).length > 0) {
      return warn("unknown-tool", name, `"${glob}" is in the catalogue, but on none of this entry's servers.`);
    }
    const names = [...new Set(this.matching("*", name.servers).map((tool) => tool.name))];
    if (isLiteral(glob)) {
      return warn("unknown-tool", name, `The catalogue has no tool "${glob}".`, nearest(glob, names));
    }
    const stem = glob.match(/^([^*?[]+[_.-])\*$/)?.[1];
    const meant = stem && nearest(stem, names.flatMap((each) => each.match(/^.+?[_.-]/)?.[0] ?? []));
    return warn("unknown-tool", name, `"${glob}" matches no tool in the catalogue.`, meant && `${meant}*`);
  }

  #checkField(name: Name): Diagnostic | undefined {
    const { text, role, tool } = name;
    const fields = this.fields(name);
    if (keysOf(text).includes("*") || !isFieldPath(text) || fields.length === 0) return undefined;
    if (fields.some((field) => mayHold(field, text, name))) return undefined;
    const paths = [...new Set(fields.map(({ path }) => path))].filter((path) => path !== "" && !path.endsWith("[]"));
    const [code, noun] = role === "result-field"
      ? ["unknown-result-field", "result field"] as const
      : ["unknown-argument", "argument"] as const;
    const subject = isLiteral(tool!) ? `"${tool}" has no` : `No tool that "${tool}" matches has the`;
    const lastKeys = role === "result-field" ? paths.map((path) => keysOf(path).at(-1)!) : [];
    // The whole path is offered, since a waiver's starts at the top.
    const meantKey = nearest(text, [...new Set(lastKeys)]);
    const meant = nearest(text, paths) ??
      paths.find((_, index) => meantKey !== undefined && lastKeys[index] === meantKey);
    const listed = paths.slice(0, MAX_LISTED).join(", ") + (paths.length > MAX_LISTED ? ", …" : "");
    const others = meant === undefined && paths.length > 0 ? ` Known: ${listed}.` : "";
    return warn(code, name, `${subject} ${noun} "${text}".${others}`, meant);
  }

  #checkType(name: Name): Diagnostic | undefined {
    const checks = Object.keys(JSON_TYPES);
    const check = spelling(name.text, checks);
    const fields = this.fieldsAt(name, name.argument ?? "");
    const mayPass = ({ types }: ToolField) =>
      types.length === 0 || types.some((type) => JSON_TYPES[check!].includes(type));
    if (check === undefined || fields.length === 0 || fields.some(mayPass)) return undefined;
    const types = [...new Set(fields.flatMap((field) => field.types))].filter((type) => type !== "null");
    const message = `The catalogue gives "${name.argument}" the type ${types.join(" or ") || "null"}, ` +
      `so this check denies every call that passes it.`;
    const meant = types.length === 1 ? checks.find((each) => JSON_TYPES[each][0] === types[0]) : undefined;
    return warn("type-mismatch", name, message, meant);
  }
}

// What a tool's JSON Schema says about the fields of its arguments or its result.
import { isRecord } from "../core/mod.ts";

/** Past this many, the rest of a schema counts as unknown. Shared `$ref`s can multiply without end. */
const MAX_FIELDS = 2000;
const MAX_DEPTH = 12;

type Shape = Record<string, unknown>;

export interface ToolField {
  /** As a policy writes it, such as `files[].path`. The whole value's path is empty. */
  path: string;
  /** Its JSON types, or none where the schema does not say. */
  types: string[];
  description?: string;
  /** Its JSON Schema `format`, such as `uri`. */
  format?: unknown;
  /** Whether it may hold keys that the schema does not list. */
  isOpen: boolean;
}

function resolve(reference: string, root: unknown): unknown {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  return reference.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce((holder, step) => isRecord(holder) || Array.isArray(holder) ? Reflect.get(holder, step) : undefined, root);
}

/** The plain schemas that `schema` stands for, through `$ref` and its combinations. `{}` is any value. */
function shapesOf(schema: unknown, root: unknown, seen: Set<unknown>): Shape[] {
  if (!isRecord(schema) || seen.size > MAX_FIELDS) return [{}];
  if (seen.has(schema)) return [];
  seen.add(schema);
  const { $ref, anyOf, oneOf, allOf } = schema;
  const parts = [anyOf, oneOf, allOf].filter(Array.isArray).flat();
  if (typeof $ref === "string") parts.push(resolve($ref, root));
  const saysMore = parts.length === 0 || "type" in schema || "properties" in schema;
  return [...(saysMore ? [schema] : []), ...parts.flatMap((part) => shapesOf(part, root, seen))];
}

function typesOf({ type, properties }: Shape): string[] {
  return [type ?? (properties && "object")].flat().filter((name) => typeof name === "string");
}

function isOpen(shape: Shape): boolean {
  const types = typesOf(shape);
  if (types.length === 0) return true;
  if (types.includes("array") && !isRecord(shape.items)) return true;
  const { properties, additionalProperties, patternProperties } = shape;
  if (!types.includes("object")) return false;
  // Few schemas bother to forbid other keys, so a list of properties counts as complete unless it says otherwise.
  return Boolean(patternProperties || (additionalProperties ?? !properties));
}

function listFields(root: Shape): ToolField[] {
  const fields: ToolField[] = [];
  const queue = [{ path: "", schemas: [root] as unknown[], lineage: [] as Shape[] }];
  for (const { path, schemas, lineage } of queue) {
    const shapes = schemas.flatMap((schema) => shapesOf(schema, root, new Set()));
    const types = shapes.map(typesOf);
    const isCut = queue.length > MAX_FIELDS || lineage.length > MAX_DEPTH * shapes.length ||
      shapes.some((shape) => (shape.properties || shape.items) && lineage.includes(shape));
    fields.push({
      path,
      types: types.some((names) => names.length === 0) ? [] : [...new Set(types.flat())],
      description: [...schemas, ...shapes].filter(isRecord).map(({ description }) => description)
        .find((text) => typeof text === "string"),
      format: shapes.find((shape) => "format" in shape)?.format,
      isOpen: isCut || shapes.some(isOpen),
    });
    if (isCut) continue;
    const parts = new Map<string, unknown[]>();
    const add = (below: string, schema: unknown) => parts.set(below, [...parts.get(below) ?? [], schema]);
    for (const { properties, items } of shapes) {
      if (isRecord(items)) add(`${path}[]`, items);
      if (!isRecord(properties)) continue;
      for (const [key, schema] of Object.entries(properties)) add(path ? `${path}.${key}` : key, schema);
    }
    for (const [below, schemas] of parts) queue.push({ path: below, schemas, lineage: [...lineage, ...shapes] });
  }
  return fields;
}

const listed = new WeakMap<Shape, ToolField[]>();

/** Every field that `schema` describes, the outermost first. Without a schema, any field may be there. */
export function fieldsOf(schema: unknown): ToolField[] {
  if (!isRecord(schema)) return [{ path: "", types: [], isOpen: true }];
  if (!listed.has(schema)) listed.set(schema, listFields(schema));
  return listed.get(schema)!;
}

/** The fields directly in the one at `path`, by their keys. */
export function childrenOf(fields: ToolField[], path: string): Map<string, ToolField> {
  const prefix = path && `${path}.`;
  return new Map(fields.flatMap((field): [string, ToolField][] => {
    const key = field.path.startsWith(prefix) ? field.path.slice(prefix.length) : "";
    return /^[^.[]+$/.test(key) ? [[key, field]] : [];
  }));
}

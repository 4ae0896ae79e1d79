import type { AuditEntry } from "./records.ts";
import {
  AUDIT_GROUPINGS,
  AUDIT_OUTCOMES,
  type AuditFilters,
  type AuditQuery,
  type CountQuery,
  type PruneRequest,
} from "./query.ts";

/** What a field of a request takes. The gate, the HTTP API and the command line all go by it. */
export interface QueryField {
  expected: string;
  /** The same as JSON Schema. */
  schema: { type: "string" | "integer"; description: string; enum?: readonly string[]; minimum?: number };
  isOptional: true;
  /** What it accepts has the type that the query gives the field. */
  accepts(value: unknown): value is never;
}

function field(expected: string, schema: QueryField["schema"], accepts: (value: unknown) => boolean): QueryField {
  return { expected, schema, isOptional: true, accepts: accepts as QueryField["accepts"] };
}

const text = (description: string): QueryField =>
  field("a string", { type: "string", description }, (value) => typeof value === "string");

const atLeast = (minimum: number, description: string): QueryField =>
  field(
    `a whole number of at least ${minimum}`,
    { type: "integer", minimum, description },
    (value) => Number.isSafeInteger(value) && (value as number) >= minimum,
  );

const oneOf = (choices: readonly string[], description: string): QueryField =>
  field(
    `one of ${choices.join(", ")}`,
    { type: "string", enum: choices, description },
    (value) => choices.includes(value as string),
  );

/** A list's items. In a URL or on the command line, commas part them. */
export const itemsOf = (list: unknown): string[] => String(list).split(",");

function anyOf(choices: readonly string[]): QueryField {
  const schema = { type: "string", description: `Any of these, with commas: ${choices.join(", ")}.` } as const;
  return field(
    `one or more of ${choices.join(", ")}`,
    schema,
    (value) => itemsOf(value).every((item) => choices.includes(item)),
  );
}

/** The compiler keeps this in step with the records. */
const KINDS: Record<AuditEntry["kind"], true> = {
  decision: true,
  receipt: true,
  charge: true,
  turn: true,
  taint: true,
  freeze: true,
  approval: true,
  forget: true,
  clear: true,
  key: true,
  policy: true,
  login: true,
  reset: true,
  prune: true,
};

export const FILTER_FIELDS: Record<keyof AuditFilters, QueryField> = {
  agent: text("The agent's name."),
  session: text("The session's name."),
  user: text("The user's name."),
  server: text("The server's name."),
  tool: text("The tool's name."),
  kind: anyOf(Object.keys(KINDS)),
  action: oneOf(["ALLOW", "DENY", "HOLD"], "ALLOW, DENY or HOLD."),
  outcome: anyOf(AUDIT_OUTCOMES),
  reason: text("A reason code, whole or up to its colon."),
  policy_id: text("The id of a policy entry that objected."),
  entry: text("The same or, for an entry with no id, its type and position, as in rate_limit#2."),
  since: atLeast(0, "The earliest time, in milliseconds since 1970."),
  until: atLeast(0, "The first time that is too late."),
  after: atLeast(0, "Only entries with a higher sequence number."),
  before: atLeast(0, "Only entries with a lower sequence number."),
};

export const PAGE_FIELDS: Record<keyof AuditQuery, QueryField> = {
  ...FILTER_FIELDS,
  limit: atLeast(1, "Defaults to 100. A page holds 1,000 at most."),
  order: oneOf(["oldest", "newest"], "Which come first. Defaults to oldest."),
};
export const COUNT_FIELDS: Record<keyof CountQuery, QueryField> = {
  ...FILTER_FIELDS,
  by: oneOf(AUDIT_GROUPINGS, "What to group by."),
  every_ms: atLeast(1, "Also groups by periods of this length, which start at since."),
};
export const PRUNE_FIELDS: Record<keyof PruneRequest, QueryField> = {
  older_than_days: atLeast(0, "Only entries older than this. Without either bound, the policy's audit_retention_days."),
  through: atLeast(0, "Only entries up to this sequence number."),
};

/** @throws {TypeError} at the first field that is wrong, since a mistyped filter would otherwise match everything. */
export function checkQuery<Query extends object>(query: Query, fields: Record<keyof Query, QueryField>): Query {
  for (const [name, value] of Object.entries(query)) {
    if (!Object.hasOwn(fields, name)) throw new TypeError(`"${name}" is not one of ${Object.keys(fields).join(", ")}`);
    const { expected, accepts } = fields[name as keyof Query];
    if (value !== undefined && !accepts(value)) throw new TypeError(`"${name}" must be ${expected}`);
  }
  return query;
}

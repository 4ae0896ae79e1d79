// What any entry of `policies` may say, whatever its kind. It is applied here, once, so that no kind knows of it.
import { sha256 } from "../digest.ts";
import type { Counter, EntryVersion, LimitEntry, Step } from "../ledger/steps.ts";
import type { Finding } from "../records.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import { compileExpression, expressionField, type Scope, type Variable } from "./expression/mod.ts";
import { globList } from "./fields.ts";
import { GlobSet } from "./glob.ts";
import type { Check, CompileContext, CompiledPolicy, PolicyKind, Scoped } from "./kind.ts";
import type { Schema, StringSchema } from "./schema.ts";

const MAX_MESSAGE_LENGTH = 500;

/** What an expression about a call may name. */
export const CALL_VARIABLES: Variable[] = ["tool", "args", "agent", "session", "user", "server", "context", "now"];

const ID: StringSchema = {
  type: "string",
  description: "A name for this entry. Findings carry it, and its counts stay with it through any edit.",
  example: "my-rule",
  refine(id, report): void {
    if (/^[\p{L}\p{N}_.:/-]{1,100}$/u.test(id)) return;
    report("invalid-name", [], "An id is up to 100 letters, digits and the characters _ . : / -");
  },
};

const MESSAGE: StringSchema = {
  type: "string",
  description: "Your own words, added to what the model and the approver read. Plain text.",
  example: "Ask a person.",
  refine(message, report): void {
    if (message.length <= MAX_MESSAGE_LENGTH) return;
    report(
      "out-of-range",
      [],
      `A message has at most ${MAX_MESSAGE_LENGTH} characters, but this has ${message.length}.`,
    );
  },
};

/** The keys that every entry of a kind takes beside its own. */
export function entryOptions({ judgesResults }: PolicyKind): Record<string, Schema> {
  const use = { gives: "boolean", sees: CALL_VARIABLES.filter((name) => name !== "args" || !judgesResults) } as const;
  const action: Schema = {
    type: "string",
    description: "What an objection does to the call, in place of what this kind would do.",
    choices: { DENY: "Denies it.", HOLD: "Waits for a person's approval." },
  };
  return {
    id: ID,
    when: expressionField("The entry applies only if this holds, or cannot be evaluated.", use),
    unless: expressionField("The entry does not apply if this holds. If it cannot be evaluated, it applies.", use),
    ...!judgesResults && { action },
    agents: globList("The agents that this entry applies to. Without it, all of them."),
    servers: globList("The servers whose tools this entry applies to. Without it, every tool."),
    mode: {
      type: "string",
      description: "Tries this entry alone, inside an enforced policy.",
      choices: { MONITOR: "Records its objection, and goes on to the next entry.", OBSERVE: "Skips it." },
    },
    message: MESSAGE,
    locked: { type: "boolean", description: "A policy that extends this one cannot replace or loosen the entry." },
  };
}

/** An entry, ready to run. */
export interface Entry extends CompiledPolicy {
  source: Finding;
  version: EntryVersion;
  counters: Counter[];
  /** It is in `MONITOR`. */
  isTrial: boolean;
  agents: GlobSet | undefined;
  servers: GlobSet | undefined;
  /** Absent when it has neither `when` nor `unless`. */
  applies: ((call: Scope) => boolean) | undefined;
  /** Its say on a tool, with its conditions and its other keys applied. */
  sayOn(tool: string): Step | Check | undefined;
}

const shortDigest = (value: unknown): string => sha256(canonicalJson(value)).slice(0, 16);

/** Whether an entry's `agents` and `servers` take in a caller. */
export function isFor({ agents, servers }: Entry, agent: string, server: string): boolean {
  return (agents?.matches(agent) ?? true) && (servers?.matches(server) ?? true);
}

/** A list whose order means nothing, in the order that digests use. */
export const unordered = (list: readonly string[] | undefined): string[] | undefined =>
  list && [...new Set(list)].sort();

function conditionOf({ when, unless }: Scoped): Entry["applies"] {
  if (when === undefined && unless === undefined) return undefined;
  const holds = when === undefined ? () => true : compileExpression(when);
  const excuses = unless === undefined ? () => false : compileExpression(unless);
  // Where either cannot be evaluated, the entry applies, whatever the other says.
  return (call) => {
    const [isMet, isExcused] = [holds(call), excuses(call)];
    return typeof isMet !== "boolean" || typeof isExcused !== "boolean" || (isMet && !isExcused);
  };
}

function contextOf(
  kind: PolicyKind,
  policy: Scoped & LimitEntry,
  source: Finding,
  counters: Counter[],
): CompileContext {
  const { id, agents, servers, when, unless } = policy;
  const scope = { agents: unordered(agents), servers: unordered(servers), when, unless };
  return {
    source,
    verdict: { reason_codes: [kind.reasonCode], risk_score: kind.risk, findings: [source] },
    identity: (meaning, whatever) => shortDigest([kind.type, id ?? [scope, meaning], whatever]),
    counter(terms, more) {
      const { unit, per, tools } = terms;
      const meaning = shortDigest([scope, unit, per, unordered(tools) ?? null, more ?? null]);
      const { message: _, locked: __, ...entry } = policy;
      // A count that renews cannot also hold one that renews at another time.
      const named = [id, unit, per, ...entry.period ? [entry.period, entry.time_zone?.toLowerCase() ?? "utc"] : []];
      const counter = { key: id === undefined ? meaning : shortDigest(named), meaning, entry, ...terms };
      counters.push(counter);
      return counter;
    },
  };
}

/** Compiles one entry. `place` is how findings name it. */
export function compileEntry(kind: PolicyKind, policy: Scoped & { type: string }, place: Finding): Entry {
  const { id, action, mode, message, locked: _, ...enforced } = policy;
  const source = { ...place, ...id !== undefined && { policy_id: id }, ...message !== undefined && { message } };
  const counters: Counter[] = [];
  const compiled = kind.compile(policy, contextOf(kind, policy, source, counters));
  const version = { name: id ?? kind.type, digest: shortDigest([enforced, action ?? null]) };
  const isTrial = mode === "MONITOR";
  const condition = conditionOf(policy);
  const keys = { entry: version, ...action && { action }, ...isTrial && { is_trial: true } };
  return {
    ...compiled,
    source,
    version,
    counters,
    isTrial,
    agents: policy.agents && new GlobSet(policy.agents),
    servers: policy.servers && new GlobSet(policy.servers),
    applies: condition,
    sayOn(tool) {
      const say = compiled.beforeTool?.(tool);
      const applies = kind.judgesResults ? undefined : condition;
      if (typeof say === "function") {
        return (call) => {
          const step = applies?.(call) === false ? undefined : say(call);
          return step && { ...step, ...keys };
        };
      }
      const step = say && { ...say, ...keys };
      return step && applies ? (call) => applies(call) ? step : undefined : step;
    },
  };
}

// Who is calling. Doors hand this on whole, so that a new field is added only here and in `Caller`.
import type { CallContext, Caller, Names } from "./records.ts";
import { isRecord } from "./value/is-record.ts";
import { UnreadableInput } from "./value/limits.ts";

const MAX_CONTEXT_ENTRIES = 64;
const MAX_CONTEXT_LENGTH = 32_768;
const NO_CONTEXT: CallContext = Object.freeze({});

export const CONTEXT_RULE: string = `a flat map of up to ${MAX_CONTEXT_ENTRIES} strings, numbers, booleans and lists ` +
  `of strings, of at most ${MAX_CONTEXT_LENGTH} characters in all`;

const CALL_FIELDS = ["tool", "args", "id", ...Object.keys(callerOf())];

/** The fields of a call, a turn or a request that say who is calling, and nothing else. */
export function callerOf({ agent, session, user, server, context, traceparent }: Caller = {}): Caller {
  return { agent, session, user, server, context, traceparent };
}

/** The caller that a record names. No record has its `context`. */
export function callerIn({ agent_name, session_id, user_id, server_name, traceparent }: Partial<Names> = {}): Caller {
  return { agent: agent_name, session: session_id, user: user_id, server: server_name, traceparent };
}

function isContextValue(value: unknown): boolean {
  if (Array.isArray(value)) return value.every((item) => typeof item === "string");
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

/** Whether a value is a valid `context`. An entry that is null counts as left out. */
export function isContext(context: unknown): context is CallContext {
  if (!isRecord(context)) return false;
  const values = Object.values(context);
  return values.length <= MAX_CONTEXT_ENTRIES && values.every((value) => value == null || isContextValue(value)) &&
    JSON.stringify(context).length <= MAX_CONTEXT_LENGTH;
}

/** @throws {UnreadableInput} unless `given` is absent or a valid `context`. */
export function readContext(given: unknown): CallContext {
  if (given == null) return NO_CONTEXT;
  if (!isContext(given)) throw new UnreadableInput(`"context" must be ${CONTEXT_RULE}`);
  if (Object.values(given).every((value) => value != null)) return given;
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value != null));
}

/**
 * For a call with no `args`. Arguments under another name, such as `input`, would reach the tool unscanned.
 *
 * @throws {UnreadableInput} naming the key.
 */
export function refuseStrayKey(call: object): void {
  for (const [key, value] of Object.entries(call)) {
    if (value === undefined || CALL_FIELDS.includes(key)) continue;
    // Anything but a short name may be data.
    const named = /^[a-z_]{1,24}$/i.test(key) ? `the unknown key "${key}"` : "an unknown key";
    throw new UnreadableInput(`The call has no "args", and has ${named}. A tool's arguments go in "args"`);
  }
}

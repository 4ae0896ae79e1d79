import type { Subject } from "../ledger/steps.ts";
import { fault } from "../ledger/verdicts.ts";
import type { Caller, GovernanceMode, Verdict } from "../records.ts";
import { InputTooLarge, UnreadableInput } from "../value/limits.ts";

export const MAX_NAME_LENGTH = 256;
const TRACEPARENT = /^00-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;

/** Names become keys in a store, where a lone surrogate would turn two of them into one. */
export function isName(name: unknown): name is string {
  return typeof name === "string" && name.length > 0 && name.length <= MAX_NAME_LENGTH && name.isWellFormed();
}

export function nameRule(field: string): string {
  return `"${field}" must be a well-formed string of 1 to ${MAX_NAME_LENGTH} characters`;
}

function nameOf(field: string, given: unknown, fallback?: string): string {
  if (fallback !== undefined && (given == null || given === "")) return fallback;
  if (isName(given)) return given;
  throw new UnreadableInput(nameRule(field));
}

let stampedAt = -1;
let stamp = "";

/** A version 7 UUID. These sort by time, which lets a store find its oldest open calls. */
function decisionId(now: number): string {
  if (now !== stampedAt) {
    const hex = Math.floor(now).toString(16).padStart(12, "0");
    [stampedAt, stamp] = [now, `${hex.slice(0, 8)}-${hex.slice(8)}-7`];
  }
  // Unlike `+`, `join` gives one flat string, which is much quicker as a map's key.
  return [stamp, crypto.randomUUID().slice(15)].join("");
}

/** A subject with the default names, to be filled in by `identify`. */
export function newSubject(mode: GovernanceMode, now: number): Subject {
  return {
    decision_id: decisionId(now),
    mode,
    agent_name: "unknown",
    session_id: "default",
    tool_name: "unknown",
    evaluation_time_ms: 0,
  };
}

/** Fills in the names, and throws at the first that is not one. */
export function identify(subject: Subject, caller: Caller, tool: unknown): void {
  const { agent, session, user, server, traceparent } = caller;
  subject.agent_name = nameOf("agent", agent, subject.agent_name);
  subject.session_id = nameOf("session", session, subject.session_id);
  subject.tool_name = nameOf("tool", tool);
  if (user != null && user !== "") subject.user_id = nameOf("user", user);
  if (server != null && server !== "") subject.server_name = nameOf("server", server);
  if (typeof traceparent === "string" && TRACEPARENT.test(traceparent)) subject.traceparent = traceparent;
}

/** Notes the time since `started`, to the microsecond. */
export function stopClock(subject: Subject, started: number): void {
  subject.evaluation_time_ms = Math.round((performance.now() - started) * 1000) / 1000;
}

/** The verdict on an inspection that threw. Only the gate's own errors are quoted, since others may hold input. */
export function faultOf(error: unknown): Verdict {
  if (error instanceof InputTooLarge) return fault(error.message, "INPUT_TOO_LARGE");
  return fault(error instanceof UnreadableInput ? error.message : "The input could not be inspected");
}

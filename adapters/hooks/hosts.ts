// Which dialect an event is in. This needs no gate, so it can say no when there is none to ask.
import { isRecord, UnreadableInput } from "../../core/mod.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import type { Dialect, EventDialect, Fields, HookEvent, Verdict } from "./dialect.ts";
import { gemini } from "./gemini.ts";

/** By the host's name, which is also the agent's unless another is given. */
export const DIALECTS = { "claude-code": claudeCode, codex, gemini, copilot, cursor } satisfies Record<string, Dialect>;
export type Host = keyof typeof DIALECTS;

export const HOSTS = Object.keys(DIALECTS) as Host[];
export const isHost = (name: string): name is Host => Object.hasOwn(DIALECTS, name);

/** Whose event this is. Other hosts read Claude Code's settings too, or are given them by hand. */
export function senderOf(host: Host, json: unknown): Host {
  if (host !== "claude-code" || !isRecord(json)) return host;
  return "turn_id" in json ? "codex" : "cursor_version" in json ? "cursor" : host;
}

function eventDialect(host: Host, json: unknown): EventDialect | undefined {
  if (!isRecord(json)) return undefined;
  const { events, nameOf } = DIALECTS[senderOf(host, json)];
  const name = nameOf ? nameOf(json) : json.hook_event_name;
  return typeof name === "string" && Object.hasOwn(events, name) ? events[name] : undefined;
}

/** @throws {UnreadableInput} unless `json` is a whole event that the host's hook knows. */
export function readEvent(host: Host, json: unknown): HookEvent {
  const event = eventDialect(host, json)?.read(json as Fields);
  if (event) return event;
  const name = Object(json).hook_event_name;
  const what = typeof name === "string" && /^[A-Za-z]{1,40}$/.test(name) ? `The event ${name}` : "The input";
  throw new UnreadableInput(
    `${what} is not one that the hook for ${DIALECTS[host].title} knows. ` +
      `Give each coding agent its own, with "tollgate hook install ${HOSTS.join("|")}"`,
  );
}

/** The answer to an event that `readEvent` accepted. `{}` is no objection, and leaves the host's own rules to apply. */
export function writeAnswer(host: Host, json: unknown, verdict: Verdict | undefined): Fields {
  return verdict ? eventDialect(host, json)!.write(verdict, json as Fields) : {};
}

/** Whether a host will understand the answer to this, as it may not if the event is unknown. */
export const isKnownEvent = (host: Host, json: unknown): boolean => eventDialect(host, json) !== undefined;

/** A denial in the form that the event expects or, for an unknown event, an answer that stops the run. */
export function refuse(host: Host, json: unknown, reason: string): Fields {
  if (isKnownEvent(host, json)) return writeAnswer(host, json, { say: "deny", reason });
  return { decision: "block", reason, continue: false, stopReason: reason };
}

/** What the model is told when no gate could be asked. `detail` quotes nothing of the event's values. */
export const undecidedReason = (detail: string): string =>
  `[GOVERNANCE DENIED] Tollgate could not decide: GATE_ERROR. ${detail}`;

/** Marks an answer as Tollgate's, since any other server's JSON would read as no objection. */
export const HOOK_HEADER = "Tollgate-Hook";
export const hookPath = (host: string): `/${string}` => `/v1/hooks/${host}`;

// What a coding agent's hooks say and can be told, in one form. Each host's file translates to and from it.
import { type Limits, type Outcome, parseJson, stringifyJson, UnreadableInput } from "../../core/mod.ts";

/** An event as the host sent it, or an answer as the host reads it. */
export type Fields = Record<string, unknown>;

export interface HostCall {
  tool: string;
  args: unknown;
  /** Not every host gives one. */
  id?: string;
  server?: string;
}

export type Happening =
  /**
   * `isUsers` unless a model or a program wrote it. `opens` is a session in which subagents will act on a model's
   * words, and the tool that brought them.
   */
  | { kind: "prompt"; prompt: string; isUsers: boolean; opens?: { session: string; tool: string } }
  /** A tool is about to run. `mayGoUnseen` if its output can reach the model with no further event. */
  | { kind: "call"; call: HostCall; canAsk: boolean; mayGoUnseen?: boolean }
  /** A tool has ended. */
  | { kind: "outcome"; call: HostCall; outcome: Outcome; canReplace: boolean }
  /** A file is about to be shown to the model, whole or not at all. */
  | { kind: "file"; tool: string; content: string }
  /** These outputs are about to go to the model, unless the run is stopped. */
  | { kind: "batch"; calls: (HostCall & { id: string; output: unknown })[] };

export type HookEvent = Happening & { session: string; cwd?: string };

/** What the gate has to say, if anything. */
export type Verdict =
  | { say: "allow" | "ask"; reason: string }
  /** `notice` is for the user, and not for the model. */
  | { say: "deny"; reason: string; endsRun?: boolean; notice?: string }
  | { say: "replace"; output: unknown }
  | { say: "warn"; reason: string };

export interface EventDialect {
  /** @throws {UnreadableInput} naming a field that the event lacks. */
  read(fields: Fields): HookEvent;
  /** A denial must be written whatever `fields` holds, since it is also the answer when `read` throws. */
  write(verdict: Verdict, fields: Fields): Fields;
  /** Understood, for settings written by hand, but not installed. */
  isOptional?: boolean;
}

/** The hook's command: as a program with its arguments, and as a line for a shell that exits with 2 if it fails. */
export interface Launch {
  command: string;
  args: string[];
  line: string;
}

export interface Dialect {
  title: string;
  events: Record<string, EventDialect>;
  /** The event's name, for a host that does not put it in `hook_event_name`. */
  nameOf?(fields: Fields): string | undefined;
  /** The variable in which the host names the project's folder. */
  projectVariable?: string;
  /** The settings file in a project, and the one in the home folder with the variable that can move its folder. */
  files: { project: string; global: [folder: string, file: string]; folderVariable?: string };
  /** What a settings file must hold besides `hooks`. */
  preamble?: Fields;
  /** The item to add to an event's list in `hooks`. */
  entry(launch: Launch, event: string): Fields;
  /** What to tell whoever installs the hook. */
  notes: string[];
}

/** Longer than the hook's own deadline, because most hosts take a timeout as a yes. */
export const TIMEOUT_SECONDS = 30;
/** A host may cut a longer answer short, and then ignores it. */
const MAX_REPLACEMENT_LENGTH = 1_000_000;

/** Well past a gate's own limits, so that it is the gate that refuses large input, with a record. */
export const EVENT_LIMITS: Limits = { max_bytes: 256 * 1024 * 1024, max_values: 8_000_000, max_depth: 1024 };

const lacking = (name: string): Error => new UnreadableInput(`The hook event has no valid ${name}`);

export function text(fields: Fields, name: string): string {
  if (typeof fields[name] !== "string") throw lacking(name);
  return fields[name];
}

export function optionalText(fields: unknown, name: string): string | undefined {
  const value = Object(fields)[name];
  return typeof value === "string" && value !== "" ? value : undefined;
}

export function present(fields: unknown, name: string): unknown {
  const value = Object(fields)[name];
  if (value === undefined) throw lacking(name);
  return value;
}

/** The value that a JSON text stands for. Anything else is given back as it is. */
export function jsonIn(value: unknown): unknown {
  try {
    return typeof value === "string" ? parseJson(value, EVENT_LIMITS) : value;
  } catch {
    return value;
  }
}

/** The session and folder, under the names that Claude Code gave them and others took over. */
export function whereOf(fields: Fields): Pick<HookEvent, "session" | "cwd"> {
  return { session: text(fields, "session_id"), cwd: optionalText(fields, "cwd") };
}

/** The call, under Claude Code's names for its fields. A tool named `mcp__SERVER__TOOL` is that server's. */
export function callOf(fields: Fields): HostCall & { id: string } {
  const tool = text(fields, "tool_name");
  const server = optionalText(fields.mcp_server, "name") ?? /^mcp__(.+?)__/.exec(tool)?.[1];
  return { tool, args: present(fields, "tool_input"), id: text(fields, "tool_use_id"), server };
}

/** What the model reads in place of a result, where a host takes only text for it. */
export function replacementText(verdict: Verdict): string {
  if (verdict.say !== "replace") return verdict.reason;
  const whole = typeof verdict.output === "string" ? verdict.output : stringifyJson(verdict.output);
  const rest = whole.length > MAX_REPLACEMENT_LENGTH ? "\n[The rest is left out.]" : "";
  return `The tool ran. This is its output, with parts redacted:\n${whole.slice(0, MAX_REPLACEMENT_LENGTH)}${rest}`;
}

/** The words of any verdict that an event cannot express but as a refusal or a warning. */
export const reasonOf = (verdict: Verdict): string => "reason" in verdict ? verdict.reason : "";

export const noticeOf = (verdict: Verdict): string | undefined => verdict.say === "deny" ? verdict.notice : undefined;

/** The members that end a run, in Claude Code and in Gemini CLI. */
export function stop(verdict: Verdict): Fields {
  return { continue: false, stopReason: reasonOf(verdict) };
}

export const endsRun = (verdict: Verdict): boolean => verdict.say === "deny" && verdict.endsRun === true;

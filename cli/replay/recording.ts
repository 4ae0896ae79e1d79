// Reads a recording: JSON Lines, each a call or a turn.
import { isName, nameRule } from "../../core/inspect/subject.ts";
import { isRecord } from "../../core/policy/schema.ts";
import type { SessionEvent } from "../../core/policy/test-schema.ts";
import { parseJson } from "../../core/value/json.ts";
import type { Limits } from "../../core/value/limits.ts";
import { UserError } from "../command.ts";

/** A line that is not blank, numbered from 1: an event, or why it is none. */
export type Entry = { line: number } & ({ event: SessionEvent; timestamp_ms?: number } | { fault: string });

/** The last millisecond that a decision's id can hold. */
const MAX_TIMESTAMP = 2 ** 48 - 1;
/** Recorders that name the arguments differently would otherwise be replayed with none, and pass. */
const OTHER_NAMES_OF_ARGS = ["arguments", "input", "parameters", "params", "tool_input"];

/** A line holds both arguments and a result, and escapes, so the gate's own limits must be met first. */
function lineLimits({ max_bytes, max_values, max_depth }: Limits): Limits {
  const atLeast = (limit: number) => Math.max(limit, 2 ** 20);
  return {
    max_bytes: atLeast(max_bytes * 4),
    max_values: atLeast(max_values * 2),
    max_depth: Math.max(max_depth * 2, 512),
  };
}

function faultOf(fields: Record<string, unknown>): string | undefined {
  const isCall = "tool" in fields;
  if (!isCall && !("input" in fields)) return 'A line needs "tool" for a call, or "input" for a turn';
  if (isCall && !isName(fields.tool)) return nameRule("tool");
  for (const name of ["agent", "session"]) {
    if (fields[name] != null && fields[name] !== "" && !isName(fields[name])) return nameRule(name);
  }
  const misnamed = isCall && !("args" in fields) && OTHER_NAMES_OF_ARGS.find((name) => name in fields);
  if (misnamed) return `A call's arguments go under "args", not "${misnamed}"`;
  const time = fields.timestamp_ms ?? 0;
  if (typeof time !== "number" || time < 0 || time > MAX_TIMESTAMP) {
    return '"timestamp_ms" must be a number of milliseconds since 1970';
  }
}

function parseLine(text: string, line: number, limits: Limits): Entry {
  let fields;
  try {
    // Files that were joined with `cat` have a byte order mark wherever one began.
    fields = parseJson(text[0] === "\ufeff" ? text.slice(1) : text, limits);
  } catch (error) {
    return { line, fault: (error as Error).message };
  }
  if (!isRecord(fields)) return { line, fault: "A line must be one JSON object" };
  const fault = faultOf(fields);
  if (fault) return { line, fault };
  return { line, event: fields, timestamp_ms: (fields.timestamp_ms ?? undefined) as number | undefined };
}

/** The entries of a stream, in batches. Only one line is kept at a time, and of a line past the limits only its start. */
export function* readRecording(
  chunks: Iterable<Uint8Array>,
  name: string,
  gateLimits: Limits,
): Generator<Entry[]> {
  const limits = lineLimits(gateLimits);
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let line = 0;
  let unfinished = "";

  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new UserError(`${name} is not UTF-8 text, at or after line ${line + 1}. Save it as UTF-8.`);
    }
  }

  function take(text: string): Entry[] {
    const texts = text.split("\n");
    texts[0] = unfinished.length > limits.max_bytes ? unfinished : unfinished + texts[0];
    unfinished = texts.pop()!;
    const entries: Entry[] = [];
    for (const text of texts) {
      line++;
      if (/\S/.test(text)) entries.push(parseLine(text, line, limits));
    }
    return entries;
  }

  for (const chunk of chunks) yield take(decode(chunk));
  yield take(`${decode()}\n`);
}

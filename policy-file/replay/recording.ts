// Reads a recording: JSON Lines, each a call, a turn or a charge.
import { CONTEXT_RULE, isContext, isName, isRecord, type Limits, nameRule, parseJson } from "../../core/mod.ts";
import { isCharge, readTime, type SessionEvent, TIME_RULE } from "../../core/policy/mod.ts";

/** A line that is not blank, numbered from 1: an event, or why it is none. */
export type Entry = { line: number } & ({ event: SessionEvent; timestamp_ms?: number } | { fault: string });

/** The last millisecond that a decision's id can hold. */
const MAX_TIMESTAMP = 2 ** 48 - 1;
/** As seconds, these are the years 2001 to 2286. As milliseconds they are early 1970, when nothing was recorded. */
const SECONDS = { from: 1e9, to: 1e10 };
/** What other recorders call each field. Ignoring one would replay a call without it, or as a turn, and pass it. */
const OTHER_NAMES = Object.entries({
  tool: ["name", "tool_name", "toolName", "Tool"],
  args: ["arguments", "input", "parameters", "params", "tool_input", "Args"],
  result: ["output", "response", "tool_response", "Result"],
  agent: ["agent_name", "Agent"],
  session: ["session_id", "sessionId", "Session"],
  user: ["user_id", "userId", "User"],
  server: ["server_name", "Server"],
  context: ["Context"],
});

/** A line holds both arguments and a result, and escapes, so the gate's own limits must be met first. */
function lineLimits({ max_bytes, max_values, max_depth }: Limits): Limits {
  const atLeast = (limit: number) => Math.max(limit, 2 ** 20);
  return {
    max_bytes: atLeast(max_bytes * 4),
    max_values: atLeast(max_values * 2),
    max_depth: Math.max(max_depth * 2, 512),
  };
}

function misnamedField(fields: Record<string, unknown>): string | undefined {
  for (const [name, others] of OTHER_NAMES) {
    if (name in fields || (!("tool" in fields) && (name === "args" || name === "result"))) continue;
    const other = others.find((each) => each in fields);
    if (other) return `The value goes under "${name}", not "${other}"`;
  }
}

function faultOf(fields: Record<string, unknown>): string | undefined {
  const isCall = "tool" in fields;
  if (!isCall && !("input" in fields) && !isCharge(fields)) {
    return 'A line needs "tool" for a call, "input" for a turn, or "cost" or "model" for a charge';
  }
  if (isCall && !isName(fields.tool)) return nameRule("tool");
  for (const name of ["agent", "session", "user", "server"]) {
    if (fields[name] != null && fields[name] !== "" && !isName(fields[name])) return nameRule(name);
  }
  if (fields.context != null && !isContext(fields.context)) return `"context" must be ${CONTEXT_RULE}`;
  if (fields.at != null && readTime(fields.at) === undefined) return TIME_RULE;
  if (fields.at != null && fields.timestamp_ms != null) return 'A line has "at" or "timestamp_ms", not both';
  if (fields.result != null && fields.error != null) return 'A call has "result" or "error", not both';
  const time = fields.timestamp_ms ?? 0;
  if (typeof time !== "number" || time < 0 || time > MAX_TIMESTAMP) {
    return '"timestamp_ms" must be a number of milliseconds since 1970';
  }
  if (time >= SECONDS.from && time < SECONDS.to) return '"timestamp_ms" looks like seconds. Multiply it by 1000';
  return misnamedField(fields);
}

function parseLine(text: string, line: number, limits: Limits): Entry {
  if (/^\s*\[/.test(text)) return { line, fault: "A line must be one JSON object. Unpack a list with jq -c '.[]'" };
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
  // A recorder's `id` may be a number, or repeat, and the gate would take a repeated one for a retry.
  delete fields.id;
  return { line, event: fields, timestamp_ms: (fields.timestamp_ms ?? readTime(fields.at)) as number | undefined };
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
  let endedInReturn = false;

  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new Error(`${name} is not UTF-8 text, at or after line ${line + 1}. Save it as UTF-8.`);
    }
  }

  function take(text: string): Entry[] {
    // A CRLF may be split between two chunks.
    const texts = (endedInReturn ? text.replace(/^\n/, "") : text).split(text.includes("\r") ? /\r\n?|\n/ : "\n");
    if (text !== "") endedInReturn = text.endsWith("\r");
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

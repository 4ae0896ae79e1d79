import { type Limits, parseJson, stringifyJson } from "../../core/mod.ts";
import { type HookAnswer, type HookEvent, readEvent, refuseUndecided } from "../../adapters/hooks/protocol.ts";

/** Well past a gate's own limits, so that it is the gate that refuses large input, with a record. */
export const EVENT_LIMITS: Limits = { max_bytes: 256 * 1024 * 1024, max_values: 8_000_000, max_depth: 1024 };
/** The exit code that Claude Code takes for a no, whatever the event. */
const BLOCK = 2;

/** Gets the answer to an event, which was read from `text`. */
export type Ask = (event: HookEvent, text: string) => Promise<HookAnswer>;

/** Whether an answer is the one for an event that could not be read. */
export const isForAnyEvent = (answer: HookAnswer): boolean => answer.decision === "block" && answer.continue === false;

/** Web streams, on their first use, take several times as long as this. */
async function readStdin(): Promise<string> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(65_536);
  let text = "";
  for (let count; (count = await Deno.stdin.read(buffer)) !== null;) {
    text += decoder.decode(buffer.subarray(0, count), { stream: true });
  }
  return text + decoder.decode();
}

/** Prints the answer to the event on standard input, or a refusal if anything fails. Resolves with the exit code. */
export async function answerStdin(ask: Ask): Promise<number> {
  let json;
  try {
    const text = await readStdin();
    json = parseJson(text, EVENT_LIMITS);
    console.log(stringifyJson(await ask(readEvent(json), text)));
    return 0;
  } catch (error) {
    const answer = refuseUndecided(json, (error as Error).message);
    console.log(stringifyJson(answer));
    if (!isForAnyEvent(answer)) return 0;
    console.error(answer.reason);
    return BLOCK;
  }
}

// From the text of an event to what the hook prints. Whatever goes wrong, that is a refusal.
import { EVENT_LIMITS, type Fields, type HookEvent } from "../../adapters/hooks/dialect.ts";
import { type Host, isKnownEvent, readEvent, refuse, undecidedReason } from "../../adapters/hooks/hosts.ts";
import { parseJson, stringifyJson } from "../../core/mod.ts";
import { BLOCK, type Invocation, type Reply } from "./wire.ts";

/** One event: as it came, as parsed, and as understood. */
export interface Question extends Invocation {
  text: string;
  json: unknown;
  event: HookEvent;
}

/** A gate, here or served, as a hook sees it. */
export interface Asker {
  ask(question: Question): Promise<Fields>;
  /** Whether an asker made now could answer differently. */
  isStale(): boolean;
}

export async function replyTo(host: Host, text: string, invocation: Invocation, ask: Asker["ask"]): Promise<Reply> {
  let json;
  try {
    json = parseJson(text, EVENT_LIMITS);
    return { code: 0, stdout: stringifyJson(await ask({ ...invocation, text, json, event: readEvent(host, json) })) };
  } catch (error) {
    const reason = undecidedReason((error as Error).message);
    const stdout = stringifyJson(refuse(host, json, reason));
    return isKnownEvent(host, json) ? { code: 0, stdout } : { code: BLOCK, stdout, stderr: reason };
  }
}

export function refuseText(host: Host, text: string, detail: string): Promise<Reply> {
  return replyTo(host, text, { cwd: "", env: {} }, () => Promise.reject(new Error(detail)));
}

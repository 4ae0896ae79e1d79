import { parseJson } from "../../core/mod.ts";
import { Connection } from "../../edge/client/connection.ts";
import { HOOK_HEADER, type HookAnswer, hookPath, refuse } from "../../adapters/hooks/protocol.ts";
import { type Ask, EVENT_LIMITS, isForAnyEvent } from "./answer-stdin.ts";
import { type HookOptions, KEY_VARIABLE } from "./options.ts";

export function askRemote({ url, agent }: HookOptions): Ask {
  return async (event, body) => {
    const key = Deno.env.get(KEY_VARIABLE);
    if (!key) throw new Error(`${KEY_VARIABLE} is not set.`);
    // A second after-tool event would be recorded as a second run.
    const isRepeatable = !event.hook_event_name.startsWith("Post");
    const answer: HookAnswer | undefined = await new Connection({ url: url!, key }).send(
      { method: "POST", path: hookPath(agent), body, isRepeatable },
      async (response) => {
        const text = await response.text();
        return response.headers.has(HOOK_HEADER) ? parseJson(text, EVENT_LIMITS) as HookAnswer : undefined;
      },
    );
    if (!answer) throw new Error("The answer did not come from a Tollgate service.");
    return isForAnyEvent(answer) ? refuse(event, answer.reason!) : answer;
  };
}

import { EVENT_LIMITS, type Fields } from "../../adapters/hooks/dialect.ts";
import { HOOK_HEADER, hookPath, refuse } from "../../adapters/hooks/hosts.ts";
import { placeToQuery } from "../../adapters/hooks/place.ts";
import { parseJson } from "../../core/mod.ts";
import { Connection } from "../../edge/client/connection.ts";
import { findPlace } from "./find-place.ts";
import { type HookOptions, KEY_VARIABLE } from "./options.ts";
import type { Asker, Question } from "./reply.ts";

async function post(options: HookOptions, question: Question): Promise<Fields> {
  const { text: body, json, event, env: { [KEY_VARIABLE]: key } } = question;
  if (!key) throw new Error(`${KEY_VARIABLE} is not set.`);
  const path = hookPath(options.host) + placeToQuery(findPlace(options, question));
  // A second outcome would be recorded as a second run, and a second call with no id as another call.
  const isRepeatable = event.kind === "call" ? event.call.id !== undefined : event.kind !== "outcome";
  const answer = await new Connection({ url: options.url!, key }).send(
    { method: "POST", path, body, isRepeatable },
    async (response) => {
      const text = await response.text();
      return response.headers.has(HOOK_HEADER) ? parseJson(text, EVENT_LIMITS) as Fields : undefined;
    },
  );
  if (!answer) throw new Error("The answer did not come from a Tollgate service.");
  // The service could not read the event, and so could not refuse it in its own terms.
  const isForAnyEvent = answer.decision === "block" && answer.continue === false;
  return isForAnyEvent ? refuse(options.host, json, String(answer.reason)) : answer;
}

export function askRemote(options: HookOptions): Asker {
  return { ask: (question) => post(options, question), isStale: () => false };
}

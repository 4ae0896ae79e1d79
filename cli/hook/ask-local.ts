import { Gate } from "../../core/gate.ts";
import type { PolicyDocument } from "../../core/policy/mod.ts";
import { answerHook } from "../../adapters/hooks/answer.ts";
import { DEFAULT_AGENT } from "../../adapters/hooks/protocol.ts";
import { openLocalStore } from "../local-gate.ts";
import type { Ask } from "./answer-stdin.ts";
import type { HookOptions } from "./options.ts";

export function askLocal({ data, agent = DEFAULT_AGENT }: HookOptions, document: PolicyDocument): Ask {
  return async (event) => {
    const gate = new Gate(document, { store: await openLocalStore(data) });
    return answerHook(gate, event, { agent, session: event.session_id });
  };
}

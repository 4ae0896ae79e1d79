import { readContext } from "../caller.ts";
import type { Subject } from "../ledger/steps.ts";
import type { ScannedCall } from "../policy/kind.ts";

const NO_HITS: readonly never[] = [];

/** In place of arguments that are not known. No expression can read anything of it. */
export const UNKNOWN_ARGS = NaN;

/** A call as conditions and checks see it. */
export function viewOf(subject: Subject, context: unknown, now: number): ScannedCall {
  return {
    tool: subject.tool_name,
    args: undefined,
    agent: subject.agent_name,
    session: subject.session_id,
    user: subject.user_id ?? "",
    server: subject.server_name ?? "",
    context: readContext(context),
    now,
    hits: NO_HITS,
    mayHoldMarker: false,
    destinations: undefined,
  };
}

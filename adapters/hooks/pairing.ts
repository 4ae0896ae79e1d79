// Gemini CLI and Copilot CLI give a call no id, so the hook numbers the open calls that are alike. With one id for them
// all, each would count as a retry of the first, and one approval or one place in a rate limit would let them all run.
import type { Gate } from "../../core/gate.ts";
import type { GovernanceDecision, ToolCall } from "../../core/mod.ts";

/** A call past these is never paired with its outcome, and so is charged twice. */
const IDS = Array.from({ length: 8 }, (_, index) => `alike-${index}`);

const queues = new Map<string, Promise<unknown>>();

/** Parallel calls would otherwise all find the same number free. */
function inTurn<Result>({ session, tool }: ToolCall, work: () => Promise<Result>): Promise<Result> {
  const key = JSON.stringify([session, tool]);
  const done = (queues.get(key) ?? Promise.resolve()).then(work, work);
  queues.set(key, done);
  return done.finally(() => queues.get(key) === done && queues.delete(key));
}

export function checkCall(gate: Gate, call: ToolCall): Promise<GovernanceDecision> {
  if (call.id !== undefined) return gate.check(call);
  return inTurn(call, async () => {
    for (const id of IDS) if (!await gate.findOpen({ ...call, id })) return gate.check({ ...call, id });
    return gate.check(call);
  });
}

/** Gives `close` the decision of the open call that has ended, if there is one. */
export async function closeCall<Result>(
  gate: Gate,
  call: ToolCall,
  close: (open: GovernanceDecision | undefined) => Promise<Result>,
): Promise<Result> {
  if (call.id !== undefined) return close(await gate.findOpen({ ...call, id: call.id }, true));
  return inTurn(call, async () => {
    for (const id of IDS) {
      const open = await gate.findOpen({ ...call, id }, true);
      if (open) return close(open);
    }
    return close(undefined);
  });
}

// What every door needs: records, the gate's interface, refusals and names. It loads no policy engine.
export {
  approvalWaitOf,
  BaseGate,
  release,
  type ResetOptions,
  type RunnableOptions,
  type WaitOptions,
} from "./base-gate.ts";
export { callerIn, callerOf, CONTEXT_RULE, isContext, refuseStrayKey } from "./caller.ts";
export { sha256 } from "./digest.ts";
export { isExposure } from "./host-power.ts";
export { isName, MAX_NAME_LENGTH, nameRule } from "./inspect/subject.ts";
export { SCREENED_ROLES, splitOutcome } from "./outcome.ts";
export { nearest } from "./policy/suggest.ts";
export {
  type Approval,
  type ApprovalAnswer,
  type ApprovalStatus,
  type BudgetState,
  type CallContext,
  type Caller,
  type Charge,
  type Completion,
  type Difference,
  type Finding,
  type GateState,
  type GovernanceDecision,
  GovernanceMode,
  type Outcome,
  OutputAction,
  type OutputSource,
  PRE_APPROVED,
  type Remembered,
  type StoreUsage,
  type TEECReceipt,
  type ToolCall,
  type Turn,
} from "./records.ts";
export { GateRefusal } from "./refusal.ts";
export { DAY_MS, endsWithin, HOUR_MS, sleep } from "./time.ts";
export type { CatalogueTool } from "./tool-definition.ts";
export { undecided, unscanned } from "./undecided.ts";
export { isRecord } from "./value/is-record.ts";
export { DEFAULT_LIMITS, InputTooLarge, type Limits, tooLarge, UnreadableInput } from "./value/limits.ts";
export { parseJson } from "./value/parse-json.ts";
export { stringifyJson } from "./value/stringify-json.ts";

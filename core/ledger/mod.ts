// What a store needs: commands, tables, and the rules that it runs.
export { opensHold } from "./approvals.ts";
export type { Command, Op, Reply, Store } from "./commands.ts";
export { grantOf, keyStands } from "./keys.ts";
export { isLogQuery, type KeptLog, LogKeeper } from "./log-keeper.ts";
export { MemoryStore } from "./memory-store.ts";
export { MAX_KEPT_POLICY_LENGTH } from "./policies.ts";
export { applyCommand } from "./rules.ts";
export { type Sender, type Unmet, UnmetPrecondition } from "./sender.ts";
export {
  type Cursor,
  type DeliveryFailure,
  type Exposure,
  type KeptPolicy,
  type KeyGrant,
  type KeyRow,
  PERSON_ROLES,
  type PersonRole,
  type PolicyChange,
} from "./service-rows.ts";
export { FORMAT_VERSION, type Head, type Rows, type Table, type Tables } from "./tables.ts";

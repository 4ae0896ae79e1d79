// What a store needs: commands, tables, and the rules that it runs.
export { opensHold } from "./approvals.ts";
export type { Command, Op, Reply, Store } from "./commands.ts";
export type { Cursor, DeliveryFailure } from "./cursors.ts";
export type { Exposure } from "./exposures.ts";
export { type KeyGrant, type KeyRow, keyStands, PERSON_ROLES, type PersonRole } from "./keys.ts";
export { isLogQuery, type KeptLog, LogKeeper } from "./log-keeper.ts";
export { MemoryStore } from "./memory-store.ts";
export { type KeptPolicy, MAX_KEPT_POLICY_LENGTH, type PolicyChange } from "./policies.ts";
export { applyCommand } from "./rules.ts";
export { type Sender, type Unmet, UnmetPrecondition } from "./sender.ts";
export { FORMAT_VERSION, type Head, type Rows, type Table, type Tables } from "./tables.ts";

// What a store needs: commands, tables, and the rules that it runs.
export type { Command, Op, Reply, Store } from "./commands.ts";
export type { AgentKey, KeyGrant } from "./keys.ts";
export { MemoryStore } from "./memory-store.ts";
export { applyCommand } from "./rules.ts";
export { FORMAT_VERSION, type Head, type Rows, type Table, type Tables } from "./tables.ts";

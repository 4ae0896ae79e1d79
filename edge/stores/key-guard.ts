// Lets a command carry the check that its agent key still stands, which saves the request a second trip to the ledger.
import type { Command, Store } from "../../core/ledger/mod.ts";

/** With `if_key`, the command is applied only if the agent key with that id exists. */
export type GuardedCommand = Command & { if_key?: string };

/** The reply to a command whose key does not. */
export const KEY_REVOKED: object = { key_revoked: true };

export interface GuardingStore extends Store {
  readonly guardsKeys: true;
}

export function guardsKeys(store: Store): store is GuardingStore {
  return "guardsKeys" in store;
}

export function isKeyRevoked(reply: object): boolean {
  return "key_revoked" in reply;
}

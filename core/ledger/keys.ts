// The keys of agents and people, and the secrets that a workspace makes for itself.
import type { CallContext } from "../records.ts";
import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";

export const PERSON_ROLES = ["viewer", "approver", "operator", "deployer"] as const;
/** What a person's key is for. */
export type PersonRole = typeof PERSON_ROLES[number];

/** What a key may do. It is all that is ever shown of one. */
export interface KeyGrant {
  key_id: string;
  /** An agent key has none. */
  role?: PersonRole;
  /** Whose it is. A person's key signs with it. */
  name?: string;
  /** The only agent that an agent key can act as. */
  agent_name?: string;
  /** The one session that it may use, if it is pinned. */
  session_id?: string;
  /** The one user that it may act for, if it is pinned. */
  user_id?: string;
  /** The entries of `context` that it pins. */
  context?: CallContext;
  /** Whether an agent key may speak for the user: send turns, and supply `user` and `context`. */
  turns?: boolean;
  created_ms: number;
  expires_ms?: number;
}

export interface KeyRow extends KeyGrant {
  /** The SHA-256 of the key. */
  digest: string;
}

/** Whether a key exists, and has not expired. */
export function keyStands(key: KeyRow | undefined, now: number): key is KeyRow {
  return key !== undefined && now < (key.expires_ms ?? Infinity);
}

export interface KeyRows {
  key: KeyRow;
  secret: { value: string };
}

export interface KeyCommands {
  create_key: { command: { key: Omit<KeyRow, "created_ms"> }; reply: { key: KeyRow } };
  get_key: { command: { key_id: string }; reply: { key?: KeyRow } };
  list_keys: { command: object; reply: { keys: KeyRow[] } };
  revoke_key: { command: { key_id: string }; reply: { revoked: boolean } };
  /** Gives the secret of this name, first storing `candidate` if there is none. */
  secret: { command: { name: string; candidate: string }; reply: { value: string } };
}

function recordChange(books: Books, { key_id, agent_name, role, name }: KeyRow, change: "created" | "revoked"): void {
  books.record("key", { key_id, agent_name, role, name, change, timestamp_ms: books.now });
}

export function createKey(books: Books, command: Command<"create_key">): Reply<"create_key"> {
  const key = { ...command.key, created_ms: books.now };
  books.tables.put("key", key.key_id, key);
  recordChange(books, key, "created");
  return { key: { ...key } };
}

export function getKey({ tables }: Books, { key_id }: { key_id: string }): Reply<"get_key"> {
  const key = tables.get("key", key_id);
  return { key: key && { ...key } };
}

export function listKeys(books: Books): Reply<"list_keys"> {
  const keys = books.tables.keys("key", Infinity).flatMap((key_id) => getKey(books, { key_id }).key ?? []);
  return { keys: keys.sort((a, b) => a.created_ms - b.created_ms) };
}

export function revokeKey(books: Books, { key_id }: Command<"revoke_key">): Reply<"revoke_key"> {
  const key = books.tables.get("key", key_id);
  if (key === undefined) return { revoked: false };
  books.tables.delete("key", key_id);
  recordChange(books, key, "revoked");
  return { revoked: true };
}

export function secret(books: Books, { name, candidate }: Command<"secret">): Reply<"secret"> {
  const stored = books.tables.get("secret", name);
  if (stored === undefined) {
    books.tables.put("secret", name, { value: candidate });
    books.saveHead();
  }
  return { value: stored?.value ?? candidate };
}

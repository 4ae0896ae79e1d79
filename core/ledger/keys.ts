// Agent keys, and the secrets that a workspace makes for itself.
import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";

/** An agent key, without the key itself. */
export interface AgentKey {
  key_id: string;
  /** The SHA-256 of the key. */
  digest: string;
  agent_name: string;
  /** The one session that it may use, if it is pinned. */
  session_id?: string;
  /** Whether it may send turns, and so speak for the user. */
  turns: boolean;
  created_ms: number;
}

/** What an agent key may do. It is all that is ever shown of one. */
export type KeyGrant = Omit<AgentKey, "digest">;

export interface KeyRows {
  key: AgentKey;
  secret: { value: string };
}

export interface KeyCommands {
  create_key: { command: { key: Omit<AgentKey, "created_ms"> }; reply: { key: AgentKey } };
  get_key: { command: { key_id: string }; reply: { key?: AgentKey } };
  list_keys: { command: object; reply: { keys: AgentKey[] } };
  revoke_key: { command: { key_id: string }; reply: { revoked: boolean } };
  /** Gives the secret of this name, first storing `candidate` if there is none. */
  secret: { command: { name: string; candidate: string }; reply: { value: string } };
}

function recordChange(books: Books, { key_id, agent_name }: AgentKey, change: "created" | "revoked"): void {
  books.record("key", { key_id, agent_name, change, timestamp_ms: books.now });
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

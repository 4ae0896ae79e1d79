// The keys of agents and people, and the secrets that a workspace makes for itself.
import type { Books, Rules } from "./books.ts";
import type { KeyGrant, KeyRow } from "./service-rows.ts";

/** What may be shown of a key. */
export const grantOf = ({ digest: _, ...grant }: KeyRow): KeyGrant => grant;

/** Whether a key exists, and has not expired. */
export function keyStands(key: KeyRow | undefined, now: number): key is KeyRow {
  return key !== undefined && now < (key.expires_ms ?? Infinity);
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

function copyOfKey({ tables }: Books, key_id: string): KeyRow | undefined {
  const key = tables.get("key", key_id);
  return key && { ...key };
}

export const KEY_RULES: Rules<KeyCommands> = {
  create_key(books, command) {
    const key = { ...command.key, created_ms: books.now };
    books.tables.put("key", key.key_id, key);
    recordChange(books, key, "created");
    return { key: { ...key } };
  },

  get_key: (books, { key_id }) => ({ key: copyOfKey(books, key_id) }),

  list_keys(books) {
    const keys = books.tables.keys("key", Infinity).flatMap((key_id) => copyOfKey(books, key_id) ?? []);
    return { keys: keys.sort((a, b) => a.created_ms - b.created_ms) };
  },

  revoke_key(books, { key_id }) {
    const key = books.tables.get("key", key_id);
    if (key === undefined) return { revoked: false };
    books.tables.delete("key", key_id);
    recordChange(books, key, "revoked");
    return { revoked: true };
  },

  secret(books, { name, candidate }) {
    const stored = books.tables.get("secret", name);
    if (stored === undefined) {
      books.tables.put("secret", name, { value: candidate });
      books.saveHead();
    }
    return { value: stored?.value ?? candidate };
  },
};

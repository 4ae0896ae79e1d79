import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

/** Every row of every ledger in a server's data folder. It reads a copy, so the server may be running but must be idle. */
export function storedText(data: string): string {
  const copy = Deno.makeTempDirSync();
  try {
    cpSync(data, copy, { recursive: true, filter: (path) => !path.endsWith("-shm") });
    const names = readdirSync(copy, { recursive: true }) as string[];
    return names.filter((name) => /(ledger\.sqlite3|[\da-f]{64}\.sqlite)$/.test(name)).flatMap((name) => {
      using db = new DatabaseSync(join(copy, name));
      const tables = db.prepare("SELECT name FROM sqlite_master WHERE name IN ('kv', 'rows', 'audit')").all();
      return tables.flatMap(({ name }) => db.prepare(`SELECT * FROM ${name}`).all()).flatMap(Object.values);
    }).map((cell) => cell instanceof Uint8Array ? new TextDecoder().decode(cell) : cell).join("\n");
  } finally {
    Deno.removeSync(copy, { recursive: true });
  }
}

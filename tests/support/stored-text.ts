// @ts-nocheck: tests are untyped
import { cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { inflateRawSync } from "node:zlib";

/** These tables' rows, of every ledger in a server's data folder. It reads a copy, so the server must be idle. */
export function storedRows(data, tables = ["kv", "rows", "audit", "journal", "shelf"]) {
  const copy = Deno.makeTempDirSync();
  try {
    cpSync(data, copy, { recursive: true, filter: (path) => !path.endsWith("-shm") });
    const names = readdirSync(copy, { recursive: true });
    return names.filter((name) => /(ledger\.sqlite3|[\da-f]{64}\.sqlite)$/.test(name)).flatMap((name) => {
      using db = new DatabaseSync(join(copy, name));
      return db.prepare("SELECT name FROM sqlite_master").all().filter(({ name }) => tables.includes(name))
        .flatMap(({ name }) => db.prepare(`SELECT * FROM ${name}`).all());
    });
  } finally {
    Deno.removeSync(copy, { recursive: true });
  }
}

function textOf(cell) {
  if (!(cell instanceof Uint8Array)) return cell;
  try {
    return `${new TextDecoder().decode(cell)}\n${inflateRawSync(cell)}`;
  } catch {
    return new TextDecoder().decode(cell);
  }
}

/** All that those rows hold, with what is deflated also inflated. */
export function storedText(data) {
  return storedRows(data).flatMap(Object.values).map(textOf).join("\n");
}

/** Every byte of every file in a folder: journals, write-ahead logs and free pages too. */
export function rawText(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "latin1")).join("\n");
}

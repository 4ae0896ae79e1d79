// A Deno KV database in a file of this machine.
import process from "node:process";
import { sleep } from "../../core/mod.ts";
import { KeyFolder } from "./key-folder.ts";
import { patiently } from "./kv-retry.ts";

/** How long a file that another process has just made may stay empty. */
const CREATION_MS = 2_000;
/** A database of one page has no tables. */
const PAGE_BYTES = 4096;
/** Rewriting a larger database would hold up its first call. */
const MAX_VACUUM_BYTES = 64 << 20;

const keyFolders = new WeakMap<Deno.Kv, KeyFolder>();

/** Where the keys of a database's sealed holds lie, if it was opened with `openKvFile`. */
export const keyFolderOf = (kv: Deno.Kv): KeyFolder | undefined => keyFolders.get(kv);

/** Of a file that is not there, nothing. Opening the database makes it, or says what is wrong. */
function sizeOf(path: string): number | undefined {
  try {
    return Deno.statSync(path).size;
  } catch {
    return undefined;
  }
}

/** How the database was emptied, if it was. Until SQLite first folds its write-ahead log in, all rows are in that. */
function lossOf(path: string): string | undefined {
  const size = sizeOf(path);
  if (size === 0) return "is empty (0 bytes): it was cut short";
  if (size !== undefined && size <= PAGE_BYTES && (sizeOf(`${path}-wal`) ?? 0) <= PAGE_BYTES) {
    return 'is empty: the "-wal" file beside it, which held its rows, is missing or was cut short';
  }
}

/** Upkeep that Deno KV does not offer. No row depends on it, so a busy or read-only database goes without. */
function tryUpkeep(path: string, statements: string): boolean {
  // Opening a database that has been deleted would make it again.
  if (!sizeOf(path)) return false;
  try {
    using database = new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path);
    database.exec(statements);
    return true;
  } catch {
    return false;
  }
}

/** Format 1 left the arguments of answered holds in free pages. An empty file marks a database that has none. */
async function vacuumOnce(path: string, size: number): Promise<void> {
  const mark = `${path}-vacuumed`;
  if (size > MAX_VACUUM_BYTES || sizeOf(mark) !== undefined) return;
  if (size > 0 && !tryUpkeep(path, "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")) return;
  // A ledger on a full disk can still be read.
  await Deno.writeTextFile(mark, "").catch(() => {});
}

/** Opens the database, and makes it if there is no such file. */
export async function openKvFile(path: string): Promise<Deno.Kv> {
  // SQLite would take an emptied database for a new one, and every freeze and budget would be forgotten.
  const deadline = performance.now() + CREATION_MS;
  for (let loss = lossOf(path); loss; loss = lossOf(path)) {
    if (performance.now() > deadline) {
      throw new Error(
        `${path} ${loss}, and its freezes, spend and audit log are lost. ` +
          "Restore it from a backup, or delete it to start afresh",
      );
    }
    await sleep(20);
  }
  const size = sizeOf(path) ?? 0;
  const kv = await patiently(() => Deno.openKv(path));
  keyFolders.set(kv, new KeyFolder(path));
  await vacuumOnce(path, size);
  // So that the one file holds everything. Closing would do that too, but it could then not be opened on a read-only
  // disk.
  addEventListener("unload", () => tryUpkeep(path, "PRAGMA wal_checkpoint"));
  return kv;
}

// A Deno KV database in a file of this machine.
import { KeyFolder } from "./key-folder.ts";
import { patiently } from "./kv-retry.ts";

/** How long a file that another process has just made may stay empty. */
const CREATION_MS = 2_000;

const keyFolders = new WeakMap<Deno.Kv, KeyFolder>();

/** Where the keys of a database's sealed holds lie, if it was opened with `openKvFile`. */
export const keyFolderOf = (kv: Deno.Kv): KeyFolder | undefined => keyFolders.get(kv);

function isEmptyFile(path: string): boolean {
  try {
    return Deno.statSync(path).size === 0;
  } catch {
    // Opening it makes it, or says what is wrong.
    return false;
  }
}

/** Opens the database, and makes it if there is no such file. */
export async function openKvFile(path: string): Promise<Deno.Kv> {
  // SQLite would take an empty file for a new database, and every freeze and budget would be forgotten.
  for (const deadline = performance.now() + CREATION_MS; isEmptyFile(path);) {
    if (performance.now() > deadline) {
      throw new Error(
        `${path} is empty (0 bytes): it was cut short, and its freezes, spend and audit log are lost. ` +
          "Restore it from a backup, or delete it to start afresh",
      );
    }
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const kv = await patiently(() => Deno.openKv(path));
  keyFolders.set(kv, new KeyFolder(path));
  return kv;
}

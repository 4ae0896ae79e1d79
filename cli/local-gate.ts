// The ledger on disk that `serve`, stdio gateways and hooks share.
import { openKvFile } from "../edge/stores/kv-file.ts";
import { KvStore } from "../edge/stores/kv-store.ts";
import { UserError } from "./command.ts";

export function ledgerPath(dataDir: string): string {
  return `${dataDir}/ledger.sqlite3`;
}

/** The ledger holds each workspace's signing and hashing keys, so neither other users nor git may have it. */
function makePrivateFolder(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
  if ([...Deno.readDirSync(path)].length === 0) Deno.writeTextFileSync(`${path}/.gitignore`, "*\n");
}

/** Opens the data folder's database, and makes both if need be. */
export async function openLocalKv(dataDir: string): Promise<Deno.Kv> {
  try {
    makePrivateFolder(dataDir);
    return await openKvFile(ledgerPath(dataDir));
  } catch (error) {
    throw new UserError(`Cannot open the ledger in ${dataDir}: ${(error as Error).message}`);
  }
}

/** One workspace of the data folder. The database stays open until the process ends, and does not keep it alive. */
export async function openLocalStore(dataDir: string, workspace?: string): Promise<KvStore> {
  return new KvStore(await openLocalKv(dataDir), workspace);
}

import { join } from "node:path";
import { sha256 } from "../core/mod.ts";
import { randomHex } from "../edge/agent-key.ts";
import { UserError } from "./command.ts";

/** The admin keys of a server that was given none. */
export interface LocalAdminKeys {
  /** A new key, to show. */
  key: string;
  /** Whether that is the folder's lasting key. If not, it ends with this process. */
  isLasting: boolean;
  digestPath: string;
  digests: string[];
}

/**
 * A data folder's first run makes its lasting admin key, and keeps only the digest. A later run cannot show that key
 * again, so it adds one of its own for the lines that it prints.
 */
export function localAdminKeys(dataDir: string): LocalAdminKeys {
  const key = `tga_${randomHex(24)}`;
  const digest = sha256(key);
  const digestPath = join(dataDir, "admin-key.sha256");
  try {
    Deno.writeTextFileSync(digestPath, `${digest}\n`, { createNew: true, mode: 0o600 });
    return { key, isLasting: true, digestPath, digests: [digest] };
  } catch (error) {
    if (!(error instanceof Deno.errors.AlreadyExists)) throw error;
  }
  const lasting = Deno.readTextFileSync(digestPath).trim();
  if (!/^[0-9a-f]{64}$/.test(lasting)) {
    throw new UserError(`${digestPath} does not hold a SHA-256 digest. Delete it to get a new admin key.`);
  }
  return { key, isLasting: false, digestPath, digests: [lasting, digest] };
}

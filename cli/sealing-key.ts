import { existsSync } from "node:fs";
import { join } from "node:path";
import { randomHex } from "../edge/agent-key.ts";
import { SEALING_KEY_VARIABLE } from "../edge/mcp/credentials.ts";

/**
 * What a local ledger's logins are sealed under: the variable, or else a file beside the ledger, made on first use.
 * It gives nothing if the folder has no key and cannot be written to.
 */
export function localSealingKey(dataDir: string): string | undefined {
  const given = Deno.env.get(SEALING_KEY_VARIABLE)?.trim();
  if (given) return given;
  const path = join(dataDir, "sealing.key");
  const draft = `${path}.${Deno.pid}.tmp`;
  try {
    if (!existsSync(path)) {
      Deno.writeTextFileSync(draft, randomHex(32), { mode: 0o600 });
      // Of several processes that start together one wins, and none reads half a key.
      Deno.linkSync(draft, path);
    }
  } catch {
    if (!existsSync(path)) return undefined;
  } finally {
    if (existsSync(draft)) Deno.removeSync(draft);
  }
  return Deno.readTextFileSync(path).trim();
}

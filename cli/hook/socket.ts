// Where a hook's resident listens. The hook's short process loads this, and `node:` modules would double its time.
import { STARTUP_VARIABLE, variables } from "./wire.ts";

/** Not in the project or in /tmp: an agent that is confined to those could put a socket of its own there. */
export function socketFolder(): string | undefined {
  const home = Deno.env.get("HOME");
  const base = Deno.env.get("XDG_RUNTIME_DIR") || Deno.env.get("XDG_CACHE_HOME") || (home && `${home}/.cache`);
  return base?.startsWith("/") && Deno.build.os !== "windows" ? `${base}/tollgate/hooks` : undefined;
}

/** FNV-1a with two multipliers, for 64 bits. It tells one user's command lines apart, and keeps no secret. */
function shortHash(text: string): string {
  let low = 0x811c9dc5, high = low;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code, 0x9e3779b1);
  }
  return `${(high >>> 0).toString(36)}-${(low >>> 0).toString(36)}`;
}

function isPrivate(folder: string): boolean {
  const { isDirectory, uid, mode } = Deno.lstatSync(folder);
  return isDirectory && uid === Deno.uid() && (mode! & 0o077) === 0;
}

/** The socket for this command line, or `undefined` if there is no folder for it that only this user can enter. */
export function socketPath(): string | undefined {
  const folder = socketFolder();
  if (folder === undefined) return undefined;
  try {
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    if (!isPrivate(folder)) return undefined;
  } catch {
    return undefined;
  }
  const identity = [import.meta.url, Deno.execPath(), Deno.version.deno, Deno.args, variables(STARTUP_VARIABLE)];
  const path = `${folder}/${shortHash(JSON.stringify(identity))}`;
  // The longest that macOS allows.
  return new TextEncoder().encode(path).length < 104 ? path : undefined;
}

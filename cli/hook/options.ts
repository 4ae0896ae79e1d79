import type { Host } from "../../adapters/hooks/hosts.ts";

export { KEY_VARIABLE } from "../../edge/variables.ts";

/** Which gate a hook asks, and in whose name. */
export interface HookOptions {
  host: Host;
  policy: string;
  data: string;
  url?: string;
  agent?: string;
  user?: string;
  project?: string;
}

/** A word as a POSIX shell must be given it. */
export const quoted = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

import type { Host } from "../../adapters/hooks/hosts.ts";

export const KEY_VARIABLE = "TOLLGATE_KEY";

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

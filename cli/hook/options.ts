export const KEY_VARIABLE = "TOLLGATE_KEY";

/** Which gate a hook asks, and in whose name. */
export interface HookOptions {
  policy: string;
  data: string;
  url?: string;
  agent?: string;
}

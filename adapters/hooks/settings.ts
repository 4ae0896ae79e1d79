import { HOOK_EVENTS } from "./protocol.ts";

/** Longer than `tollgate hook` waits for a store or a server, so that it can still answer for itself. */
const TIMEOUT_SECONDS = 30;

export type Handler =
  | { type: "command"; command: string; args: string[] }
  | { type: "http"; url: string; headers: Record<string, string>; allowedEnvVars: string[] };

/** Claude Code's settings for sending every event, of every tool, to one handler. */
export function hookSettings(handler: Handler): object {
  // Without `onFailure`, a hook that crashes, times out or cannot be reached lets the call run.
  const hooks = [{ ...handler, timeout: TIMEOUT_SECONDS, onFailure: "block" }];
  return { hooks: Object.fromEntries(HOOK_EVENTS.map((event) => [event, [{ hooks }]])) };
}

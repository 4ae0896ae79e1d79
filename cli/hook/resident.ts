// The process that stays up between one command line's hooks, so that none of them loads the gate. It keeps nothing
// that the ledger lacks, so its answer to any doubt is to leave: the hook then decides for itself, and starts another.
import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { UsageError } from "../command.ts";
import type { HookOptions } from "./options.ts";
import { watchOwnCode } from "./own-code.ts";
import { type Asker, replyTo } from "./reply.ts";
import { readAll, writeAll } from "./wire.ts";

const IDLE_SECONDS = Number(Deno.env.get("TOLLGATE_HOOK_IDLE_SECONDS") || 600);
const POLL_MS = 500;

const socketAt = (path: string): string | undefined => {
  const file = statSync(path, { throwIfNoEntry: false });
  return file && `${file.ino} ${file.ctimeMs}`;
};

/** `hasChanged` throws when a file is gone, which counts as a change. */
function changedOrGone(hasChanged: () => boolean): boolean {
  try {
    return hasChanged();
  } catch {
    return true;
  }
}

/** Serves on the socket at `path` until it is idle, out of date or replaced. */
export async function reside(path: string, options: HookOptions, open: () => Promise<Asker>): Promise<void> {
  // It does not run in the folder of the hooks that it serves.
  if (options.url === undefined && ![options.policy, options.data].every(isAbsolute)) {
    throw new UsageError("--resident needs absolute paths.");
  }
  // Of several that start together, all but one end here. Hooks queue while that one loads.
  const listener = Deno.listen({ transport: "unix", path });
  const socket = socketAt(path);
  const isUpgraded = watchOwnCode();
  const asker = await open();
  const underWay = new Set<Promise<void>>();
  let lastEvent = Date.now();
  let isLeaving = false;

  function leave(): void {
    if (!isLeaving) listener.close();
    isLeaving = true;
  }

  async function serve(connection: Deno.Conn): Promise<void> {
    // The hook is still reading its event meanwhile.
    if (changedOrGone(isUpgraded) || changedOrGone(asker.isStale)) return leave();
    const request = await readAll(connection);
    const lineEnd = request.indexOf("\n");
    // This fails if the hook has given up waiting.
    await writeAll(connection, "+");
    const invocation = JSON.parse(request.slice(0, lineEnd));
    const reply = await replyTo(options.host, request.slice(lineEnd + 1), invocation, asker.ask);
    await writeAll(connection, JSON.stringify(reply));
  }

  const timer = setInterval(() => {
    const isIdle = underWay.size === 0 && !(Date.now() - lastEvent < IDLE_SECONDS * 1000);
    if (isIdle || socket === undefined || socketAt(path) !== socket || changedOrGone(asker.isStale)) leave();
  }, POLL_MS);
  try {
    for await (const connection of listener) {
      const served = serve(connection).catch(() => {}).finally(() => {
        connection.close();
        underWay.delete(served);
        lastEvent = Date.now();
      });
      underWay.add(served);
    }
  } finally {
    clearInterval(timer);
    await Promise.all(underWay);
  }
}

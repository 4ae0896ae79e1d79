import { sleep } from "../../core/mod.ts";

/** How long a store waits for its database. A `RemoteGate` waits longer, and so hears the service's own denial. */
export const PATIENCE_MS = 8_000;
const LONGEST_PAUSE_MS = 16;

/** Waits a random time that grows with the tries, so that rivals fall out of step. */
export function pause(tries: number): Promise<void> {
  const longest = Math.min(2 ** tries, LONGEST_PAUSE_MS);
  return sleep(Math.random() * longest);
}

/** SQLite refused the operation before it began. After any other error, a commit may or may not have been applied. */
function isLocked(error: unknown): boolean {
  return error instanceof Error && error.message.includes("database is locked");
}

/** Runs `attempt` until it finds the database unlocked, or the deadline on `performance.now()` passes. */
export async function whenUnlocked<Result>(attempt: () => Promise<Result>, deadline: number): Promise<Result> {
  for (let tries = 1;; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isLocked(error) || performance.now() > deadline) throw error;
    }
    await pause(tries);
  }
}

/**
 * Runs `attempt` as `whenUnlocked` does, and stops waiting for it at the deadline that it is given. Deno's client for
 * hosted KV would resend a request for ever.
 */
export function patiently<Result>(attempt: (deadline: number) => Promise<Result>): Promise<Result> {
  const deadline = performance.now() + PATIENCE_MS;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DeadlinePassed()), PATIENCE_MS);
    whenUnlocked(() => attempt(deadline), deadline).then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

export class DeadlinePassed extends Error {
  constructor() {
    super(`The database was busy, or gave no answer, for ${PATIENCE_MS / 1000} s`);
  }
}

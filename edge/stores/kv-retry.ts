/** How long a store keeps trying while other processes have the database. */
export const PATIENCE_MS = 10_000;
const LONGEST_PAUSE_MS = 16;

/** Waits a random time that grows with the tries, so that rivals fall out of step. */
export function pause(tries: number): Promise<void> {
  const longest = Math.min(2 ** tries, LONGEST_PAUSE_MS);
  return new Promise((resolve) => setTimeout(resolve, Math.random() * longest));
}

/** SQLite refused the operation before it began. After any other error, a commit may or may not have been applied. */
function isLocked(error: unknown): boolean {
  return error instanceof Error && error.message.includes("database is locked");
}

/** Runs `attempt` until it finds the database unlocked, or the deadline on `performance.now()` passes. */
export async function whenUnlocked<Result>(
  attempt: () => Promise<Result>,
  deadline: number = performance.now() + PATIENCE_MS,
): Promise<Result> {
  for (let tries = 1;; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!isLocked(error) || performance.now() > deadline) throw error;
    }
    await pause(tries);
  }
}

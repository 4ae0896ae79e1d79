import type { TrackedPolicy } from "../policy-file/tracked-policy.ts";

const POLL_MS = 200;

/**
 * Calls `reload` whenever the policy's files have come to rest in a new state, so that a save is not read half way. It
 * polls, because events are lost when an editor saves by renaming, a link moves or the folder is a container's mount.
 */
export async function watchPolicy(policy: TrackedPolicy, reload: () => Promise<void>): Promise<never> {
  for (let previous = policy.loaded;;) {
    await new Promise((resolve) => Deno.unrefTimer(setTimeout(resolve, POLL_MS)));
    const current = policy.fingerprint();
    if (current === previous && current !== policy.loaded) await reload();
    previous = current;
  }
}

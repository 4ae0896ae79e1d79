const POLL_MS = 200;

/** Changes whenever the file at the path does, or another takes its place. */
export function fingerprint(path: string): string {
  try {
    const { ino, size, mtime, ctime } = Deno.statSync(path);
    return [ino, size, mtime?.getTime(), ctime?.getTime()].join();
  } catch {
    return "missing";
  }
}

/**
 * Calls `onChange` whenever the file has come to rest in a new state, so that a save is not read half way. It polls,
 * because events are lost when an editor saves by renaming, a symbolic link moves or the folder is a container's mount.
 */
export async function watchFile(path: string, known: string, onChange: () => Promise<void>): Promise<never> {
  for (let previous = known;;) {
    await new Promise((resolve) => Deno.unrefTimer(setTimeout(resolve, POLL_MS)));
    const current = fingerprint(path);
    if (current === previous && current !== known) {
      known = current;
      await onChange();
    }
    previous = current;
  }
}

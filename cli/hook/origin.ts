/** All that a hook's bundle was made from. */
export interface Origin {
  /** What `commandLine` gave. */
  command: string;
  /** The stamp of each file, by its path. */
  stamps: Record<string, string>;
  policy?: { path: string; text: string };
}

export function commandLine(): string {
  return JSON.stringify([Deno.mainModule, ...Deno.args]);
}

/** A package manager may keep a file's size and `mtime`, but nothing keeps its `ctime`. */
export function stampOf({ ino, size, mtime, ctime }: Deno.FileInfo): string {
  return `${ino} ${size} ${mtime?.getTime()} ${ctime?.getTime()}`;
}

export function policyText(path: string): string {
  return new TextDecoder().decode(Deno.readFileSync(path));
}

/** Whether a bundle made now would be the same. It throws if a file is gone. */
export function isCurrent({ command, stamps, policy }: Origin): boolean {
  return command === commandLine() &&
    Object.entries(stamps).every(([path, stamp]) => stampOf(Deno.statSync(path)) === stamp) &&
    // Some file systems keep times to the second, and a policy can be saved twice in one.
    (policy === undefined || policyText(policy.path) === policy.text);
}

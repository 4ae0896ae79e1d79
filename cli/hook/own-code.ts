// Notices an upgrade of Tollgate or of Deno under a running process.
import { join } from "node:path";

const ROOT = join(import.meta.dirname!, "../..");
/** All that a hook loads. deno.json stands for the packages, whose versions it pins. */
const PARTS = [
  "deno.json",
  "cli",
  "core",
  "policy-file",
  "adapters/hooks",
  "edge/stores",
  "edge/policy/kept-policy.ts",
  "edge/client",
  "edge/variables.ts",
  "edge/workspace.ts",
];

function filesIn(path: string): string[] {
  if (!Deno.statSync(path).isDirectory) return [path];
  return [...Deno.readDirSync(path)].flatMap(({ name }) => filesIn(join(path, name)));
}

/** A package manager may keep a file's size and `mtime`, but nothing keeps its `ctime`. */
function stampOf(path: string): string {
  const { ino, size, ctime } = Deno.statSync(path);
  return `${ino} ${size} ${ctime?.getTime()}`;
}

/**
 * A test of whether the code on disk differs from the code that is running. The test throws if a file is gone.
 *
 * @throws if a file has changed since the process began, as it may then have loaded either version.
 */
export function watchOwnCode(): () => boolean {
  const stamps = [Deno.execPath(), ...PARTS.flatMap((part) => filesIn(join(ROOT, part)))].map((path) => {
    const stamp = stampOf(path);
    if (Number(Deno.statSync(path).ctime) >= performance.timeOrigin) throw new Error(`${path} is changing.`);
    return [path, stamp];
  });
  return () => stamps.some(([path, stamp]) => stampOf(path) !== stamp);
}

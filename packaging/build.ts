// Writes dist/npm: the library as JavaScript with types, and the launcher. With --pack, also the tarball in dist.
import { transform } from "esbuild";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";

const ROOT = join(import.meta.dirname!, "..");
const OUT = join(ROOT, "dist", "npm");

function run(command: string, args: string[], cwd: string): string {
  return execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

const scratch = Deno.makeTempDirSync();
try {
  run(Deno.execPath(), ["pack", "--allow-dirty", "--no-source-maps", "--output", join(scratch, "library.tgz")], ROOT);
  run("tar", ["-xzf", "library.tgz"], scratch);
  rmSync(OUT, { recursive: true, force: true });
  mkdirSync(OUT, { recursive: true });
  const filter = (path: string): boolean => /\.(js|d\.ts)$/.test(path) || Deno.statSync(path).isDirectory;
  for (const part of ["mod.js", "mod.d.ts", "core", "edge", "adapters", "policy-file"]) {
    cpSync(join(scratch, "package", part), join(OUT, part), { recursive: true, filter });
  }
} finally {
  rmSync(scratch, { recursive: true });
}

const launcher = await transform(Deno.readTextFileSync(join(ROOT, "packaging", "launcher.ts")), { loader: "ts" });
Deno.writeTextFileSync(join(OUT, "launcher.js"), `#!/usr/bin/env node\n${launcher.code}`, { mode: 0o755 });

if (Deno.args.includes("--pack")) {
  const name = run("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", "dist"], ROOT).trim();
  console.log(`Wrote ${join("dist", name)}`);
}

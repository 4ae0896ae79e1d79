// @ts-nocheck: tests are untyped
// The package as a stranger gets it, in a folder outside the checkout.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const ROOT = join(import.meta.dirname, "../..");

export function run(cwd: string, [command, ...args]: string[], { input = "", env = {} } = {}): string {
  return execFileSync(command, args, {
    cwd,
    input,
    env: { ...Deno.env.toObject(), ...env },
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function scratchFolder() {
  const path = Deno.makeTempDirSync({ prefix: "tollgate-install-" });
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

/** A repository of the checkout's files as they are now, with nothing built. */
export function cleanRepository(folder: string): string {
  const repository = join(folder, "repository");
  const files = run(ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split("\0");
  for (const file of files.filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(repository, file));
  }
  run(repository, ["git", "init", "-q"]);
  run(repository, ["git", "add", "."]);
  run(repository, ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Snapshot"]);
  return repository;
}

function installInto(folder: string, source: string): string {
  const project = join(folder, "project");
  Deno.mkdirSync(project);
  Deno.writeTextFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(project, ["npm", "install", "--engine-strict", source]);
  return project;
}

export function installTarball(folder) {
  const repository = cleanRepository(folder);
  const [, tarball] = run(repository, [Deno.execPath(), "task", "pack"]).match(/Wrote (.+)/);
  return installInto(folder, join(repository, tarball));
}

export const installFromGit = (folder) => installInto(folder, `git+${pathToFileURL(cleanRepository(folder))}`);

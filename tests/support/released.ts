// @ts-nocheck: tests are untyped
// Version 0.1.0, taken from the repository's history, to write and to refuse real data.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { Child } from "./child.ts";
import { ADMIN_KEY } from "./server.ts";
import { startWorkerd } from "./workerd.ts";

const COMMIT = "b7a8075";
const ROOT = join(import.meta.dirname, "../..");

/** False in a shallow clone, or in a copy with no history. */
export const hasRelease = () => spawnSync("git", ["cat-file", "-e", `${COMMIT}^{commit}`], { cwd: ROOT }).status === 0;

/** Unpacks the release with this policy. `start` runs its service on a data folder, as `startServer` does. */
export function unpackRelease(policy) {
  const cwd = Deno.makeTempDirSync({ prefix: "tollgate-release-" });
  execFileSync("git", ["archive", "--output", join(cwd, "release.tar"), COMMIT], { cwd: ROOT });
  execFileSync("tar", ["-xf", "release.tar"], { cwd });
  Deno.writeTextFileSync(join(cwd, "policy.json"), JSON.stringify(policy));
  const command = (...args) => ["run", "-A", "cli/main.ts", ...args, "--policy", "policy.json"];
  const env = { TOLLGATE_ADMIN_KEY: ADMIN_KEY };

  async function launch(runtime, data) {
    if (runtime === "workerd") {
      execFileSync(Deno.execPath(), command("build", "cloudflare"), { cwd });
      return startWorkerd({ code: Deno.readTextFileSync(join(cwd, "dist/cloudflare/worker.js")), folder: data, env });
    }
    const child = new Child(Deno.execPath(), { args: command("serve", "--data", data, "--port", "0"), cwd, env });
    return { child, url: (await child.waitFor(/ at (http:\S+)\n/))[1] };
  }

  return {
    async start(runtime, data) {
      const { child, url } = await launch(runtime, data);
      return { child, url, [Symbol.asyncDispose]: () => child.kill() };
    },
    [Symbol.dispose]: () => Deno.removeSync(cwd, { recursive: true }),
  };
}

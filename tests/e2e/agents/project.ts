// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { join } from "node:path";
import { DENO_DIR, ROOT, scratch, spawn } from "../../cli/hook/scratch.ts";

const installing = await spawn(["bash", join(ROOT, ".ci/install-agents")]);
assert.equal(installing.code, 0, installing.stderr);

const ONLY_LOOPBACK = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "-"];
const canIsolate = await spawn([...ONLY_LOOPBACK, "true"]).then(({ code }) => code === 0, () => false);

export const denoRun = (
  path,
  ...args
) => [Deno.execPath(), "run", "-A", "--config", join(ROOT, "deno.json"), path, ...args];

/** A scratch repository and home folder, in which a real client can be run against a scripted model. */
export async function scratchProject(host, files = {}) {
  const here = scratch(files, { name: "my app" });
  await here.run(["git", "init", "-q"]);

  /**
   * Runs the client until the script ends or it stops. `sent` is all that the model was sent, and `shown` what the
   * client printed.
   */
  async function converse(script, { env, ...more } = {}) {
    const conversation = { host, project: here.project, home: here.home, script, env: { DENO_DIR, ...env }, ...more };
    const command = denoRun(join(import.meta.dirname, "converse.ts"), JSON.stringify(conversation));
    const { code, stdout, stderr } = await spawn(canIsolate ? [...ONLY_LOOPBACK, ...command] : command);
    assert.equal(code, 0, stderr);
    const { sent, shown } = JSON.parse(stdout);
    return { sent: sent.join("\n"), shown };
  }
  return { ...here, converse };
}

/** notes-server.ts, as the server `notes`. Some clients give a server none of their environment. */
export function notesServer(notePath) {
  const args = [`DENO_DIR=${DENO_DIR}`, ...denoRun(join(import.meta.dirname, "notes-server.ts"), notePath)];
  return { notes: { command: "/usr/bin/env", args } };
}

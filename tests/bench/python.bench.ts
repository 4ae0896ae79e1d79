// What the Python client adds to a call. It runs in an environment that `bash .ci/python` makes.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { figure, report } from "./measure.ts";

const MAX_RATIO = 1.25;
const folder = join(import.meta.dirname!, "../../python");
const python = join(Deno.env.get("TOLLGATE_PYTHON") ?? join(homedir(), ".cache/tollgate"), "python-oa/bin/python");
if (!existsSync(python)) {
  console.log("Not measured: run `bash .ci/python` first.");
  Deno.exit(0);
}

const { success, stdout } = await new Deno.Command(python, {
  args: ["-B", join(folder, "tests/bench.py")],
  env: { PYTHONPATH: join(folder, "src") },
  stderr: "inherit",
}).output();
if (!success) Deno.exit(1);

const shown = ([wall, cpu]: number[]) => `${figure(wall)} ms (${figure(cpu)} of the client's CPU)`;
for (const line of new TextDecoder().decode(stdout).trim().split("\n")) {
  const { work, tollgate, bare } = JSON.parse(line);
  report({
    work: `Check and complete from Python, ${work}`,
    measured: shown(tollgate),
    beside: `Bare httpx: ${shown(bare)}`,
    target: `At most ${MAX_RATIO}× the time`,
    met: tollgate[0] <= MAX_RATIO * bare[0],
  });
}

// The commands that a policy's author runs, each as a new process, on an input and on ten times as much.
import { STARTER_POLICY } from "../../policy-file/starter.ts";
import { project } from "../cli/project.ts";
import { DATA_DIR, figure, race, report } from "./measure.ts";

const times = (count: number, make: (index: number) => string) => Array.from({ length: count }, (_, n) => make(n));
const tool = (n: number) =>
  JSON.stringify({ name: `read_${n}`, inputSchema: { properties: { path: { type: "string" } } } });
const test = (n: number) =>
  `  - { name: t${n}, call: { tool: a, args: { q: tide ${n} } }, expect: { action: ALLOW } }\n`;
const call = (n: number) =>
  `${JSON.stringify({ tool: "search", args: { q: `tide ${n}` }, result: "High at six. ".repeat(60) })}\n`;

const calls = DATA_DIR
  ? ["calls", "results"].map((name) => Deno.readTextFileSync(`${DATA_DIR}/benign_${name}.jsonl`)).join("")
  : times(4000, call).join("");
const lineCount = calls.split("\n").length - 1;

const files: Record<string, string> = {
  "tollgate.yaml": STARTER_POLICY,
  "other.yaml": "policies: [{ type: pii_block }]",
};
for (const scale of [1, 10]) {
  files[`tools${scale}.json`] = `[${times(100 * scale, tool)}]`;
  files[`tests${scale}.yaml`] = STARTER_POLICY + times(100 * scale, test).join("");
  files[`calls${scale}.jsonl`] = calls.repeat(scale);
}
using folder = project(files);

let written = 0;
const COMMANDS: Record<string, (scale: number) => string> = {
  "`init --tools`, 100 tools": (scale) => `init p${written++}.yaml --tools tools${scale}.json`,
  "`check`, a policy with 100 tests": (scale) => `check tests${scale}.yaml`,
  "`build cloudflare`, the same": (scale) => `build cloudflare --policy tests${scale}.yaml`,
  "`test`, 100 tests": (scale) => `test tests${scale}.yaml`,
  [`\`replay\`, ${figure(lineCount)} lines (${figure(calls.length / 1e6)} MB)`]: (scale) =>
    `replay calls${scale}.jsonl`,
  "`replay --against`, the same": (scale) => `replay calls${scale}.jsonl --against other.yaml`,
};

async function run(line: string): Promise<void> {
  const { code, stderr } = await folder.run(line);
  if (code !== 0) throw new Error(`tollgate ${line} ended with ${code}: ${stderr}`);
}

for (const [work, line] of Object.entries(COMMANDS)) {
  const took = await race({ small: () => run(line(1)), large: () => run(line(10)), start: () => run("--help") }, 3);
  report({
    work,
    measured: `${figure(took.small)} ms; ${figure(took.large)} ms for ten times as much`,
    beside: `\`--help\` ${figure(took.start)} ms`,
    target: "at most 10× the time",
    met: took.large <= took.small * 10,
  });
}

// A hook's event brings the ledger into being.
await folder.run("hook", JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "Hello" }));
const admin = ["freeze bench", "unfreeze bench", "approvals", "keys create --agent bench", "keys list"];
const took = await race(Object.fromEntries(admin.map((line) => [line, () => run(line)])), 3);
for (const line of admin) report({ work: `\`${line}\` on a data folder`, measured: `${figure(took[line])} ms` });

// From an edit, sent over stdio to `tollgate lsp`, to the diagnostics that it publishes.
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { startLanguageServer } from "../support/lsp.ts";
import { figure, median, percentile, report } from "./measure.ts";

const ROUNDS = 40;
const WARM_UP = 10;

/** A valid policy of about so many lines, with a catalogue, and an expression, a regex and a test for each tool. */
function policyOf(lines: number): string {
  const tools = Array.from({ length: Math.round(lines / 13) }, (_, n) => `tool_${n}`);
  const rules = tools.map((tool, n) =>
    `\
  - type: arg_validation
    tool: ${tool}
    when: args.query.size() > ${n % 9} && !agent.startsWith("admin_${n}")
    constraints:
      query:
        max_length: ${100 + n}
        blocked_patterns: ['(?i)drop\\s+table_${n}']
      limit: { type: int, min: 1, max: 100 }
`
  );
  const tests = tools.map((tool, n) =>
    `\
  - name: ${tool} refuses a drop
    call: { tool: ${tool}, args: { query: "drop table_${n}" } }
    expect:
      action: DENY
`
  );
  return `budget_limit: 10\ntools: ./tools.json\npolicies:\n  - type: secret_detection\n  - type: tool_allowlist\n    allowed:\n` +
    `${tools.map((tool) => `      - ${tool}\n`).join("")}${rules.join("")}tests:\n${tests.join("")}`;
}

const folder = await Deno.makeTempDir();
const inputSchema = { type: "object", properties: { query: { type: "string" }, limit: { type: "integer" } } };
const catalogue = Array.from({ length: 200 }, (_, n) => ({ name: `tool_${n}`, inputSchema }));
await Deno.writeTextFile(`${folder}/tools.json`, JSON.stringify(catalogue));
const calls = Array.from({ length: 10_000 }, (_, n) => ({
  tool: `tool_${n % 16}`,
  args: { query: n % 20 ? `select name from customers where id = ${n}` : `drop table_${n % 16}`, limit: n % 110 },
  result: { rows: [{ id: n, name: "Ana Silva", note: "Prefers to be called in the afternoon." }] },
  session: `s${n >> 5}`,
}));
await Deno.writeTextFile(`${folder}/calls.jsonl`, calls.map((call) => JSON.stringify(call)).join("\n"));
const server = await startLanguageServer();

function rangeOf(text: string, part: string) {
  const before = text.slice(0, text.indexOf(part)).split("\n");
  const start = { line: before.length - 1, character: before.at(-1).length };
  return { start, end: { ...start, character: start.character + part.length } };
}

function reportTimes(work: string, times: number[], target?: number): void {
  report({
    work,
    measured: `${figure(median(times))} ms (p95 ${figure(percentile(times, 0.95))})`,
    ...(target && { target: `${target} ms`, met: median(times) <= target }),
  });
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function time(work: string, name: string, text: string, target?: number, slip = ""): Promise<void> {
  const uri = pathToFileURL(`${folder}/${name}`).href;
  if ((await server.open(uri, text)).length > 0) {
    throw new Error(`${name} has diagnostics, so its tests would not run.`);
  }
  if (slip) await server.change(uri, rangeOf(text, slip), "");
  const times = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    times.push(await timed(() => server.change(uri, rangeOf(text, "10"), String(11 + round))));
  }
  reportTimes(`edit to diagnostics: ${work}, ${figure(text.split("\n").length)} lines`, times.slice(WARM_UP), target);
}

/** From an edit to the lenses' counts, and to the diagnostics of an edit that is made while those are on their way. */
async function timeImpact(): Promise<void> {
  const text = `recording: ./calls.jsonl\n${policyOf(200).replace("budget_limit: 10", "budget_limit: 100")}`;
  const uri = pathToFileURL(`${folder}/impact.tollgate.yaml`).href;
  await Deno.writeTextFile(new URL(uri), text);
  let limit = 100;
  const edit = () => server.change(uri, rangeOf(text, "100"), String(++limit));
  async function counts(): Promise<void> {
    const lenses = (await server.request("textDocument/codeLens", { textDocument: { uri } })).filter(({ data }) =>
      data
    );
    const [top] = await Promise.all(lenses.map((lens) => server.request("codeLens/resolve", lens)));
    if (!/10,000|just changed/.test(top.command.title)) throw new Error(top.command.title);
  }
  reportTimes("opening to impact: 10,000 calls", [await timed(() => server.open(uri, text).then(counts))], 1000);
  const [impacts, diagnostics] = [[], []];
  for (let round = 0; round < 10; round++) {
    const overtaken = edit().then(counts);
    await new Promise((resolve) => setTimeout(resolve, 50));
    diagnostics.push(await timed(edit));
    await overtaken;
    impacts.push(await timed(() => edit().then(counts)));
  }
  reportTimes("edit to impact: 10,000 calls", impacts, 1000);
  reportTimes("edit to diagnostics during a replay: YAML, 200 lines", diagnostics, 20);
}

/** The same policy as JSON, of about so many lines. */
function jsonOf(lines: number): string {
  return JSON.stringify(parse(policyOf(lines / 2.5)), null, 2);
}

for (const [lines, target] of [[200, 20], [2000, 150]]) {
  await time("YAML", `${lines}.tollgate.yaml`, policyOf(lines), target);
  await time("YAML with a lost dash", `${lines}-slip.tollgate.yaml`, policyOf(lines), target, "- ");
  await time("JSON", `${lines}.tollgate.json`, jsonOf(lines), target);
  await time(
    "TypeScript",
    `${lines}.ts`,
    `import { Gate } from "@tollgate/tollgate";\nnew Gate(${jsonOf(lines)});`,
    target,
  );
}
await timeImpact();
await time("TypeScript without the library", "other.ts", "export const limit = { a: [10] };\n".repeat(20_000));

await server.stop();
await Deno.remove(folder, { recursive: true });

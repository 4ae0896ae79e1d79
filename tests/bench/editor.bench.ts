// From an edit, sent over stdio to `tollgate lsp`, to the diagnostics that it publishes.
import { pathToFileURL } from "node:url";
import { parse } from "yaml";
import { startLanguageServer } from "../support/lsp.ts";
import { figure, median, percentile, report } from "./measure.ts";

const ROUNDS = 40;
const WARM_UP = 10;

/** A valid policy of about so many lines, with a catalogue, regexes and a test for each tool. */
function policyOf(lines: number): string {
  const tools = Array.from({ length: Math.round(lines / 12) }, (_, n) => `tool_${n}`);
  const rules = tools.map((tool, n) =>
    `\
  - type: arg_validation
    tool: ${tool}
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
const server = await startLanguageServer();

async function time(work: string, name: string, text: string, target?: number): Promise<void> {
  const uri = pathToFileURL(`${folder}/${name}`).href;
  if ((await server.open(uri, text)).length > 0) {
    throw new Error(`${name} has diagnostics, so its tests would not run.`);
  }
  const before = text.slice(0, text.indexOf("10")).split("\n");
  const start = { line: before.length - 1, character: before.at(-1).length };
  const range = { start, end: { ...start, character: start.character + 2 } };
  const times = [];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const started = performance.now();
    await server.change(uri, range, String(11 + round));
    if (round >= WARM_UP) times.push(performance.now() - started);
  }
  report({
    work: `edit to diagnostics: ${work}, ${figure(text.split("\n").length)} lines`,
    measured: `${figure(median(times))} ms (p95 ${figure(percentile(times, 0.95))})`,
    ...(target && { target: `${target} ms`, met: median(times) <= target }),
  });
}

/** The same policy as JSON, of about so many lines. */
function jsonOf(lines: number): string {
  return JSON.stringify(parse(policyOf(lines / 2.5)), null, 2);
}

for (const [lines, target] of [[200, 20], [2000, 150]]) {
  await time("YAML", `${lines}.tollgate.yaml`, policyOf(lines), target);
  await time("JSON", `${lines}.tollgate.json`, jsonOf(lines), target);
  await time(
    "TypeScript",
    `${lines}.ts`,
    `import { Gate } from "@tollgate/tollgate";\nnew Gate(${jsonOf(lines)});`,
    target,
  );
}
await time("TypeScript without the library", "other.ts", "export const limit = { a: [10] };\n".repeat(20_000));

await server.stop();
await Deno.remove(folder, { recursive: true });

// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parse } from "yaml";
import { Gate, type PolicyDocument } from "../../mod.ts";
import { CatalogueError, parseCatalogue } from "../../policy-file/catalogue.ts";
import { loadPolicyText, PolicyFileError } from "../../policy-file/load.ts";
import { IMPORT, JSON_FILE, open, service, serviceWith, TOOLS, TS, YAML } from "../vscode-extension/fixtures.ts";
import { AWKWARD, damaged, fuzz, mutated } from "./fuzz.ts";
import { BLOCKED_TOOL } from "./planted.ts";

const POLICY = `tools: ./tools.json
tool_costs: { "read_*": 0.5 }
policies:
  - &first
    type: tool_blocklist # a comment
    blocked: [${BLOCKED_TOOL}, 'x[a-c]?']
  - <<: *first
    agents:
      - >-
        helper
  - type: arg_validation
    tool: sql_query
    constraints: { query: { max_length: 9 }, options.region: { allowed_values: [eu] } }
  - { type: data_flow, sinks: { read_page: [url] }, trusted: { sql_query: [mail] } }
tests:
  - { name: a, call: { tool: ${BLOCKED_TOOL}, args: { a: 1 } }, expect: { action: DENY } }
`;
const DOCUMENT = parse(POLICY, { merge: true });
const SCRIPT = `${IMPORT}const names = ["read_file", \`sql_\${"query"}\`] as const;
const base = { mode: GovernanceMode.ENFORCE, budget_limit: -(-5) } satisfies object;
function make({ a = 1 }, ...rest) { const names = [a]; return GovernancePolicy.toolBlocklist(names); }
export default new Gate({ ...base, policies: [GovernancePolicy.toolAllowlist([...names, names[0]], { agents: ["a"] })] });`;

const YAML_TOKENS = [..."-:?,[]{}#&*!|>'\"%@`~", "\n---\n", "\n...\n", "!!str ", "&a ", "*first", "<<: ", ...AWKWARD];
const SCRIPT_TOKENS = [
  ..."()[]{}<>.,;:=!?`'\"/",
  "...",
  "=>",
  "${",
  "names",
  "base",
  "const ",
  "__proto__",
  ...AWKWARD,
];
const texts = fc.oneof(
  fc.tuple(fc.constant(YAML), damaged(fc.constant(POLICY), YAML_TOKENS)),
  fc.tuple(fc.constantFrom(YAML, JSON_FILE), mutated([DOCUMENT])),
);

function load(text: string, name: string): PolicyDocument | undefined {
  try {
    return loadPolicyText(text, name);
  } catch (error) {
    if (!(error instanceof PolicyFileError)) throw error;
    assert.ok(error.diagnostics.length > 0 && error.message.includes(name));
  }
}

Deno.test("a damaged policy is refused with a reason, or blocks what its text says", async () => {
  await fuzz(texts, { runs: 1200, outcomes: ["refused", "blocked"] }, async ([name, text]) => {
    const document = load(text, name);
    if (!document) return "refused";
    const { allowed, reason_codes } = await new Gate(document).check({ tool: BLOCKED_TOOL });
    assert.notDeepEqual(reason_codes, ["GATE_ERROR"]);
    // The reference throws where `<<` merges nothing, and the loader keeps it as a key.
    if (JSON.stringify(document).includes('"<<"')) return "changed";
    const options = { merge: true, logLevel: "error" } as const;
    const written = name === YAML ? parse(text.replace(/\r\n?/g, "\n"), options) : JSON.parse(text.trim());
    assert.equal(document.policies?.length, written.policies?.length);
    if (!written.policies?.some(({ blocked, agents }) => !agents && blocked?.includes(BLOCKED_TOOL))) return "changed";
    assert.equal(allowed, false);
    return "blocked";
  });
});

/** Asks for every feature at one place, and says whether the file has errors. */
async function edit(service: LanguageService, name: string, text: string, at: number): Promise<boolean> {
  const document = open(name, text);
  const position = document.positionAt(at % (text.length + 1));
  const diagnostics = await service.diagnostics(document);
  for (const { range } of diagnostics.slice(0, 3)) await service.quickFixes(document, range);
  await service.complete(document, position);
  await Promise.all([service.hover(document, position), service.outline(document), service.codeLenses(document)]);
  return diagnostics.some(({ severity }) => severity === 1);
}

const offsets = fc.noBias(fc.nat(1e6));

Deno.test("the editor shows an error in a damaged policy exactly when it would not load", async () => {
  await fuzz(fc.tuple(texts, offsets), { runs: 400, outcomes: ["refused", "loaded"] }, async ([[name, text], at]) => {
    const hasErrors = await edit(service, name, text, at);
    assert.equal(hasErrors, load(text, name) === undefined);
    return hasErrors ? "refused" : "loaded";
  });
});

Deno.test("no damaged script crashes the editor", async () => {
  const scripts = fc.oneof(
    damaged(fc.constant(SCRIPT), SCRIPT_TOKENS),
    mutated([DOCUMENT]).map((json) => `${IMPORT}new Gate(${json});`),
  );
  await fuzz(
    fc.tuple(scripts, offsets),
    { runs: 500, outcomes: ["errors", "none"] },
    async ([text, at]) => await edit(service, TS, text, at) ? "errors" : "none",
  );
});

Deno.test("a damaged catalogue is refused with a reason, or serves the editor", async () => {
  const catalogues = mutated([{ tools: TOOLS }, { jsonrpc: "2.0", id: 1, result: { tools: TOOLS.slice(2) } }]);
  await fuzz(fc.tuple(catalogues, offsets), { runs: 300, outcomes: ["refused", "read"] }, async ([text, at]) => {
    try {
      parseCatalogue(text, "tools.json");
      await edit(
        serviceWith({ "tools.json": text }),
        YAML,
        POLICY,
        at,
      );
      return "read";
    } catch (error) {
      if (error instanceof CatalogueError) return "refused";
      throw error;
    }
  });
});

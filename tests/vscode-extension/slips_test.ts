// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { TextDocument } from "vscode-languageserver-textdocument";
import { parse, stringify } from "yaml";
import { Gate } from "../../core/gate.ts";
import { JSON_FILE, open, service, YAML } from "./fixtures.ts";

const SEED = 20_270_102;
const RUNS = 60;

const ENTRIES = [
  '- type: tool_blocklist # no shells\n  blocked: [shell, bash, "rm_*"]',
  "- type: tool_blocklist\n  blocked:\n    - wipe # for good\n    - format\n    - 'kill_*'\n  agents: [intern]",
  `- type: arg_validation
  tool: sql
  constraints:
    # What may be asked.
    query:
      max_length: 40
      blocked_words: [DROP, "ALTER TABLE"]
      blocked_patterns: ['\\d{9}', '(grant|revoke) ']
    limit: { min: 1, max: 100 } # a page`,
  "- type: pii_block\n  categories: [ssn, iban]",
  "- type: secret_detection",
  "- { type: require_approval, tools: [pay, refund] } # money",
  "- type: rate_limit\n  max_calls: 1\n  window_seconds: 60\n  tool: ping",
  '- type: tool_allowlist\n  allowed: [sql, note, ping, pay, refund, shell2, "d*r"]\n  agents: [guest]',
];

const CALLS = [
  ...["shell", "bash", "rm_all", "pay", "refund", "ping", "ping", "dear"].map((tool) => ({ tool })),
  ...["wipe", "format", "kill_all"].map((tool) => ({ tool, agent: "intern" })),
  ...["x".repeat(41), "drop it", "alter table t", "123456789", "grant all", "revoke all"]
    .map((query) => ({ tool: "sql", args: { query } })),
  ...[0, 101].map((limit) => ({ tool: "sql", args: { limit } })),
  ...["SSN 123-45-6789", "IBAN DE89370400440532013000", `api_key=${"a1b2c3d4".repeat(4)}`]
    .map((text) => ({ tool: "note", args: { text } })),
  { tool: "other", agent: "guest" },
];

const policies = fc.tuple(fc.shuffledSubarray(ENTRIES, { minLength: 1, maxLength: 4 }), fc.constantFrom("  ", ""))
  .map(([entries, indent]) =>
    `# Ours.\ntool_costs:\n  dear: 20\nbudget_limit: 10\npolicies:\n${
      entries.join("\n  # Next.\n").replace(/^/gm, indent)
    }\n`
  );

const OTHER_WORDS = {
  policies: ["policy", "rules"],
  blocked: ["deny", "block", "tools", "allowed"],
  allowed: ["allow", "blocked"],
  categories: ["category", "types"],
  constraints: ["rules", "args"],
  blocked_patterns: ["pattern", "regex", "deny"],
  blocked_words: ["words", "blocked_values"],
  max_length: ["length", "maxLength", "mix_length"],
  budget_limit: ["budget", "limit", "max_cost"],
  type: ["kind"],
  tool: ["tools"],
  tools: ["tool"],
};

/** For each kind of slip: where it can be made, and what may then stand there. */
const SLIPS = {
  key: [/\w+(?="?:)/g, (key) => [key[1] + key[0] + key.slice(2), key.slice(0, -1), ...OTHER_WORDS[key] ?? []]],
  dash: [/(?<=^ *)- /gm, () => ["", " ", "  ", "-"]],
  bracket: [/[[\]{}](?!9|')|\[(?=')/g, () => [""]],
  brackets: [/\[.*\]/g, (list) => [list.slice(1, -1)]],
  quote: [/["']/g, () => [""]],
  indent: [
    /^ *(?=[-\w])/gm,
    (spaces) => [-4, -2, -1, 1, 2, 4].map((by) => " ".repeat(Math.max(0, spaces.length + by))),
  ],
};

async function refusedBy(text) {
  const gate = new Gate(parse(text));
  const refused = [];
  for (const [index, call] of CALLS.entries()) if (!(await gate.check(call)).allowed) refused.push(index);
  return refused;
}

/** The text after each preferred fix in turn, until none is left. */
async function mended(name, text, rounds = 4) {
  const document = open(name, text);
  const fixes = await service.quickFixes(document, {
    start: document.positionAt(0),
    end: document.positionAt(Infinity),
  });
  const preferred = fixes.filter(({ isPreferred }) => isPreferred);
  assert.deepEqual(preferred.filter(({ title }) => /^Remove (?!the comma)/.test(title)), []);
  if (preferred.length === 0 || rounds === 0) return [text];
  const results = [];
  for (const { edit } of preferred) {
    results.push(...await mended(name, TextDocument.applyEdits(document, edit.changes[document.uri]), rounds - 1));
  }
  return results;
}

const FORMS = [
  [YAML, (text) => text, Object.keys(SLIPS)],
  [YAML, (text) => stringify(parse(text), { indent: 4 }).replaceAll("\n", "\r\n"), ["key", "dash", "indent"]],
  [JSON_FILE, (text) => JSON.stringify(parse(text), null, 2), ["key", "bracket", "quote"]],
];

for (const [index, [name, write, kinds]] of FORMS.entries()) {
  for (const kind of kinds) {
    Deno.test(`a preferred fix keeps every comment and every refusal: ${kind}, form ${index + 1}`, async () => {
      const seen = { flagged: 0, mended: 0 };
      const [places, slipsOf] = SLIPS[kind];
      const property = fc.asyncProperty(policies.map(write), fc.nat(), fc.nat(), async (text, where, which) => {
        const all = [...text.matchAll(places)];
        fc.pre(all.length > 0);
        const { 0: right, index } = all[where % all.length];
        const wrong = slipsOf(right)[which % slipsOf(right).length];
        const slipped = text.slice(0, index) + wrong + text.slice(index + right.length);
        const refused = await refusedBy(text);
        if ((await service.diagnostics(open(name, slipped))).some(({ severity }) => severity === 1)) seen.flagged++;
        for (const result of new Set(await mended(name, slipped))) {
          if (result === slipped) continue;
          assert.deepEqual(result.match(/# .*/g), text.match(/# .*/g), slipped);
          // A policy with errors builds no gate, so it allows nothing.
          if ((await service.diagnostics(open(name, result))).some(({ severity }) => severity === 1)) continue;
          const still = await refusedBy(result);
          assert.deepEqual(refused.filter((call) => !still.includes(call)), [], `${slipped}\nbecame\n${result}`);
          seen.mended++;
        }
      });
      await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
      assert.ok(seen.mended > seen.flagged / 2, JSON.stringify(seen));
    });
  }
}

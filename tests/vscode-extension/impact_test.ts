// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { TextDocument } from "vscode-languageserver-textdocument";
import { parse } from "yaml";
import { IMPORT, JSON_FILE, open, serviceWith, TS, YAML } from "./fixtures.ts";

const CALLS = [
  { input: "Refund my order." },
  { tool: "refund", args: { amount: 500 }, user: "ana", context: { role: "clerk" } },
  { tool: "refund", args: { amount: 150, note: 'a "b": #c\nd' } },
  { tool: "shell", args: { line: "ls" } },
  { tool: "ping", timestamp_ms: 1_900_000_000_000 },
  { tool: "search", result: "SSN 123-45-6789" },
  { tool: "ping", timestamp_ms: 1_900_000_001_000 },
].map((event) => JSON.stringify(event)).join("\n");

const SAVED = `\
recording: ./calls.jsonl
policies:
  - { type: require_approval, tools: [refund], when: args.amount > 200 }
  - { type: tool_blocklist, blocked: [shell] } # never
  - { type: rate_limit, tool: ping, max_calls: 1, window_seconds: 60 }
  - { type: output_scan }
  - { type: tool_blocklist, blocked: [search], mode: MONITOR }
  - { type: secret_detection }
`;

const project = (more) => serviceWith({ [YAML]: SAVED, "calls.jsonl": CALLS, ...more });

async function counts(service, document) {
  const blanks = (await service.codeLenses(document)).filter(({ data }) => data);
  return await Promise.all(blanks.map(({ data }) => service.impact.lens(document, data)));
}

const titles = async (service, text) => (await counts(service, open(YAML, text))).map(({ title }) => title);
const about = (subject) => ({ policy: 0, subject });

Deno.test("each entry says what it does to the recorded calls", async () => {
  assert.deepEqual(await titles(project(), SAVED), [
    "No decision differs from the saved file, in 6 recorded calls",
    "Holds 1 of 6 recorded calls",
    "Denies 1 of 6 recorded calls",
    "Denies 1 of 6 recorded calls",
    "Redacts 1 of 6 recorded calls",
    "Would deny 1 of 6 recorded calls",
    "Objects to none of 6 recorded calls",
  ]);
});

Deno.test("an edit is compared with the saved file, call by call", async () => {
  const [service, document] = [project(), open(YAML, SAVED.replace("200", "100").replace("[shell]", "[sh]"))];
  const [{ command, arguments: [, question] }] = await counts(service, document);
  assert.equal(command, "tollgate.listCalls");
  const { title, calls } = await service.impact.calls(document, question);
  assert.equal(title, "2 decisions differ from the saved file, in 6 recorded calls");
  assert.deepEqual(calls.map(({ line, decision }) => `${line} ${decision}`), [
    "3 allowed → held · APPROVAL_REQUIRED",
    "4 denied · TOOL_BLOCKED → allowed",
  ]);
});

Deno.test("a parent's entries are counted above its name, and do not shift the others", async () => {
  const service = project({ "base.yaml": "policies: [{ type: tool_blocklist, blocked: [ping] }]" });
  const [, parent, first] = await titles(service, `extends: [./base.yaml]\n${SAVED}`);
  assert.deepEqual([parent, first], ["This parent denies 2 of 6 recorded calls", "Holds 1 of 6 recorded calls"]);
});

Deno.test("a recording as people save it counts the same, and what cannot be read is named", async () => {
  const clean = await titles(project(), SAVED);
  assert.deepEqual(
    await titles(project({ "calls.jsonl": `\ufeff${CALLS.replaceAll("\n", "\r\n\r\n")}\r\n` }), SAVED),
    clean,
  );
  const top = async (more, text = SAVED) => (await titles(project(more), text))[0];
  assert.match(await top({ "calls.jsonl": `${CALLS}\n{"tool":` }), /in 6 recorded calls · Skipped line 8: /);
  assert.equal(await top({ "calls.jsonl": undefined }), "Cannot read the recording. There is no such file.");
  assert.equal(await top({}, `${SAVED}mode: 1`), "Not replayed: the policy has errors");
  assert.match(await top({ [YAML]: "mode: 1" }), /^6 recorded calls; the saved file has no sound policy/);
});

Deno.test("a replay lets diagnostics go first, and ends when the text changes", async () => {
  const service = project({ "calls.jsonl": `${CALLS}\n`.repeat(2000) });
  const document = open(YAML, SAVED);
  const order = [];
  const replay = service.impact.lens(document, about("changes")).finally(() => order.push("impact"));
  await new Promise((resolve) => setTimeout(resolve));
  TextDocument.update(document, [{ text: `${SAVED}mode: 1` }], 2);
  order.push((await service.diagnostics(document))[0].code);
  assert.equal((await replay).title, "The policy has just changed.");
  assert.deepEqual(order, ["wrong-type", "impact"]);
});

const json = JSON.stringify(parse(SAVED), null, 2);
const FORMS = [
  [YAML, SAVED],
  [YAML, `${SAVED}tests: []\n`.replaceAll("\n", "\r\n")],
  [YAML, `tests:\n- name: refund is held\n  call: { tool: a }\n  expect: { action: ALLOW } # why\n${SAVED}`],
  [JSON_FILE, json],
  [TS, `${IMPORT}new Gate(${json});`],
];

for (const [index, [name, start]] of FORMS.entries()) {
  Deno.test(`any recorded call becomes a test that passes: ${name}, form ${index + 1}`, async () => {
    const service = project();
    let document = open(name, start);
    for (const line of [2, 3, 4, 6, 7]) {
      const edits = await service.impact.addTest(document, about("changes"), line);
      document = open(name, TextDocument.applyEdits(document, edits));
      assert.deepEqual(await service.diagnostics(document), [], document.getText());
    }
    assert.deepEqual(document.getText().match(/ # .*/g), start.match(/ # .*/g));
    const [held, , , redacted, limited] = (await service.flatPolicy(document)).tests.slice(-5);
    assert.deepEqual(held.call, { tool: "refund", args: { amount: 500 }, user: "ana", context: { role: "clerk" } });
    assert.equal(held.expect.action, "HOLD");
    assert.equal(redacted.result, "SSN 123-45-6789");
    assert.deepEqual(limited.before, [{ tool: "ping", at: "2030-03-17T17:46:40.000Z" }]);
    const untested = (await service.codeLenses(document)).filter(({ command }) => /^No test/.test(command?.title));
    assert.equal(untested.length, 2, "the entry on trial, and the one that objects to nothing");
  });
}

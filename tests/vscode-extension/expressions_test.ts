// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { TextDocument } from "vscode-languageserver-textdocument";
import { TOKEN_TYPES } from "../../vscode-extension/service/expressions/tokens.ts";
import { IMPORT, JSON_FILE, marked, open, service, TS, withCursor, YAML } from "./fixtures.ts";

const ENTRY = "tools: ./tools.json\npolicies:\n  - type: require_approval\n    tools: [sql_query]\n    ";
const AFTER =
  "tools: ./tools.json\npolicies:\n  - type: prerequisite\n    tools: [read_file]\n    after: [sql_query]\n    ";
const inJson = (when) =>
  `{ "tools": "./tools.json", "policies": [{ "type": "require_approval", "tools": ["sql_query"], "when": ${when} }] }`;
const inScript = (when) =>
  `${IMPORT}new Gate({ tools: "./tools.json", policies: [GovernancePolicy.requireApproval(["sql_query"], { when: ${when} })] });`;

const FAULTS = [
  [YAML, `${ENTRY}when: args.limit > 1 && «agnet» == "a"`, "unknown-name"],
  [YAML, `${ENTRY}when: 'agent == ''it'' && «agnet» == "a"'`, "unknown-name"],
  [YAML, `${ENTRY}when: "agent == \\"\\u00e9\\U0001F525\\" && «agnet» == 'a'"`, "unknown-name"],
  [YAML, `${ENTRY}when: >- # why\n      args.limit > 1 &&\n\n      «agnet» == "a"\n`, "unknown-name"],
  [YAML, `${ENTRY}when: |\n      args.query.matches(r'\\d') &&\n        «agnet» == "a"\n`, "unknown-name"],
  [YAML, `${ENTRY}unless: args.limit > 1\n      «and» true`, "invalid-expression"],
  [JSON_FILE, inJson('"agent == \\"a\\" && «agnet» == \\"a\\""'), "unknown-name"],
  [TS, inScript("'agent == \\'a\\' && «agnet» == \"a\"'"), "unknown-name"],
  [TS, inScript("`args.limit > 1 &&\n  args.«limt» < 9`"), "unknown-argument"],
  [TS, inScript('«"args.limit > 1 && " + "agnet == 1"»'), "unknown-name"],
  [YAML, `${ENTRY}when: args.options.«regoin» == "eu"`, "unknown-argument"],
  [YAML, `${ENTRY}when: has(args.«path»)`, "unknown-argument"],
  [YAML, `${ENTRY}when: args["«qeury»"] == "a"`, "unknown-argument"],
  [YAML, `${ENTRY}when: args.?«limt».orValue(0) > 1`, "unknown-argument"],
  [YAML, `${ENTRY}when: args.files.exists(f, f.«pth» == "a")`, "unknown-argument"],
  [YAML, `${ENTRY}when: args.files.«path» == "a"`, "unknown-argument"],
  [YAML, `${ENTRY}when: «args.query» > 200`, "type-mismatch"],
  [YAML, `${ENTRY}when: '"5" == «args.limit»'`, "type-mismatch"],
  [YAML, `${ENTRY}when: «args.limit» in ["1", "2"]`, "type-mismatch"],
  [YAML, `${ENTRY}when: «args.limit».startsWith("1")`, "type-mismatch"],
  [YAML, `${ENTRY}when: «args.query»`, "type-mismatch"],
  [
    YAML,
    "tools: ./tools.json\npolicies:\n  - { type: budget, limit: 1, tools: [sql_query], amount: «args.query» }",
    "type-mismatch",
  ],
  [YAML, `${AFTER}provided: result.«row».size() > 0`, "unknown-result-field"],
  [YAML, `${AFTER}gives: result.rows.map(r, r.mail)\n    needs: args.«query»`, "unknown-argument"],
  [YAML, `${ENTRY}when: args.limit * 1.5 > 2 && args.files[0].path != null && args.files.all(args, args.path == tool)`],
  [YAML, `${ENTRY}when: cel.bind(o, args.options, o.region in ["eu"]) && size(args.query) > args.limit`],
  [YAML, "policies:\n  - { type: secret_detection, when: args.anything > 1 }"],
];

for (const [name, text, code] of FAULTS) {
  Deno.test(`a fault in an expression: ${name} ${JSON.stringify(text.slice(-60))}`, async () => {
    for (const lineBreak of ["\n", "\r\n"]) {
      const { document, ranges } = marked(name, text.replaceAll("\n", lineBreak));
      const found = (await service.diagnostics(document)).map(({ code, range }) => ({ code, range }));
      assert.deepEqual(found, ranges.map((range) => ({ code, range })));
    }
  });
}

Deno.test("a fix in an expression changes only the word", async () => {
  const { document, ranges: [range] } = marked(YAML, `${ENTRY}when: >- # why\n      args.«limt» > 1 &&\n      true\n`);
  const [{ title, edit }] = await service.quickFixes(document, range);
  assert.equal(title, "Change to limit");
  assert.equal(
    TextDocument.applyEdits(document, edit.changes[document.uri]),
    document.getText().replace("limt", "limit"),
  );
});

const ARGUMENTS = ["query", "limit", "options", "files"];
const COMPLETIONS = [
  [YAML, `${ENTRY}when: args.¦`, ARGUMENTS],
  [YAML, `${ENTRY}when: "true && args.li¦ > 1"`, ARGUMENTS],
  [YAML, `${ENTRY}when: >\n      true &&\n      args.?¦`, ARGUMENTS],
  [JSON_FILE, inJson('"args.¦"'), ARGUMENTS],
  [TS, inScript('"args.¦"'), ARGUMENTS],
  [YAML, `${ENTRY}when: args.options.¦`, ["region"]],
  [YAML, `${ENTRY}when: args.files[0].¦`, ["path"]],
  [YAML, `${ENTRY}when: args.files.all(file, file.¦`, ["path"]],
  [YAML, `${AFTER}provided: result.¦`, ["rows"]],
  [YAML, `${AFTER}needs: args.¦`, ["path"]],
  [YAML, `${ENTRY}unless: context.role == "a"\n    when: context.¦`, ["role"]],
  [YAML, `${ENTRY}when: agent == "args.¦"`, []],
  [YAML, `${ENTRY}when: args.limit > 1.¦`, []],
];

async function labelsAt(name, text) {
  const { document, position } = withCursor(name, text);
  return (await service.complete(document, position)).map(({ label }) => label);
}

for (const [name, text, labels] of COMPLETIONS) {
  Deno.test(`completion in an expression: ${name} ${JSON.stringify(text.slice(-50))}`, async () => {
    assert.deepEqual(await labelsAt(name, text), labels);
  });
}

Deno.test("completion offers the variables that are in sight, and the methods of a value's type", async () => {
  const offered = async (text, ...words) => (await labelsAt(YAML, text)).filter((label) => words.includes(label));
  assert.deepEqual(await offered(`${ENTRY}when: ¦`, "args", "result", "has"), ["args", "has"]);
  assert.deepEqual(await offered(`${AFTER}provided: ¦`, "args", "result"), ["result"]);
  assert.deepEqual(await offered(`${ENTRY}when: args.query.¦`, "startsWith", "exists", "getHours"), ["startsWith"]);
  assert.deepEqual(await offered(`${ENTRY}when: args.files.¦`, "startsWith", "exists", "getHours"), ["exists"]);
  assert.deepEqual(await offered(`${ENTRY}when: now.¦`, "startsWith", "exists", "getHours"), ["getHours"]);
});

Deno.test("hover explains a field, a variable and a function", async () => {
  const hovered = async (text) => {
    const { document, position } = withCursor(YAML, `${ENTRY}when: ${text}`);
    const { contents, range } = await service.hover(document, position);
    return `${document.getText(range)} ${contents.value}`;
  };
  assert.equal(await hovered('args.qu¦ery == ""'), "query `query`\n\nType: `string`\n\nThe SQL text.");
  assert.match(await hovered('true && us¦er == ""'), /^user `user`\n\nWhom/);
  assert.match(await hovered('tool.start¦sWith("a")'), /^startsWith `text.startsWith\(prefix\)`/);
});

Deno.test("an expression is coloured word by word, in each language", async () => {
  const expected = "variable args,operator .,property limit,operator >,number 1.5,operator |,operator |," +
    "function size,operator (,string 'a',operator ),keyword in";
  const when = "args.limit > 1.5 || size('a') in";
  for (
    const [name, text] of [[YAML, `${ENTRY}when: ${when}`], [JSON_FILE, inJson(`"${when}"`)], [
      TS,
      inScript(`\`${when}\``),
    ]]
  ) {
    const { data } = await service.colours(open(name, text));
    const words = [];
    for (let at = 0, line = 0, column = 0; at < data.length; at += 5) {
      [line, column] = [line + data[at], (data[at] ? 0 : column) + data[at + 1]];
      words.push(`${TOKEN_TYPES[data[at + 3]]} ${text.split("\n")[line].slice(column, column + data[at + 2])}`);
    }
    assert.equal(words.join(), expected);
  }
});

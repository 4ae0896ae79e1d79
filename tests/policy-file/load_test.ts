// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { PolicyError } from "../../core/policy/diagnostic.ts";
import { parseCatalogue } from "../../policy-file/catalogue.ts";
import { readCatalogue } from "../../policy-file/catalogue.ts";
import { readBeside } from "../../policy-file/read-text.ts";
import { loadPolicyFile, loadPolicyText } from "../../policy-file/load.ts";

async function inFolder(use) {
  const folder = await Deno.makeTempDir();
  const write = (name, content) => {
    Deno.writeFileSync(join(folder, name), typeof content === "string" ? new TextEncoder().encode(content) : content);
    return join(folder, name);
  };
  await use(write, folder).finally(() => Deno.remove(folder, { recursive: true }));
}

Deno.test("loadPolicyFile: a BOM, any line ends and blank lines read like a clean file", () =>
  inFolder(async (write) => {
    const document = { tools: "./gone.json", policies: [{ type: "tool_blocklist", blocked: ["a b"] }] };
    const yaml = "tools: ./gone.json\npolicies:\n- type: tool_blocklist\n  blocked:\n  - a b\n";
    for (const [name, text] of [["a.yaml", yaml], ["a.JSON", JSON.stringify(document, null, "\t")]]) {
      for (const end of ["\n", "\r\n", "\r", " \n\n"]) {
        assert.deepEqual(await loadPolicyFile(write(name, `\ufeff${text.replaceAll("\n", end)}`)), document);
      }
    }
  }));

Deno.test("loadPolicyFile: a file that cannot be read gives one error that names the cause", () =>
  inFolder(async (write, folder) => {
    const causes = [
      [join(folder, "gone.yaml"), "There is no such file. [unreadable-file]"],
      [folder, "This is a folder, not a file. [unreadable-file]"],
      [
        write("utf16.yaml", new Uint8Array([0xff, 0xfe, 0x61, 0])),
        "The file is not UTF-8 text. Save it as UTF-8. [unreadable-file]",
      ],
      [write("huge.yaml", "#".repeat(2 ** 20 + 1)), "The file is over the limit of 1 MiB. [too-large]"],
    ];
    for (const [path, cause] of causes) {
      await assert.rejects(loadPolicyFile(path), { message: `${path}:1:1: error: ${cause}` });
    }
  }));

Deno.test("loadPolicyText: a choice in another letter case is spelt canonically", () => {
  assert.deepEqual(loadPolicyText("mode: monitor", "p.yaml"), { mode: "MONITOR" });
});

Deno.test("loadPolicyText: it reports every error with its line and carets, and no warning", () => {
  const text = 'budget_limit: ten\npolicies:\n  - { type: tool_blocklist, blocked: ["🔥", "🔥", 42] }';
  const message = `\
p.yaml:1:15: error: Expected a number, but found a string. [wrong-type]
  1 | budget_limit: ten
    |               ^^^

p.yaml:3:51: error: Expected a string, but found 42. [wrong-type]
  3 |   - { type: tool_blocklist, blocked: ["🔥", "🔥", 42] }
    |                                                   ^^`;
  assert.throws(() => loadPolicyText(text, "p.yaml"), (error) => {
    assert.ok(error instanceof PolicyError);
    assert.equal(error.message, message);
    assert.deepEqual(error.diagnostics.map(({ path }) => path), [["budget_limit"], ["policies", 0, "blocked", 2]]);
    return true;
  });
});

Deno.test("loadPolicyText: a text that a lenient parser would half-read is refused", () => {
  const texts = [
    ["p.json", '{ "policies": [], "policies": [] }', "duplicate-key"],
    ["p.json", '{ "policies": []', "syntax-error"],
    ["p.yaml", "mode: ENFORCE\n---\nmode: OBSERVE", "syntax-error"],
    ["p.yaml", "tools: !include a", "syntax-error"],
    ["p.yaml", "policies: &a [*a]", "syntax-error"],
    ["p.yaml", "__proto__: { mode: OBSERVE }", "unknown-key"],
    ["p.yaml", "{ toString: 0 }: 1", "syntax-error"],
    ["p.yaml", "# nothing yet\n", "wrong-type"],
  ];
  for (const [path, text, code] of texts) {
    assert.throws(() => loadPolicyText(text, path), { message: new RegExp(`\\[${code}\\]`) });
  }
});

Deno.test("loadPolicyText: white space that cannot be seen is the first thing named", () => {
  const load = (text) => () => loadPolicyText(text, "p.yaml");
  assert.throws(load("tool_costs:\n\tsearch: 1"), { message: /^p.yaml:2:1: error: .* not tabs/ });
  assert.throws(load("mode:\xa0ENFORCE\npolicies: []"), { message: /^p.yaml:1:6: error: .* no-break space/ });
  assert.throws(load("policies:\n\xa0\xa0- type: pii_block"), { message: /^p.yaml:2:1: error: .* no-break space/ });
  assert.deepEqual(load("tools: |-\n  \xa0a")(), { tools: "\xa0a" });
});

Deno.test("parseCatalogue: it reads each saved form, and names what is wrong with others", () => {
  const tools = [{ name: "a" }];
  for (const saved of [{ tools }, { jsonrpc: "2.0", id: 1, result: { tools } }, tools]) {
    assert.deepEqual(parseCatalogue(JSON.stringify(saved), "t.json"), tools);
  }
  assert.throws(() => parseCatalogue("private", "t.json"), { reason: "It is not valid JSON." });
  assert.throws(() => parseCatalogue('{ "error": {} }', "t.json"), /t\.json\. Expected an MCP tools\/list result/);
  assert.throws(() => parseCatalogue('[{ "name": "a" }, {}]', "t.json"), { reason: "tools[1] has no name." });
});

Deno.test("readCatalogue: a catalogue is found beside the policy, and read again when it changes", () =>
  inFolder((write, folder) => {
    const read = () => readCatalogue("./t.json", join(folder, "tollgate.yaml"), readBeside);
    assert.equal(read(), "There is no such file.");
    write("t.json", '\ufeff[{ "name": "a" }]');
    assert.deepEqual(read().tools, [{ name: "a" }]);
    write("t.json", '[{ "name": "longer name" }]');
    assert.deepEqual(read().tools, [{ name: "longer name" }]);
    return Promise.resolve();
  }));

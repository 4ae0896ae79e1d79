// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import { newPolicyFile } from "../../vscode-extension/service/new-policy.ts";
import { presetText } from "../../vscode-extension/service/parents.ts";
import { resolveUri } from "../../vscode-extension/service/workspace-files.ts";
import { open, serviceWith, withCursor, YAML } from "./fixtures.ts";

const BASE = `extends: ["tollgate:starter"]
policies:
  - { id: no-shell, type: tool_blocklist, blocked: [shell], locked: true }
  - { id: money, type: require_approval, tools: [pay] }
`;
const CHILD = "extends: [./base.yaml]\npolicies:\n  - { id: money, type: require_approval, tools: [refund] }\n";
const service = serviceWith({ "base.yaml": BASE });

function at(word, text = CHILD) {
  const { document, position } = withCursor(YAML, text.replace(word, `¦${word}`));
  return [document, position];
}

Deno.test("a parent, a preset and a replaced entry can be gone to", async () => {
  assert.equal((await service.definition(...at("base.yaml"))).uri, "file:///project/base.yaml");
  const { uri, range } = await service.definition(...at("money"));
  assert.deepEqual([uri, open("base.yaml", BASE).getText(range)], ["file:///project/base.yaml", "require_approval"]);
  const preset = await service.definition(...at("tollgate:", BASE));
  assert.match(presetText(preset.uri), /type: secret_detection/);
  assert.equal(await service.definition(...at("refund")), null);
});

Deno.test("hover says where each entry comes from", async () => {
  const { contents } = await service.hover(...at("base.yaml"));
  assert.match(contents.value, /`secret_detection`, from `tollgate:starter`/);
  assert.match(contents.value, /`no-shell`: `tool_blocklist`, from `base.yaml`, locked\n.*`money`.*replaced here$/);
  assert.equal(
    (await service.hover(...at("money"))).contents.value,
    "Replaces the `require_approval` entry of `base.yaml`.",
  );
});

Deno.test("a decision names the file of the entry that made it", async () => {
  const inherited = await service.tryCall(open(YAML, CHILD), { tool: "shell" });
  assert.equal(inherited.summary, "DENY · TOOL_BLOCKED · by no-shell, from base.yaml");
  assert.equal((await service.locate(inherited.source)).range.start.line, 2);
  assert.match((await service.tryCall(open(YAML, CHILD), { tool: "refund" })).summary, /^HOLD .* by money, line 3$/);
});

Deno.test("presets, the ids that can be replaced, shell packs and their rules complete and are explained", async () => {
  const labels = async (text) =>
    (await service.complete(...Object.values(withCursor(YAML, text)))).map(({ label }) => label);
  assert.ok((await labels("extends: [¦]")).includes("tollgate:starter"));
  const ids = await labels("extends: [./base.yaml]\npolicies:\n  - type: pii_block\n    id: ¦");
  assert.deepEqual([ids.includes("money"), ids.includes("no-shell")], [true, false]);
  const shell = "policies:\n  - type: shell\n    ";
  const [[pack], [rule]] = [await labels(`${shell}packs: [¦]`), await labels(`${shell}actions:\n      ¦`)];
  for (const [word, text] of [[pack, `${shell}packs: [${pack}]`], [rule, `${shell}actions: { ${rule}: HOLD }`]]) {
    assert.match((await service.hover(...at(word, text))).contents.value, new RegExp(`\`${word}\`: \\w`));
  }
});

Deno.test("a parent that changes is read again", async () => {
  const texts = { "base.yaml": BASE };
  const changing = serviceWith(texts);
  const document = open(YAML, CHILD);
  assert.deepEqual(await changing.diagnostics(document), []);
  assert.equal(await changing.refresh(), false);
  texts["base.yaml"] = BASE.replace("[pay]", "[pay], locked: true");
  assert.equal(await changing.refresh(), true);
  assert.deepEqual((await changing.diagnostics(document)).map(({ code }) => code), ["locked-entry"]);
});

Deno.test("a file's name cannot lead to another host", () => {
  const from = "vscode-vfs://github/acme/app/tollgate.yaml";
  assert.equal(resolveUri("..\\a b#1.yaml", from), "vscode-vfs://github/acme/a%20b%231.yaml");
  for (const reference of ["//example.com/x", "\\\\example.com\\x", "https://example.com/x"]) {
    assert.equal(new URL(resolveUri(reference, from)).host, "github");
  }
});

Deno.test("a new policy gets a name that is checked, and its own format", async () => {
  const names = { "prod": "prod.tollgate.yaml", "prod.yml": "prod.tollgate.yml", "prod.json": "prod.tollgate.json" };
  for (
    const [wanted, name] of [...Object.entries(names), ["a.tollgate.json", "a.tollgate.json"], [
      "tollgate",
      "tollgate.yaml",
    ]]
  ) {
    const { path, text } = newPolicyFile(`/project/${wanted}`);
    assert.equal(path, `/project/${name}`);
    assert.deepEqual(await service.diagnostics(open(name, text)), []);
    assert.ok((await service.flatPolicy(open(name, text))).policies.length > 0);
  }
});

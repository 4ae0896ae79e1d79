// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { checkText } from "../../policy-file/check.ts";
import { readBeside } from "../../policy-file/read-text.ts";
import { startLanguageServer } from "../support/lsp.ts";

const uri = "file:///project/tollgate.yaml";
const textDocument = { uri };
const TEXT =
  `policies:\r\n  - type: tool_blocklst\r\n    blocked: [rm]\r\ntests: [{ name: a, call: { tool: rm }, expect: { action: DENY } }]`;

Deno.test("lsp: a session over stdio", async () => {
  const server = await startLanguageServer();
  const ask = (feature, params?) => server.request(`textDocument/${feature}`, { textDocument, ...params });
  const decide = () =>
    server.request("workspace/executeCommand", { command: "tollgate.decide", arguments: [uri, { tool: "rm" }] });
  try {
    const [{ code, range, codeDescription }] = await server.open(uri, TEXT);
    assert.equal(code, "unknown-policy-type");
    assert.match(await Deno.readTextFile(new URL(codeDescription.href)), /### unknown-policy-type/);
    await assert.rejects(decide(), /the policy has errors/);

    const [fix] = await ask("codeAction", { range, context: { diagnostics: [] } });
    const [edit] = fix.edit.changes[uri];
    assert.deepEqual(await server.change(uri, edit.range, edit.newText), []);
    assert.equal((await decide()).summary, "DENY · TOOL_BLOCKED · by tool_blocklist, line 2");
    assert.match((await ask("codeLens"))[0].command.title, /^✓ DENY/);
    assert.match((await ask("hover", { position: range.start })).contents.value, /TOOL_BLOCKED/);
    assert.deepEqual((await ask("documentSymbol")).map(({ name }) => name), ["policies", "tests"]);

    const items = await ask("completion", { position: range.start });
    assert.equal(items[0].textEdit.newText, "tool_allowlist\n  allowed: [tool_name]", "This client takes no snippets.");

    assert.equal((await server.change(uri, range, "")).length, 1);
    assert.deepEqual(await server.notify(uri, "textDocument/didClose", { textDocument }), []);
    assert.equal(await ask("hover", { position: range.start }), null);
  } finally {
    assert.equal(await server.stop(), 0);
  }
});

Deno.test("lsp: a catalogue is read again when its folder is renamed, with no help from the editor", async () => {
  const folder = await Deno.makeTempDir();
  await Deno.mkdir(`${folder}/old`);
  await Deno.writeTextFile(`${folder}/old/tools.json`, "[]");
  const policy = pathToFileURL(`${folder}/project/tollgate.yaml`).href;
  const server = await startLanguageServer();
  try {
    assert.equal((await server.open(policy, "tools: ../new/tools.json"))[0].code, "unreadable-catalogue");
    const next = server.notify(policy, "$/nothing", {});
    await Deno.rename(`${folder}/old`, `${folder}/new`);
    assert.deepEqual(await next, []);
  } finally {
    await server.stop();
    await Deno.remove(folder, { recursive: true });
  }
});

Deno.test("lsp: a path with backslashes, or to a folder, gets what the command line gives", async () => {
  const folder = await Deno.makeTempDir();
  await Deno.mkdir(`${folder}/shared`);
  await Deno.writeTextFile(`${folder}/shared/base.yaml`, "{}");
  const [path, text] = [`${folder}/tollgate.yaml`, String.raw`{ extends: ['.\shared\base.yaml'], tools: ./shared }`];
  const server = await startLanguageServer();
  try {
    const { problems } = await checkText(text, path, readBeside);
    for (const found of [problems, await server.open(pathToFileURL(path).href, text)]) {
      assert.deepEqual(found.map(({ message }) => message), [
        "Cannot read the tool catalogue. This is a folder, not a file.",
      ]);
    }
  } finally {
    await server.stop();
    await Deno.remove(folder, { recursive: true });
  }
});

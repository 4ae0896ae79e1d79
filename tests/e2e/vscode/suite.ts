// Runs inside VS Code's extension host, against the packaged extension and the files of `WORKSPACE`.
import assert from "node:assert/strict";
import {
  commands,
  DiagnosticSeverity,
  extensions,
  languages,
  Position,
  Range,
  Uri,
  window,
  workspace,
  WorkspaceEdit,
} from "vscode";
import { STARTER_POLICY } from "../../../policy-file/starter.ts";

const PATIENCE_MS = 60_000;

const inWorkspace = (name) => Uri.joinPath(workspace.workspaceFolders[0].uri, name);
const ask = (command, ...args) => commands.executeCommand(command, ...args);
const ours = (document) => languages.getDiagnostics(document.uri).filter(({ source }) => source === "tollgate");
/** From another host, a diagnostic arrives without its link, and a lens without its command. */
const isNear = () => extensions.getExtension("tollgate.tollgate") !== undefined;
const underlined = (document) =>
  ours(document).map((each) => [isNear() ? each.code.value : each.code, document.getText(each.range)]);
const positionOf = (document, text) => document.positionAt(document.getText().indexOf(text));

async function open(name) {
  return (await window.showTextDocument(inWorkspace(name))).document;
}

async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS;;) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

async function replace(document, text, by) {
  const edit = new WorkspaceEdit();
  const start = positionOf(document, text);
  edit.replace(document.uri, new Range(start, start.translate(0, text.length)), by);
  assert.ok(await workspace.applyEdit(edit));
}

async function lenses(document) {
  return (await ask("vscode.executeCodeLensProvider", document.uri)).map(({ command }) => command);
}

const STEPS = {
  async "opening a policy underlines its fault, and a quick fix mends it"() {
    const document = await open("agent.tollgate.yaml");
    await eventually(() => underlined(document), [["unknown-value", "creditcard"]]);
    const [{ range, severity }] = ours(document);
    assert.equal(severity, DiagnosticSeverity.Error);
    // VS Code drops this request whenever another extension adds a provider, as its own do while it starts.
    let fix;
    await eventually(async () => {
      const actions = await ask("vscode.executeCodeActionProvider", document.uri, range, "quickfix");
      fix = actions.find(({ title }) => title === 'Change to "credit_card"');
      return fix !== undefined;
    }, true);
    await workspace.applyEdit(fix.edit);
    await eventually(() => underlined(document), []);
  },

  async "a script's policy is checked, and its code links to the manual's section"() {
    const document = await open("agent.ts");
    await eventually(() => underlined(document), [["empty-value", "[]"]]);
    if (!isNear()) return;
    const { target } = ours(document)[0].code;
    const manual = await workspace.openTextDocument(target.with({ fragment: "" }));
    assert.equal(manual.lineAt(Number(target.fragment.slice(1)) - 1).text, "### empty-value");
  },

  async "a JSON policy is checked, and other YAML is not"() {
    const other = await open("other.yaml");
    const document = await open("small.tollgate.json");
    await eventually(() => underlined(document), [["unknown-key", '"mdoe"']]);
    assert.deepEqual(ours(other), []);
  },

  async "completion, hover and the outline know the catalogue and the policy"() {
    const document = await open("agent.tollgate.yaml");
    const { items } = await ask("vscode.executeCompletionItemProvider", document.uri, positionOf(document, "query: {"));
    assert.deepEqual(items.map(({ label }) => label).slice(0, 2), ["query", "limit"]);
    const [{ contents }] = await ask("vscode.executeHoverProvider", document.uri, positionOf(document, "read_*"));
    assert.equal(contents[0].value, "Matches 2 of 3 tools: `read_file`, `read_page`");
    const symbols = await ask("vscode.executeDocumentSymbolProvider", document.uri);
    assert.deepEqual(symbols.map(({ name }) => name), ["tools", "policies", "tests"]);
  },

  async "tests run as the policy is typed, and a lens leads to the policy"() {
    const document = await open("agent.tollgate.yaml");
    if (isNear()) {
      const { title, command, arguments: args } = (await lenses(document)).at(-1);
      assert.equal(title, "✓ DENY · ARG_VALIDATION:query:blocked_words · by arg_validation, line 5");
      await ask(command, ...args);
      await eventually(() => window.activeTextEditor.selection.start, new Position(4, 10));
    }
    await replace(document, "[DROP]", "[TRUNCATE]");
    await eventually(() => underlined(document), [["failed-test", "DENY"]]);
    if (isNear()) assert.equal((await lenses(document)).at(-1).title, "✗ ALLOW · POLICY_ALLOW");
  },

  async "a call is tried against the unsaved policy"() {
    const document = await open("agent.tollgate.yaml");
    const { decision } = await ask("tollgate.tryToolCall", { tool: "sql_query", args: { query: "truncate users" } });
    assert.deepEqual(decision.reason_codes, ["ARG_VALIDATION:query:blocked_words"]);
    await replace(document, "[TRUNCATE]", "[DROP]");
    await eventually(() => underlined(document), []);
  },

  async "an expression completes, and its fault is underlined at the word"() {
    const document = await open("child.tollgate.yaml");
    await replace(document, "args.limit", "args.limt");
    await eventually(() => underlined(document), [["unknown-argument", "limt"]]);
    const { items } = await ask("vscode.executeCompletionItemProvider", document.uri, positionOf(document, "limt"));
    assert.deepEqual(items.map(({ label }) => label).slice(0, 2), ["query", "limit"]);
    assert.equal((await ask("vscode.provideDocumentSemanticTokens", document.uri)).data.length, 5 * 5);
    await replace(document, "args.limt", "args.limit");
  },

  async "a preset opens, and a parent that changes is read again"() {
    const document = await open("child.tollgate.yaml");
    const [{ uri }] = await ask("vscode.executeDefinitionProvider", document.uri, positionOf(document, "starter"));
    assert.match((await workspace.openTextDocument(uri)).getText(), /secret_detection/);
    const locked = "policies: [{ id: wide, type: secret_detection, locked: true }]";
    await workspace.fs.writeFile(inWorkspace("base.yaml"), new TextEncoder().encode(locked));
    await eventually(() => underlined(document), [["locked-entry", "wide"]]);
  },

  async "a catalogue that changes on disk is read again"() {
    const document = await open("agent.tollgate.yaml");
    await workspace.fs.writeFile(inWorkspace("tools.json"), new TextEncoder().encode("{"));
    await eventually(() => underlined(document), [["unreadable-catalogue", "./tools.json"]]);
  },

  async "New policy opens the starter, whose tests pass"() {
    await ask("tollgate.newPolicy");
    const { document } = window.activeTextEditor;
    assert.equal(document.uri.path, inWorkspace("tollgate.yaml").path);
    assert.equal(document.getText(), STARTER_POLICY);
    const marks =
      async () => [...new Set((await lenses(document)).flatMap((lens) => lens?.title.match(/^[✓✗]/) ?? []))];
    if (isNear()) await eventually(marks, ["✓"]);
    assert.deepEqual(ours(document), []);
  },
};

export async function run() {
  for (const [name, step] of Object.entries(STEPS)) {
    await step().catch((error) => Promise.reject(new Error(`${name}: ${error.stack}`)));
    console.log(`passed: ${name}`);
  }
}

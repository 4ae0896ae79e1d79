// @ts-nocheck: tests are untyped
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";

export const TOLLGATE = ["run", "-A", `${import.meta.dirname}/../../cli/main.ts`];

/** Starts `tollgate lsp`, or another command, and talks to it over stdio as an editor does. */
export async function startLanguageServer(
  capabilities = {},
  command = [Deno.execPath(), ...TOLLGATE, "lsp", "--stdio"],
) {
  const child = spawn(command[0], command.slice(1), { stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(child, "close");
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  const waiting = new Map();
  connection.onNotification(
    "textDocument/publishDiagnostics",
    ({ uri, diagnostics }) => waiting.get(uri)?.(diagnostics),
  );
  connection.listen();
  const initialized = await connection.sendRequest("initialize", { processId: null, rootUri: null, capabilities });
  await connection.sendNotification("initialized", {});

  /** Sends a notification, and resolves with the diagnostics that are next published for `uri`. */
  const notify = (uri, method, params) =>
    new Promise((resolve) => {
      waiting.set(uri, resolve);
      connection.sendNotification(method, params);
    });
  let version = 0;
  return {
    initialized,
    notify,
    request: (method, params) => connection.sendRequest(method, params),
    open: (uri, text) => notify(uri, "textDocument/didOpen", { textDocument: { uri, text, languageId: "", version } }),
    change: (uri, range, text) =>
      notify(uri, "textDocument/didChange", {
        textDocument: { uri, version: ++version },
        contentChanges: [{ range, text }],
      }),
    /** Resolves with the exit code. */
    async stop() {
      await connection.sendRequest("shutdown");
      await connection.sendNotification("exit");
      const [code] = await closed;
      connection.dispose();
      return code;
    },
  };
}

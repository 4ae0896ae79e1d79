// The extension's entry in a browser, as on vscode.dev and github.dev.
import { type ExtensionContext, Uri, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/browser";
import { start } from "./extension.ts";

export async function activate(context: ExtensionContext): Promise<void> {
  // VS Code starts no worker from the URI of an extension that is installed on a remote machine.
  const code = await workspace.fs.readFile(Uri.joinPath(context.extensionUri, "web/server.js"));
  const worker = new Worker(URL.createObjectURL(new Blob([new Uint8Array(code)], { type: "text/javascript" })));
  context.subscriptions.push({ dispose: () => worker.terminate() });
  return start(context, (options) => new LanguageClient("tollgate", "Tollgate", worker, options));
}

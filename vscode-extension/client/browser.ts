// The extension's entry in a browser, as on vscode.dev and github.dev.
import { type ExtensionContext, Uri } from "vscode";
import { LanguageClient } from "vscode-languageclient/browser";
import { start } from "./extension.ts";

export function activate(context: ExtensionContext): Promise<void> {
  const worker = new Worker(Uri.joinPath(context.extensionUri, "web/server.js").toString(true));
  context.subscriptions.push({ dispose: () => worker.terminate() });
  return start(context, (options) => new LanguageClient("tollgate", "Tollgate", worker, options));
}

// The extension's entry on the desktop, or on a remote machine.
import type { ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { start } from "./extension.ts";

export function activate(context: ExtensionContext): Promise<void> {
  const server = { module: context.asAbsolutePath("server.cjs"), transport: TransportKind.ipc };
  return start(context, (options) => new LanguageClient("tollgate", "Tollgate", server, options));
}

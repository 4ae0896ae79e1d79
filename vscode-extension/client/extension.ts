import { commands, type ExtensionContext, Uri, workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { newPolicy } from "./new-policy.ts";
import { tryToolCall } from "./try-tool-call.ts";

const SCRIPT_LANGUAGES = ["typescript", "typescriptreact", "javascript", "javascriptreact"];

let client: LanguageClient | undefined;

/** VS Code opens a link to a heading at the top of the file, but one to a line at that line. */
async function linkOpener(manual: Uri): Promise<(link: string) => Uri> {
  const lines = new TextDecoder().decode(await workspace.fs.readFile(manual)).split(/\r?\n/);
  return (link) => {
    const uri = Uri.parse(link);
    return uri.path === manual.path ? manual.with({ fragment: `L${lines.indexOf(`### ${uri.fragment}`) + 1}` }) : uri;
  };
}

export async function activate(context: ExtensionContext): Promise<void> {
  const manual = Uri.joinPath(context.extensionUri, "diagnostics.md");
  const server = {
    module: context.asAbsolutePath("server.cjs"),
    args: [manual.toString()],
    transport: TransportKind.ipc,
  };
  const started = client = new LanguageClient("tollgate", "Tollgate", server, {
    documentSelector: ["file", "untitled"].flatMap((scheme) => [
      { scheme, pattern: "**/{tollgate,*.tollgate}.{yaml,yml,json}" },
      ...SCRIPT_LANGUAGES.map((language) => ({ scheme, language })),
    ]),
    uriConverters: { code2Protocol: (uri) => uri.toString(), protocol2Code: await linkOpener(manual) },
  });
  context.subscriptions.push(
    commands.registerCommand("tollgate.newPolicy", newPolicy),
    commands.registerCommand("tollgate.tryToolCall", (call) => tryToolCall(started, call)),
  );
  await started.start();
}

export function deactivate(): Promise<void> | undefined {
  return client?.stop();
}

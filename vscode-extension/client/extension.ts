import { commands, type ExtensionContext, Uri, workspace } from "vscode";
import type { BaseLanguageClient, LanguageClientOptions } from "vscode-languageclient";
import { POLICY_FILE_GLOB } from "../../policy-file/file-name.ts";
import { asking, reporting } from "./ask.ts";
import { serveFiles } from "./files.ts";
import { newPolicy } from "./new-policy.ts";
import { pushPolicy } from "./push-policy.ts";
import { showRecordedCalls } from "./recorded-calls.ts";
import { SavedGates } from "./saved-gates.ts";
import { colourScripts } from "./script-colours.ts";
import { tryToolCall } from "./try-tool-call.ts";

const SCRIPT_LANGUAGES = ["typescript", "typescriptreact", "javascript", "javascriptreact"];
/** Not every scheme: the old side of a diff would have its faults listed too. */
const SCHEMES = ["file", "untitled", "vscode-remote", "vscode-vfs"];

/** VS Code opens a link to a heading at the top of the file, but one to a line at that line. */
async function linkOpener(manual: Uri): Promise<(link: string) => Uri> {
  const lines = new TextDecoder().decode(await workspace.fs.readFile(manual)).split(/\r?\n/);
  return (link) => {
    const uri = Uri.parse(link);
    return uri.path === manual.path ? manual.with({ fragment: `L${lines.indexOf(`### ${uri.fragment}`) + 1}` }) : uri;
  };
}

/** Starts the extension, with the client that suits where it runs. */
export async function start(
  context: ExtensionContext,
  connect: (options: LanguageClientOptions) => BaseLanguageClient,
): Promise<void> {
  const manual = Uri.joinPath(context.extensionUri, "diagnostics.md");
  const schemes = [...new Set([...SCHEMES, ...workspace.workspaceFolders?.map(({ uri }) => uri.scheme) ?? []])];
  const scripts = schemes.flatMap((scheme) => SCRIPT_LANGUAGES.map((language) => ({ scheme, language })));
  const client = connect({
    documentSelector: [...schemes.map((scheme) => ({ scheme, pattern: POLICY_FILE_GLOB })), ...scripts],
    initializationOptions: { manualUrl: manual.toString() },
    uriConverters: { code2Protocol: (uri) => uri.toString(), protocol2Code: await linkOpener(manual) },
    middleware: {
      executeCommand: (command, given, next) =>
        command === "tollgate.listCalls" ? reporting(showRecordedCalls)(ask, given[1]) : next(command, given),
    },
  });
  const ask = asking(client);
  serveFiles(client);
  context.subscriptions.push(
    client,
    commands.registerCommand("tollgate.newPolicy", reporting(newPolicy)),
    commands.registerCommand("tollgate.tryToolCall", reporting((call) => tryToolCall(ask, call))),
    commands.registerCommand("tollgate.pushPolicy", reporting(() => pushPolicy(ask, new SavedGates(context.secrets)))),
    workspace.registerTextDocumentContentProvider("tollgate", {
      provideTextDocumentContent: (uri) => ask<string | null>("tollgate.presetText", uri.toString()),
    }),
  );
  await client.start();
  context.subscriptions.push(...colourScripts(client, scripts));
}

import { commands, type QuickPickItem, window } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { ToolCall } from "../../core/mod.ts";
import type { Explained, ToolChoice } from "../service/decisions.ts";

const TITLE = "Try a tool call";

/** The arguments last tried, by tool. They stay in memory only. */
const tried = new Map<string, string>();

/** A list to choose from, which also takes a name that is not in it. */
function askForTool(tools: ToolChoice[]): Promise<string | undefined> {
  const items: QuickPickItem[] = tools.map(({ name, description }) => ({ label: name, description }));
  const picker = Object.assign(window.createQuickPick(), { title: TITLE, placeholder: "The tool's name", items });
  // Its label does not hold what is typed, so it stays below the tools that match.
  const typed: QuickPickItem = { label: "$(edit)", alwaysShow: true };
  picker.onDidChangeValue((description) => {
    const isListed = description === "" || tools.some(({ name }) => name === description);
    picker.items = isListed ? items : [...items, { ...typed, description }];
  });
  picker.show();
  return new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => {
      const [chosen] = picker.selectedItems;
      resolve(items.includes(chosen) ? chosen.label : picker.value || undefined);
    });
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

function whyNotJson(text: string): string | undefined {
  try {
    JSON.parse(text);
  } catch {
    return 'This is not JSON yet. Write the arguments as in {"query": "tides"}.';
  }
}

async function askForCall(tools: ToolChoice[]): Promise<ToolCall | undefined> {
  const tool = await askForTool(tools);
  if (tool === undefined) return undefined;
  const value = tried.get(tool) ?? JSON.stringify(tools.find(({ name }) => name === tool)?.args ?? {});
  const args = await window.showInputBox({
    title: TITLE,
    prompt: "The arguments, as JSON",
    value,
    validateInput: whyNotJson,
  });
  if (args === undefined) return undefined;
  tried.set(tool, args);
  return { tool, args: JSON.parse(args) };
}

async function show({ decision, summary, source }: Explained): Promise<void> {
  // A notification turns [text](target) into a link, and a reason code can hold the policy's own words.
  const message = `${decision.tool_name}: ${summary}`.replaceAll("](", "] (");
  const actions = source ? ["Show the policy"] : [];
  const notify = decision.allowed ? window.showInformationMessage : window.showWarningMessage;
  if (await notify(message, ...actions)) await commands.executeCommand("tollgate.reveal", source);
}

/** Decides a call against the policy in the active editor, saved or not. It asks for the call unless given one. */
export async function tryToolCall(client: LanguageClient, given?: Partial<ToolCall>): Promise<Explained | undefined> {
  const uri = window.activeTextEditor?.document.uri.toString();
  const ask = <Answer>(command: string, ...more: unknown[]) =>
    client.sendRequest<Answer>("workspace/executeCommand", { command, arguments: [uri, ...more] });
  const tools = await ask<ToolChoice[] | null>("tollgate.listTools");
  if (!tools) return void window.showErrorMessage("Open a Tollgate policy first.");
  // A menu passes the file's URI.
  const call = given?.tool === undefined ? await askForCall(tools) : given;
  if (!call) return undefined;
  try {
    const explained = await ask<Explained>("tollgate.decide", call);
    show(explained);
    return explained;
  } catch (error) {
    window.showErrorMessage((error as Error).message);
  }
}

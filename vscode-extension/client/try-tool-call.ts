import { type QuickPickItem, window } from "vscode";
import type { Explained, ToolChoice, TriedCall } from "../service/decisions.ts";
import { activeUri, type Ask, plain } from "./ask.ts";

const TITLE = "Try a tool call";

type Circumstances = Omit<TriedCall, "tool" | "args">;

/** What was last typed for each question, and who last called after what. They stay in memory only. */
const typed = new Map<string, string>();
let circumstances: Circumstances = {};

/** A list to choose from, which also takes a name that is not in it. */
function askForTool(tools: ToolChoice[]): Promise<string | undefined> {
  const items: QuickPickItem[] = tools.map(({ name, description }) => ({ label: name, description }));
  const picker = Object.assign(window.createQuickPick(), { title: TITLE, placeholder: "The tool's name", items });
  // Its label does not hold what is typed, so it stays below the tools that match.
  const other: QuickPickItem = { label: "$(edit)", alwaysShow: true };
  picker.onDidChangeValue((description) => {
    const isListed = description === "" || tools.some(({ name }) => name === description);
    picker.items = isListed ? items : [...items, { ...other, description }];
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
    return 'This is not JSON yet. Write it as in {"query": "tides"}, or text in double quotes.';
  }
}

async function askForJson<Value>(prompt: string, blank: unknown = {}): Promise<Value | undefined> {
  const value = typed.get(prompt) ?? JSON.stringify(blank);
  const text = await window.showInputBox({
    title: TITLE,
    prompt: plain(`${prompt}, as JSON`),
    value,
    validateInput: whyNotJson,
  });
  if (text === undefined) return undefined;
  typed.set(prompt, text);
  return JSON.parse(text);
}

async function askForCall(tools: ToolChoice[]): Promise<TriedCall | undefined> {
  const tool = await askForTool(tools);
  if (tool === undefined) return undefined;
  const args = await askForJson(`The arguments of ${tool}`, tools.find(({ name }) => name === tool)?.args);
  return args === undefined ? undefined : { tool, args };
}

/** A line of the last list, and how choosing it changes the circumstances. */
type Setting = QuickPickItem & { change?(): Promise<Circumstances> };

function settings(tools: ToolChoice[]): Setting[] {
  const { context, before = [] } = circumstances;
  const names = (["agent", "user", "server"] as const).map((key): Setting => ({
    label: `Name the ${key}…`,
    description: circumstances[key],
    async change() {
      const value = circumstances[key];
      return {
        [key]: (await window.showInputBox({ title: TITLE, prompt: `The ${key}`, value }) ?? value) || undefined,
      };
    },
  }));
  const forget: Setting = {
    label: "Forget what came earlier",
    description: before.map((event) => "tool" in event ? event.tool : "the user's words").join(", "),
    change: () => Promise.resolve({ before: [] }),
  };
  return [...names, {
    label: "Give a context…",
    description: context && JSON.stringify(context),
    change: async () => ({ context: await askForJson<TriedCall["context"]>("The context") ?? context }),
  }, {
    label: "Add an earlier call and its result…",
    async change() {
      const call = await askForCall(tools);
      const result = call && await askForJson(`What ${call.tool} returned`);
      return result === undefined ? {} : { before: [...before, { ...call!, result }] };
    },
  }, {
    label: "Add the user's earlier words…",
    async change() {
      const input = await window.showInputBox({ title: TITLE, prompt: "What the user said" });
      return input ? { before: [...before, { input }] } : {};
    },
  }, ...before.length > 0 ? [forget] : []];
}

async function askForAll(tools: ToolChoice[]): Promise<TriedCall | undefined> {
  const call = await askForCall(tools);
  while (call) {
    const decide: Setting = { label: "$(play) Decide", description: call.tool };
    const chosen = await window.showQuickPick([decide, ...settings(tools)], { title: TITLE });
    if (!chosen?.change) return chosen && { ...circumstances, ...call };
    circumstances = { ...circumstances, ...await chosen.change() };
  }
}

async function show(ask: Ask, { decision, summary, source }: Explained): Promise<void> {
  const notify = decision.allowed ? window.showInformationMessage : window.showWarningMessage;
  const actions = source ? ["Show the policy"] : [];
  if (await notify(plain(`${decision.tool_name}: ${summary}`), ...actions)) await ask("tollgate.reveal", source);
}

/** Decides a call against the policy in the active editor, saved or not. It asks for the call unless given one. */
export async function tryToolCall(ask: Ask, given?: Partial<TriedCall>): Promise<Explained | undefined> {
  const uri = activeUri();
  // This fails if the policy has errors, before any question is asked.
  const tools = await ask<ToolChoice[]>("tollgate.listTools", uri);
  // A menu passes the file's URI.
  const call = given?.tool === undefined ? await askForAll(tools) : given;
  if (!call) return undefined;
  const explained = await ask<Explained>("tollgate.decide", uri, call);
  show(ask, explained);
  return explained;
}

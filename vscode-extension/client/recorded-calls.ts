import { type QuickPickItem, Range, ThemeIcon, Uri, window } from "vscode";
import type { CallList } from "../service/impact/impact.ts";
import type { ImpactQuestion } from "../service/lenses.ts";
import type { Ask } from "./ask.ts";

/** Lists the calls that a lens counts. The one that is chosen becomes a test. */
export async function showRecordedCalls(ask: Ask, question: ImpactQuestion): Promise<void> {
  const { title, recording, calls } = await ask<CallList>("tollgate.listCalls", question.uri, question);
  const buttons = [{ iconPath: new ThemeIcon("go-to-file"), tooltip: "Show it in the recording" }];
  const picker = Object.assign(window.createQuickPick<QuickPickItem & { line: number }>(), {
    title,
    placeholder: "Choose a call to add it as a test",
    matchOnDescription: true,
    matchOnDetail: true,
    items: calls.map(({ line, tool, args, decision }) => ({
      line,
      label: tool,
      description: `line ${line} · ${decision}`,
      detail: args,
      buttons,
    })),
  });
  picker.onDidTriggerItemButton(({ item: { line } }) =>
    window.showTextDocument(Uri.parse(recording), { selection: new Range(line - 1, 0, line - 1, 0) })
  );
  picker.show();
  const line = await new Promise<number | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.line));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
  if (line === undefined) return;
  const added = await ask<Range>("tollgate.addTest", question.uri, question, line);
  await ask("tollgate.reveal", { uri: question.uri, range: added });
}

// What an editor can ask for with `workspace/executeCommand`.
import {
  type Connection,
  type Location,
  LSPErrorCodes,
  type Range,
  ResponseError,
  type TextDocuments,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Origin } from "../../core/policy/mod.ts";
import type { TriedCall } from "../service/decisions.ts";
import type { LanguageService } from "../service/language-service.ts";
import type { ImpactQuestion } from "../service/lenses.ts";
import { presetText } from "../service/parents.ts";

/** Answers the commands, and gives their names. Most take a document's URI first. */
export function serveCommands(
  connection: Connection,
  documents: TextDocuments<TextDocument>,
  service: LanguageService,
): string[] {
  function opened(uri: string): TextDocument {
    const document = documents.get(uri);
    if (!document) throw new Error("Open a Tollgate policy first.");
    return document;
  }

  const commands = {
    async "tollgate.reveal"(place: Location | Origin): Promise<unknown> {
      const { uri, range } = "uri" in place ? place : await service.locate(place);
      return connection.window.showDocument({ uri, selection: range, takeFocus: true });
    },
    "tollgate.presetText": presetText,
    "tollgate.flatPolicy": (uri: string) => service.flatPolicy(opened(uri)),
    "tollgate.listTools": (uri: string) => service.tools(opened(uri)),
    "tollgate.decide": (uri: string, call: TriedCall) => service.tryCall(opened(uri), call),
    "tollgate.listCalls": (uri: string, question: ImpactQuestion) => service.impact.calls(opened(uri), question),
    /** Gives the last line of the new test. */
    async "tollgate.addTest"(uri: string, question: ImpactQuestion, line: number): Promise<Range> {
      const edits = await service.impact.addTest(opened(uri), question, line);
      await connection.workspace.applyEdit({ changes: { [uri]: edits } });
      const [{ range, newText }] = edits;
      const start = { line: range.start.line + newText.split("\n").length - 1, character: 0 };
      return { start, end: start };
    },
  };

  connection.onExecuteCommand(async ({ command, arguments: given = [] }) => {
    try {
      return await Reflect.apply(commands[command as keyof typeof commands], undefined, given);
    } catch (error) {
      return new ResponseError(LSPErrorCodes.RequestFailed, (error as Error).message);
    }
  });
  return Object.keys(commands);
}

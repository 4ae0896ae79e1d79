// Colours the expressions in scripts. Semantic tokens would take the place of the language's own, so these are decorations.
import { type Disposable, languages, Position, Range, type TextEditor, ThemeColor, window, workspace } from "vscode";
import { type BaseLanguageClient, type DocumentSelector, SemanticTokensRequest } from "vscode-languageclient";
import { type Token, TOKEN_TYPES } from "../service/expressions/tokens.ts";

const PAUSE_MS = 150;
const NUMBERS_PER_TOKEN = 5;

const THEME_COLOURS: Record<Token["type"], string> = {
  comment: "descriptionForeground",
  string: "debugTokenExpression.string",
  number: "debugTokenExpression.number",
  keyword: "debugTokenExpression.boolean",
  function: "symbolIcon.functionForeground",
  property: "symbolIcon.fieldForeground",
  variable: "symbolIcon.variableForeground",
  operator: "editor.foreground",
};

export function colourScripts(client: BaseLanguageClient, scripts: DocumentSelector): Disposable[] {
  const styles = TOKEN_TYPES.map((type) =>
    window.createTextEditorDecorationType({ color: new ThemeColor(THEME_COLOURS[type]) })
  );

  async function colour(editor: TextEditor): Promise<void> {
    const { uri, version } = editor.document;
    const tokens = await client.sendRequest(SemanticTokensRequest.type, { textDocument: { uri: uri.toString() } });
    if (!tokens || editor.document.version !== version) return;
    const ranges = styles.map((): Range[] => []);
    for (let at = 0, start = new Position(0, 0); at < tokens.data.length; at += NUMBERS_PER_TOKEN) {
      const [lines, columns, length, type] = tokens.data.slice(at, at + NUMBERS_PER_TOKEN);
      start = new Position(start.line + lines, lines === 0 ? start.character + columns : columns);
      ranges[type].push(new Range(start, start.translate(0, length)));
    }
    styles.forEach((style, type) => editor.setDecorations(style, ranges[type]));
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  function colourSoon(): void {
    clearTimeout(timer);
    const selector = client.protocol2CodeConverter.asDocumentSelector(scripts);
    timer = setTimeout(
      () => window.visibleTextEditors.filter(({ document }) => languages.match(selector, document)).forEach(colour),
      PAUSE_MS,
    );
  }

  colourSoon();
  return [...styles, window.onDidChangeVisibleTextEditors(colourSoon), workspace.onDidChangeTextDocument(colourSoon)];
}

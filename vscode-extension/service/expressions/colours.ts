import type { SemanticTokens } from "vscode-languageserver";
import type { WrittenPolicy } from "../../../policy-file/check.ts";
import { characterSpans } from "../../../policy-file/inside-string.ts";
import { follow, type Span } from "../../../policy-file/source.ts";
import type { OpenFile } from "../open-file.ts";
import { TOKEN_TYPES, tokensOf } from "./tokens.ts";

/** The colours of every expression in a file. */
export function colours({ document }: OpenFile, policies: WrittenPolicy[]): SemanticTokens {
  // A constant may be used in several places, and is coloured once.
  const byStart = new Map<number, Span & { type: number }>();
  for (const { root, names } of policies) {
    for (const { text, path } of names.filter(({ role }) => role === "expression")) {
      const spans = characterSpans(follow(root, path).node);
      for (const { from, to, type } of tokensOf(text).filter(({ to }) => to <= spans.length)) {
        byStart.set(spans[from].start, {
          start: spans[from].start,
          end: spans[to - 1].end,
          type: TOKEN_TYPES.indexOf(type),
        });
      }
    }
  }
  let previous = { line: 0, character: 0 };
  const data = [...byStart.values()].sort((a, b) => a.start - b.start).flatMap(({ start, end, type }) => {
    const [from, to] = [document.positionAt(start), document.positionAt(end)];
    if (to.line !== from.line) return [];
    const [lines, columns] = [from.line - previous.line, from.character - previous.character];
    previous = from;
    return [lines, lines === 0 ? columns : from.character, end - start, type, 0];
  });
  return { data };
}

import { fileURLToPath } from "node:url";
import type { Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { isPolicyFile } from "../../policy-file/file-name.ts";
import { formatOf } from "../../policy-file/parse.ts";
import { isScript } from "../../policy-file/script/parse-script.ts";
import type { Span } from "../../policy-file/source.ts";

export type Syntax = "yaml" | "json" | "script";

/** A document that may hold policies. */
export interface OpenFile {
  document: TextDocument;
  text: string;
  path: string;
  syntax: Syntax;
}

function pathOf(uri: string): string {
  try {
    return fileURLToPath(uri);
  } catch {
    return uri.replace(/^[\w+.-]+:(\/\/[^/]*)?|[?#].*/g, "");
  }
}

/** Nothing for any other YAML or JSON file. */
export function openFile(document: TextDocument): OpenFile | undefined {
  const path = pathOf(document.uri);
  if (!isScript(path) && !isPolicyFile(path)) return undefined;
  return { document, text: document.getText(), path, syntax: isScript(path) ? "script" : formatOf(path) };
}

export function rangeOf({ document }: OpenFile, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

import type { Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Checked } from "../../policy-file/check.ts";
import { isPolicyFile } from "../../policy-file/file-name.ts";
import { formatOf } from "../../policy-file/parse.ts";
import { isScript } from "../../policy-file/script/parse-script.ts";
import type { Span } from "../../policy-file/source.ts";

export type Syntax = "yaml" | "json" | "script";

/** A document that may hold policies. */
export interface OpenFile {
  document: TextDocument;
  text: string;
  /** Its URI, without a query. */
  path: string;
  syntax: Syntax;
}

/** All that is known of one version of it. */
export interface CheckedFile extends Checked {
  file: OpenFile;
  version: number;
}

/** Nothing for any other YAML or JSON file. */
export function openFile(document: TextDocument): OpenFile | undefined {
  const path = document.uri.replace(/[?#].*/, "");
  if (!isScript(path) && !isPolicyFile(path)) return undefined;
  return { document, text: document.getText(), path, syntax: isScript(path) ? "script" : formatOf(path) };
}

export function rangeOf({ document }: OpenFile, { start, end }: Span): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

import type {
  CodeAction,
  CodeLens,
  CompletionItem,
  Diagnostic,
  DocumentSymbol,
  Hover,
  Position,
  Range,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { ToolCall } from "../../core/mod.ts";
import { type Checked, checkText } from "../../policy-file/check.ts";
import { complete } from "./completion.ts";
import { codeLenses, type Explained, isWhole, type ToolChoice, toolChoices, tryCall } from "./decisions.ts";
import { toDiagnostic } from "./diagnostics.ts";
import { hover } from "./hover.ts";
import { type OpenFile, openFile } from "./open-file.ts";
import { outline } from "./outline.ts";
import { quickFixes } from "./quick-fixes.ts";
import type { WorkspaceFiles } from "./workspace-files.ts";

/** What the service needs from whoever runs it. */
export interface ServiceHost {
  files: WorkspaceFiles;
  /** Where `docs/diagnostics.md` can be opened. */
  manualUrl: string;
}

/** Every editor feature, with no transport: documents and positions in, LSP values out. */
export class LanguageService {
  readonly #host: ServiceHost;
  #checks = new WeakMap<TextDocument, { version: number; result: Promise<Checked & { file: OpenFile }> }>();

  constructor(host: ServiceHost) {
    this.#host = host;
  }

  /** Drops what was worked out from catalogues that may since have changed. */
  forget(): void {
    this.#checks = new WeakMap();
  }

  async diagnostics(document: TextDocument): Promise<Diagnostic[]> {
    const checked = await this.#check(document);
    return checked?.problems.map((problem) => toDiagnostic(checked.file, problem, this.#host.manualUrl)) ?? [];
  }

  async quickFixes(document: TextDocument, range: Range): Promise<CodeAction[]> {
    const checked = await this.#check(document);
    return checked ? quickFixes(checked.file, checked.problems, range, this.#host.manualUrl) : [];
  }

  async complete(document: TextDocument, position: Position, hasSnippets = true): Promise<CompletionItem[]> {
    const file = openFile(document);
    return file
      ? await this.#host.files.using((read) => complete(file, document.offsetAt(position), read, hasSnippets))
      : [];
  }

  async hover(document: TextDocument, position: Position): Promise<Hover | null> {
    const checked = await this.#check(document);
    return checked ? hover(checked.file, checked.policies, document.offsetAt(position)) : null;
  }

  /** A script has its language's own outline. */
  async outline(document: TextDocument): Promise<DocumentSymbol[]> {
    const checked = await this.#check(document);
    if (!checked || checked.file.syntax === "script") return [];
    return checked.policies.flatMap(({ root }) => outline(checked.file, root));
  }

  async codeLenses(document: TextDocument): Promise<CodeLens[]> {
    const checked = await this.#check(document);
    return checked?.policies.flatMap((policy) => codeLenses(checked.file, policy)) ?? [];
  }

  /** The tools to offer for `tryCall`, or `null` where there is no policy to try. */
  async tools(document: TextDocument): Promise<ToolChoice[] | null> {
    const policy = (await this.#check(document))?.policies.find(isWhole);
    return policy ? toolChoices(policy) : null;
  }

  /** Rejects, saying why, when the document has no policy that a gate would take. */
  async tryCall(document: TextDocument, call: ToolCall): Promise<Explained> {
    const checked = await this.#check(document);
    const policy = checked?.policies.find(isWhole);
    if (!policy) throw new Error("This file holds no policy.");
    return tryCall(checked!.file, policy, call);
  }

  #check(document: TextDocument): Promise<Checked & { file: OpenFile }> | undefined {
    const { version } = document;
    if (this.#checks.get(document)?.version !== version) {
      const file = openFile(document);
      if (!file) return undefined;
      const result = this.#host.files.using((read) => checkText(file.text, file.path, read)).then((checked) => ({
        ...checked,
        file,
      }));
      this.#checks.set(document, { version, result });
    }
    return this.#checks.get(document)!.result;
  }
}

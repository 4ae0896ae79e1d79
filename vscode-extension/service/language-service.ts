import type {
  CodeAction,
  CodeLens,
  CompletionItem,
  Diagnostic,
  DocumentSymbol,
  Hover,
  Location,
  Position,
  Range,
  SemanticTokens,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Origin, PolicyDocument } from "../../core/policy/mod.ts";
import { type CheckedPolicy, checkText } from "../../policy-file/check.ts";
import { complete } from "./completion.ts";
import {
  type Explained,
  isWhole,
  soundDocument,
  type ToolChoice,
  toolChoices,
  type TriedCall,
  tryCall,
} from "./decisions.ts";
import { toDiagnostic } from "./diagnostics.ts";
import { completeExpression } from "./expressions/assist.ts";
import { colours } from "./expressions/colours.ts";
import { hover, wordAt } from "./hover.ts";
import { ImpactService } from "./impact/service.ts";
import { codeLenses } from "./lenses.ts";
import { type CheckedFile, type OpenFile, openFile } from "./open-file.ts";
import { outline } from "./outline.ts";
import { definitionOf, locationOf } from "./parents.ts";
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
  readonly impact: ImpactService;
  readonly #host: ServiceHost;
  #checks = new WeakMap<TextDocument, { version: number; result: Promise<CheckedFile> }>();

  constructor(host: ServiceHost) {
    this.#host = host;
    this.impact = new ImpactService(host.files, (document) => this.#check(document));
  }

  /** Looks for changes in the files that policies name. If there are any, what was worked out from them is dropped. */
  async refresh(): Promise<boolean> {
    if (!await this.#host.files.dropChanged()) return false;
    this.#checks = new WeakMap();
    this.impact.forget();
    return true;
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
    const [file, offset] = [openFile(document), document.offsetAt(position)];
    if (!file) return [];
    return await this.#host.files.using((read) =>
      completeExpression(file, offset, read, hasSnippets) ?? complete(file, offset, read, hasSnippets)
    );
  }

  async hover(document: TextDocument, position: Position): Promise<Hover | null> {
    const checked = await this.#check(document);
    return checked ? this.#host.files.using((read) => hover(checked, document.offsetAt(position), read)) : null;
  }

  async definition(document: TextDocument, position: Position): Promise<Location | null> {
    const checked = await this.#check(document);
    return this.#host.files.using((read) =>
      checked?.policies.flatMap((policy) => {
        const word = wordAt(policy, document.offsetAt(position));
        return word && definitionOf(policy, word, checked.file, read) || [];
      })[0] ?? null
    );
  }

  locate(origin: Origin): Promise<Location> {
    return this.#host.files.using((read) => locationOf(origin, read));
  }

  async colours(document: TextDocument): Promise<SemanticTokens> {
    const checked = await this.#check(document);
    return checked ? colours(checked.file, checked.policies) : { data: [] };
  }

  /** A script has its language's own outline. */
  async outline(document: TextDocument): Promise<DocumentSymbol[]> {
    const checked = await this.#check(document);
    if (!checked || checked.file.syntax === "script") return [];
    return checked.policies.flatMap(({ root }) => outline(checked.file, root));
  }

  async codeLenses(document: TextDocument): Promise<CodeLens[]> {
    const checked = await this.#check(document);
    return checked ? codeLenses(checked.file, checked.policies) : [];
  }

  /** The document's policy with all that it extends. Like the next two, it rejects, saying why, if no gate would take it. */
  async flatPolicy(document: TextDocument): Promise<PolicyDocument> {
    return soundDocument((await this.#first(document)).policy);
  }

  /** The tools to offer for `tryCall`. */
  async tools(document: TextDocument): Promise<ToolChoice[]> {
    return toolChoices((await this.#first(document)).policy);
  }

  async tryCall(document: TextDocument, call: TriedCall): Promise<Explained> {
    const { file, policy } = await this.#first(document);
    return tryCall(file, policy, call);
  }

  async #first(document: TextDocument): Promise<{ file: OpenFile; policy: CheckedPolicy }> {
    const checked = await this.#check(document);
    const policy = checked?.policies.find(isWhole);
    if (!policy) throw new Error("This file holds no policy.");
    soundDocument(policy);
    return { file: checked!.file, policy };
  }

  #check(document: TextDocument): Promise<CheckedFile> | undefined {
    const { version } = document;
    if (this.#checks.get(document)?.version !== version) {
      const file = openFile(document);
      if (!file) return undefined;
      const result = this.#host.files.using((read) => checkText(file.text, file.path, read))
        .then((checked) => ({ ...checked, file, version }));
      this.#checks.set(document, { version, result });
    }
    return this.#checks.get(document)!.result;
  }
}

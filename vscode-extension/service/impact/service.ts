import type { Command, TextEdit } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { type Checked, type CheckedPolicy, checkText } from "../../../policy-file/check.ts";
import { soundDocument, whyNotRunnable } from "../decisions.ts";
import { type ImpactQuestion, plainTitle } from "../lenses.ts";
import { type CheckedFile, type OpenFile, rangeOf } from "../open-file.ts";
import { readAgain } from "../parents.ts";
import type { WorkspaceFiles } from "../workspace-files.ts";
import { addTest } from "./add-test.ts";
import { type CallList, Impact } from "./impact.ts";
import { recordedTest } from "./recorded-test.ts";
import { Recording } from "./recording.ts";

const OVERTAKEN = "The policy has just changed.";

/** Answers questions about a policy's recording. Each version of a policy is played once, however many lenses ask. */
export class ImpactService {
  readonly #files: WorkspaceFiles;
  readonly #check: (document: TextDocument) => Promise<CheckedFile> | undefined;
  readonly #impacts = new WeakMap<CheckedPolicy, Promise<Impact | string>>();
  #savedChecks = new WeakMap<object, Checked>();

  constructor(files: WorkspaceFiles, check: (document: TextDocument) => Promise<CheckedFile> | undefined) {
    this.#files = files;
    this.#check = check;
  }

  forget(): void {
    this.#savedChecks = new WeakMap();
  }

  /** What a blank lens says, and what a click on it does. */
  async lens(document: TextDocument, question: ImpactQuestion): Promise<Command | undefined> {
    const { subject } = question;
    const { impact } = await this.#ask(document, question);
    if (typeof impact === "string") return plainTitle(subject === "changes" ? impact : "Not replayed");
    const title = impact.title(subject);
    return impact.hasCalls(subject)
      ? { title, command: "tollgate.listCalls", arguments: [question.uri, question] }
      : plainTitle(title);
  }

  async calls(document: TextDocument, question: ImpactQuestion): Promise<CallList> {
    const { impact } = await this.#ask(document, question);
    if (typeof impact === "string") throw new Error(impact);
    return impact.list(question.subject);
  }

  /** The edit that adds the call on a line of the recording as a test. */
  async addTest(document: TextDocument, question: ImpactQuestion, line: number): Promise<TextEdit[]> {
    const { checked, policy, impact } = await this.#ask(document, question);
    if (typeof impact === "string") throw new Error(impact);
    const { file, version } = checked!;
    const test = await recordedTest(soundDocument(policy!), ...impact.upTo(line));
    if (document.version !== version) throw new Error(OVERTAKEN);
    const edits = addTest(file, policy!.root, test).map((edit) => ({ range: rangeOf(file, edit), newText: edit.text }));
    if (edits.length === 0) throw new Error("There is no one place in this file for a test.");
    return edits;
  }

  async #ask(document: TextDocument, question: ImpactQuestion) {
    const checked = await this.#check(document);
    const policy = checked?.policies[question.policy];
    if (!policy) return { impact: OVERTAKEN };
    if (!this.#impacts.has(policy)) this.#impacts.set(policy, this.#play(checked, question.policy));
    return { checked, policy, impact: await this.#impacts.get(policy)! };
  }

  async #play({ file, policies, version }: CheckedFile, index: number): Promise<Impact | string> {
    const { root, document } = policies[index];
    if (!document) return `Not replayed: ${whyNotRunnable(root)}`;
    const reference = String(Object(root.value).recording);
    const recording = await this.#files.using((read) => Recording.named(reference, file.path, read));
    if (typeof recording === "string") return `Cannot read the recording. ${recording}`;
    const isWanted = () => file.document.version === version;
    const judgements = await recording.judge(document, isWanted);
    const savedDocument = judgements && (await this.#saved(file))?.policies[index]?.document;
    const saved = savedDocument && await recording.judge(savedDocument, isWanted);
    return judgements && isWanted() ? new Impact(policies[index], recording, judgements, saved) : OVERTAKEN;
  }

  async #saved({ path }: OpenFile): Promise<Checked | undefined> {
    const saved = await this.#files.using((read) => readAgain(path, read));
    if ("code" in saved) return undefined;
    const checks = this.#savedChecks;
    if (!checks.has(saved)) checks.set(saved, await this.#files.using((read) => checkText(saved.text, path, read)));
    return checks.get(saved);
  }
}

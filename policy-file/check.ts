// Everything that can be said about a file. `tollgate check` prints it, and the language server publishes it.
import { Catalogue, CATALOGUE_CODES } from "./catalogue-checks.ts";
import {
  type Diagnostic,
  DOCUMENT_SCHEMA,
  flattenPolicy,
  type Origin,
  type PolicyDocument,
  type PolicySource,
  SEVERITIES,
  type TestResult,
  testsOf,
  validatePolicy,
  writtenAt,
} from "../core/policy/mod.ts";
import { type Name, namesIn } from "./names.ts";
import { readCatalogue } from "./catalogue.ts";
import type { ReadFile } from "./files.ts";
import { findProblems } from "./find-problems.ts";
import { sourceOf } from "./parents.ts";
import { formatOf } from "./parse.ts";
import { FILE_CODES, type Parsed, type Problem } from "./problem.ts";
import { isScript, parseScript } from "./script/parse-script.ts";
import { MISREAD_CODES, misreadStrings } from "./slips/misread.ts";
import { readPastSlip } from "./slips/read-past.ts";
import { holdsUnknown, type SourceNode } from "./source.ts";

/** Every code that a check can give. */
export const CODES: readonly string[] = [
  ...FILE_CODES,
  ...Object.keys(SEVERITIES),
  ...MISREAD_CODES,
  "unreadable-catalogue",
  ...CATALOGUE_CODES,
  "failed-test",
];

/** One policy document in a file. */
export interface WrittenPolicy {
  root: SourceNode;
  names: Name[];
  catalogue?: Catalogue;
}

/** A test's result, and where the test is written. */
type PlacedResult = TestResult & ReturnType<typeof writtenAt>;

export interface CheckedPolicy extends WrittenPolicy {
  /** With all that it extends written into it. Present, as is the rest, when it is wholly known and has no errors. */
  document?: PolicyDocument;
  /** Where each entry of `document.policies` is written. */
  origins?: Origin[];
  /** Of its own tests, by position. */
  tests?: TestResult[];
  /** Of those, its parents' and its shell rules' examples. */
  allTests?: PlacedResult[];
}

export interface Checked {
  policies: CheckedPolicy[];
  problems: Problem[];
}

function parseText(text: string, path: string): Parsed {
  return isScript(path) ? parseScript(text, path) : readPastSlip(text, formatOf(path));
}

/** A document's names and its catalogue, and what is wrong between them. */
export function readNames(
  root: SourceNode,
  path: string,
  read: ReadFile,
): WrittenPolicy & { diagnose(): Diagnostic[] } {
  const names = namesIn(DOCUMENT_SCHEMA, root.value);
  const file = names.find(({ role, text }) => role === "file" && text !== "");
  if (!file) return { root, names, diagnose: () => [] };
  const catalogue = readCatalogue(file.text, path, read);
  if (catalogue instanceof Catalogue) return { root, names, catalogue, diagnose: () => catalogue.check(names) };
  const message = `Cannot read the tool catalogue. ${catalogue}`;
  const unreadable: Diagnostic = { code: "unreadable-catalogue", severity: "warning", path: file.path, message };
  return { root, names, diagnose: () => [unreadable] };
}

/** A test's failures, at its expectations if it is in this file, and else at the parent that brought it. */
function failures({ name, mismatches, source, via, path }: PlacedResult): Diagnostic[] {
  const advice = path[0] === "tests" ? " If that is meant, replace it with a test of the same name." : "";
  return mismatches.map(({ key, actual, message }): Diagnostic => {
    const failure = { code: "failed-test", severity: "warning", path, message } as const;
    if (via !== undefined) {
      const inherited = `The test ${JSON.stringify(name)} of ${source} fails under this policy. ${message}${advice}`;
      return { ...failure, path: ["extends", via], message: inherited };
    }
    if (path[0] !== "tests") return failure;
    return {
      ...failure,
      path: [...path, "expect", key],
      ...(actual !== undefined && { fix: { action: "replace", value: actual } }),
    };
  });
}

async function run(root: SourceNode, source: PolicySource): Promise<Omit<CheckedPolicy, keyof WrittenPolicy>> {
  const flat = flattenPolicy(root.value, source);
  const allTests: PlacedResult[] = [];
  for (const test of testsOf(flat.document)) allTests.push({ ...await test.run(), ...writtenAt(flat, test.path) });
  const tests = allTests.filter(({ via, path }) => via === undefined && path[0] === "tests");
  return { document: flat.document, origins: flat.origins.policies, tests, allTests };
}

/** What core says of a document, and what its text shows. Of two warnings with one code and place, the text's knows more. */
function faultsOf(root: SourceNode, source: PolicySource): Diagnostic[] {
  const keyOf = ({ code, path }: Diagnostic) => JSON.stringify([code, path]);
  const misread = new Map(misreadStrings(root).map((each) => [keyOf(each), each]));
  return [...validatePolicy(root.value, source).filter((each) => !misread.has(keyOf(each))), ...misread.values()];
}

/** Checks a policy file's or a script's text. `path` chooses the language, and is where `tools:` starts from. */
export async function checkText(text: string, path: string, read: ReadFile): Promise<Checked> {
  const parsed = parseText(text, path);
  const policies: CheckedPolicy[] = [];
  const diagnostics = new Map<SourceNode, Diagnostic[]>();
  for (const root of parsed.roots) {
    const { diagnose, ...written } = readNames(root, path, read);
    // A script's document goes to `new Gate`, which reads no files.
    const source = isScript(path) ? { name: path } : sourceOf(path, read);
    const faults = faultsOf(root, source);
    const isSound = parsed.problems.length === 0 && faults.every(({ severity }) => severity !== "error");
    const ran = isSound && !holdsUnknown(root) ? await run(root, source) : {};
    // One fault in a name is enough: a regex for a glob matches no tool, of course.
    const faulty = new Set(faults.map((fault) => JSON.stringify(fault.path)));
    const unknown = diagnose().filter((each) => !faulty.has(JSON.stringify(each.path)));
    policies.push({ ...written, ...ran });
    diagnostics.set(root, [
      ...faults,
      ...unknown,
      ...ran.allTests?.flatMap(failures) ?? [],
    ]);
  }
  return { policies, problems: findProblems(parsed, (root) => diagnostics.get(root)!) };
}

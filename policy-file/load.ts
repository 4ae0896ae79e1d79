import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import {
  type Diagnostic,
  type FlatPolicy,
  flattenPolicy,
  type PolicyDocument,
  PolicyError,
  validatePolicy,
} from "../core/policy/mod.ts";
import type { ReadFile } from "./files.ts";
import { findProblems } from "./find-problems.ts";
import { sourceOf } from "./parents.ts";
import { formatOf, MAX_POLICY_LENGTH } from "./parse.ts";
import { fileProblem, type Problem } from "./problem.ts";
import { readBeside, readText } from "./read-text.ts";
import { formatProblems } from "./report.ts";
import { readPastSlip } from "./slips/read-past.ts";

/** A policy file was refused. The message is the report that `tollgate check` prints. */
export class PolicyFileError extends PolicyError {
  override name = "PolicyFileError";

  constructor(path: string, text: string, problems: Problem[]) {
    super(
      problems.map(({ code, severity, message, origin }): Diagnostic =>
        origin?.diagnostic ?? { code, severity, path: [], message }
      ),
    );
    this.message = formatProblems(path, text, problems);
  }
}

function flattenText(text: string, path: string, read: ReadFile): FlatPolicy {
  const parsed = readPastSlip(text, formatOf(path));
  const source = sourceOf(resolve(path), read);
  try {
    if (parsed.problems.length === 0) return flattenPolicy(parsed.roots[0].value, source);
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
  }
  const problems = findProblems(parsed, (root) => validatePolicy(root.value, source));
  throw new PolicyFileError(path, text, problems.filter(({ severity }) => severity === "error"));
}

/**
 * The policy in a YAML or JSON text, with all that it extends written into it. `path` chooses the format, is where
 * `extends` starts from, and names the file in a `PolicyFileError`.
 */
export function loadPolicyText(text: string, path: string, read: ReadFile = readBeside): PolicyDocument {
  return flattenText(text, path, read).document;
}

/** A policy file's text, or a `PolicyFileError`. */
export function readPolicyText(path: string): string {
  const file = readText(path, MAX_POLICY_LENGTH);
  if ("code" in file) throw new PolicyFileError(path, "", [fileProblem(file.code, file.message)]);
  return file.text;
}

/** As `loadPolicyFile`, but at once, and with the origin of each entry and test. */
export function loadFlatPolicy(file: string | URL): FlatPolicy {
  const path = String(file).startsWith("file:") ? fileURLToPath(file) : String(file);
  return flattenText(readPolicyText(path), path, readBeside);
}

/** Reads a YAML or JSON policy file and its parents, or rejects with a `PolicyFileError`. No catalogue is read. */
// deno-lint-ignore require-await -- a fault is a rejection, never a throw
export async function loadPolicyFile(path: string | URL): Promise<PolicyDocument> {
  return loadFlatPolicy(path).document;
}

import { accept, type Diagnostic, DOCUMENT_SCHEMA, type PolicyDocument, PolicyError } from "../core/policy/mod.ts";
import { findProblems } from "./find-problems.ts";
import { formatOf, MAX_POLICY_LENGTH, parsePolicy } from "./parse.ts";
import { fileProblem, type Problem } from "./problem.ts";
import { readText } from "./read-text.ts";
import { formatProblems } from "./report.ts";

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

/**
 * The policy in a YAML or JSON text, with its choices spelt canonically. `path` chooses the format, and names the file
 * in a `PolicyFileError`.
 */
export function loadPolicyText(text: string, path: string): PolicyDocument {
  const parsed = parsePolicy(text, formatOf(path));
  try {
    if (parsed.problems.length === 0) return accept(DOCUMENT_SCHEMA, parsed.roots[0].value);
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
  }
  throw new PolicyFileError(path, text, findProblems(parsed).filter(({ severity }) => severity === "error"));
}

/** Reads a YAML or JSON policy file whole, or rejects with a `PolicyFileError`. It does not read the tool catalogue. */
// deno-lint-ignore require-await -- a fault is a rejection, never a throw
export async function loadPolicyFile(path: string): Promise<PolicyDocument> {
  const file = readText(path, MAX_POLICY_LENGTH);
  if ("code" in file) throw new PolicyFileError(path, "", [fileProblem(file.code, file.message)]);
  return loadPolicyText(file.text, path);
}

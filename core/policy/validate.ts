import { Conformer } from "./conform.ts";
import { type Diagnostic, PolicyError } from "./diagnostic.ts";
import { DOCUMENT_SCHEMA, type PolicyDocument } from "./document.ts";
import { lintDocument } from "./lints.ts";
import type { Schema } from "./schema.ts";

function examine(schema: Schema, value: unknown): { copy: unknown; conformer: Conformer } {
  const conformer = new Conformer();
  try {
    return { copy: conformer.conform(schema, value, []), conformer };
  } catch {
    conformer.reporterAt([])("wrong-type", [], "Expected plain data, but reading it threw an error.");
    return { copy: undefined, conformer };
  }
}

/** Every error and warning in a policy document. It never throws, and `new Gate` throws exactly when it gives an error. */
export function validatePolicy(document: unknown): Diagnostic[] {
  const { copy, conformer } = examine(DOCUMENT_SCHEMA, document);
  if (copy !== undefined) lintDocument(copy as PolicyDocument, conformer);
  return conformer.diagnostics;
}

/**
 * A private copy of a value that fits `schema`, with its choices spelt canonically.
 *
 * @throws {PolicyError} with every error in it.
 */
export function accept<Value>(schema: Schema, value: unknown): Value {
  const { copy, conformer } = examine(schema, value);
  if (conformer.errorCount > 0) {
    throw new PolicyError(conformer.diagnostics.filter(({ severity }) => severity === "error"));
  }
  return copy as Value;
}

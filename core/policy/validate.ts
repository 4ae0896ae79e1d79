import { Conformer } from "./conform.ts";
import { type Diagnostic, PolicyError } from "./diagnostic.ts";
import { DOCUMENT_SCHEMA, type PolicyDocument } from "./document.ts";
import { type FlatPolicy, flatten } from "./extends/flatten.ts";
import type { PolicySource } from "./extends/lineage.ts";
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

function throwIfFaulty({ errorCount, diagnostics }: Conformer): void {
  if (errorCount > 0) throw new PolicyError(diagnostics.filter(({ severity }) => severity === "error"));
}

const IN_CODE: PolicySource = { name: "this policy" };

/**
 * Every error and warning in a policy document. It never throws, and `new Gate` throws exactly when it gives an error.
 *
 * ```ts ignore
 * const [{ code, suggestion }] = validatePolicy({ polices: [] }); // "unknown-key", "policies"
 * ```
 *
 * @param document Any value.
 * @param source Where the document was read from. Without it, the document can extend only presets.
 */
export function validatePolicy(document: unknown, source: PolicySource = IN_CODE): Diagnostic[] {
  const { copy, conformer } = examine(DOCUMENT_SCHEMA, document);
  if (copy !== undefined) lintDocument(flatten(copy as PolicyDocument, source, conformer.reporterAt([])), conformer);
  return conformer.diagnostics;
}

/**
 * A private copy of a policy document, with its choices spelt canonically and all that it extends written into it.
 *
 * @throws {PolicyError} with every error in it.
 */
export function flattenPolicy(document: unknown, source: PolicySource = IN_CODE): FlatPolicy {
  const { copy = {}, conformer } = examine(DOCUMENT_SCHEMA, document);
  const flat = flatten(copy as PolicyDocument, source, conformer.reporterAt([]));
  throwIfFaulty(conformer);
  return flat;
}

/**
 * A private copy of a value that fits `schema`, with its choices spelt canonically.
 *
 * @throws {PolicyError} with every error in it.
 */
export function accept<Value>(schema: Schema, value: unknown): Value {
  const { copy, conformer } = examine(schema, value);
  throwIfFaulty(conformer);
  return copy as Value;
}

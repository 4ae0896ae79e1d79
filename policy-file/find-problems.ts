import { type Diagnostic, validatePolicy } from "../core/policy/mod.ts";
import { inOrder, locate, type Parsed, type Problem } from "./problem.ts";
import { schemaAt } from "./schema-at.ts";
import { follow, holdsUnknown, OTHER_KEYS, type SourceNode, UNKNOWN } from "./source.ts";

const hasOtherKeys = (node?: SourceNode): boolean => node?.entries?.at(-1)?.key === OTHER_KEYS;

/** Whether a diagnostic stands whatever a script's unknown parts turn out to be. */
function isCertain(root: SourceNode, { code, path, on_key }: Diagnostic): boolean {
  const { node, parent, entry, isExact } = follow(root, path);
  if (node.value === UNKNOWN) return on_key === true && isExact && entry?.keySpan !== undefined;
  if (code === "wrong-type") return !(schemaAt(root.value, path)?.type === "json" && holdsUnknown(node));
  // These follow from a key's absence.
  if (code === "scans-nothing") return !hasOtherKeys(parent);
  return on_key === true || !hasOtherKeys(node);
}

/** Every fault in a text and its documents, in order. `diagnose` gives those of one document. */
export function findProblems(
  { roots, problems, damage }: Parsed,
  diagnose: (root: SourceNode) => Diagnostic[] = (root) => validatePolicy(root.value),
): Problem[] {
  const found = roots.flatMap((root) =>
    diagnose(root).filter((each) => isCertain(root, each)).map((each) => locate(root, each))
  );
  // What seems to be missing may be in the part that could not be read.
  const isUnharmed = ({ code, start, end }: Problem) =>
    !damage || (code !== "missing-key" && (end < damage.start || start > damage.end));
  return inOrder([...problems, ...found.filter(isUnharmed)]);
}

// What stands above each test and each entry. A count of recorded calls is left blank, for the editor to ask for later.
import type { CodeLens } from "vscode-languageserver";
import type { CheckedPolicy } from "../../policy-file/check.ts";
import { follow, type SourceNode } from "../../policy-file/source.ts";
import { explain, isWhole, whyNotRunnable } from "./decisions.ts";
import type { Subject } from "./impact/impact.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";

/** What a blank lens carries, and what its click passes on. */
export interface ImpactQuestion {
  uri: string;
  /** Which of the file's policies. */
  policy: number;
  subject: Subject;
}

export const plainTitle = (title: string): CodeLens["command"] => ({ title, command: "" });

function above(file: OpenFile, node: SourceNode): Pick<CodeLens, "range"> {
  const { start } = node.reference ?? node;
  return { range: rangeOf(file, { start, end: start }) };
}

const itemsOf = (root: SourceNode, key: string): SourceNode[] =>
  root.entries?.find((entry) => entry.key === key)?.node.items ?? [];

function testLenses(file: OpenFile, policy: CheckedPolicy): CodeLens[] {
  const { root, tests } = policy;
  return itemsOf(root, "tests").map((test, index) => {
    if (!tests) return { ...above(file, test), command: plainTitle(`Not run: ${whyNotRunnable(root)}`) };
    const { summary, source } = explain(file, policy, tests[index].decision);
    const title = `${tests[index].mismatches.length === 0 ? "✓" : "✗"} ${summary}`;
    const command = source ? { title, command: "tollgate.reveal", arguments: [source] } : plainTitle(title);
    return { ...above(file, test), command };
  });
}

function untestedLenses(
  file: OpenFile,
  root: SourceNode,
  { tests, allTests = [], origins = [] }: CheckedPolicy,
): CodeLens[] {
  // A script's gate is mostly tested by other code.
  if (!tests || file.syntax === "script" && tests.length === 0) return [];
  const exercised = new Set(allTests.flatMap(({ decision, path, via }) => {
    // A shell rule's example runs against its own entry alone.
    if (path[0] === "policies") return via === undefined ? [path[1]] : [];
    const objectors = decision.findings.flatMap(({ policy_index = -1 }) => origins[policy_index] ?? []);
    return objectors.filter((origin) => origin.via === undefined).map(({ index }) => index);
  }));
  return itemsOf(root, "policies").flatMap((entry, index) =>
    exercised.has(index) ? [] : { ...above(file, entry), command: plainTitle("No test exercises this entry") }
  );
}

function impactLenses(file: OpenFile, { root }: CheckedPolicy, policy: number): CodeLens[] {
  if (!follow(root, ["recording"]).isExact) return [];
  const blank = (node: SourceNode, subject: Subject): CodeLens => ({
    ...above(file, node),
    data: { uri: file.document.uri, policy, subject } satisfies ImpactQuestion,
  });
  return [
    blank(root, "changes"),
    ...itemsOf(root, "extends").map((node, parent) => blank(node, { parent })),
    ...itemsOf(root, "policies").map((node, entry) => blank(node, { entry })),
  ];
}

const soundPolicies = new WeakMap<object, CheckedPolicy[]>();

/** A policy has errors for most of the time that it is typed in. Its lenses stay, or the lines would jump at each key. */
function lastSound({ document }: OpenFile, policy: CheckedPolicy, index: number): CheckedPolicy {
  const kept = soundPolicies.get(document) ?? [];
  if (policy.document) kept[index] = policy;
  soundPolicies.set(document, kept);
  return kept[index] ?? policy;
}

export function codeLenses(file: OpenFile, policies: CheckedPolicy[]): CodeLens[] {
  return policies.flatMap((policy, index) =>
    isWhole(policy)
      ? [
        ...impactLenses(file, policy, index),
        ...untestedLenses(file, policy.root, lastSound(file, policy, index)),
        ...testLenses(file, policy),
      ]
      : []
  );
}

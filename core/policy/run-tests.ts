import type { BaseGate } from "../base-gate.ts";
import { callerOf } from "../caller.ts";
import { Gate } from "../gate.ts";
import type { Completion, GovernanceDecision } from "../records.ts";
import { ruleExamples } from "../shell/examples.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import { stringifyJson } from "../value/stringify-json.ts";
import type { Path } from "./diagnostic.ts";
import type { PolicyDocument } from "./document.ts";
import { readTime } from "./event-time.ts";
import { Rulebook } from "./rulebook.ts";
import { type Expectation, isCharge, type PolicyTest, type SessionEvent } from "./test-schema.ts";
import { flattenPolicy } from "./validate.ts";

/** What became of one event. */
export interface Played {
  /** The turn's or the call's decision. */
  decision: GovernanceDecision;
  /** Present when the call was allowed. */
  completion?: Completion;
}

/**
 * Puts one event through a gate. An allowed call is completed, with no result if the event has none. It rejects only
 * for a charge that cannot be priced.
 */
export async function playEvent(gate: BaseGate, event: SessionEvent): Promise<Played> {
  if (!("tool" in event) && isCharge(event)) return { decision: await gate.charge(event) };
  if (!("tool" in event)) return { decision: await gate.turn(event) };
  const decision = await gate.check({ tool: event.tool, args: event.args, ...callerOf(event) });
  if (!decision.allowed) return { decision };
  return { decision, completion: await gate.complete(decision, { result: event.result, error: event.error }) };
}

/** One way in which a test's outcome is not what it expects. */
export interface Mismatch {
  key: keyof Expectation;
  actual: unknown;
  message: string;
}

export interface TestResult {
  name: string;
  /** The result's decision if the scan made one, else the call's. */
  decision: GovernanceDecision;
  /** Empty when the test passes. */
  mismatches: Mismatch[];
}

/** Runs one test, on a gate of its own. */
export async function runPolicyTest(
  rulebook: Rulebook,
  { name, before = [], call, result, error, expect }: PolicyTest,
): Promise<TestResult> {
  let now = readTime([...before, call].find(({ at }) => at !== undefined)?.at) ?? Date.now();
  const gate = new Gate(rulebook, { clock: () => now, may_wait: false });
  gate.mode = "ENFORCE";
  const play = ({ at, ...event }: SessionEvent & { at?: string }): Promise<Played> => {
    now = readTime(at) ?? now;
    return playEvent(gate, event);
  };
  let unplayed: Error | undefined;
  for (const event of before) await play(event).catch((error) => unplayed ??= error);
  const { decision: first, completion } = await play({ ...call, result, error });
  const decision = completion?.decision ?? first;
  const ids = decision.findings.flatMap(({ policy_id }) => policy_id ?? []);
  const outcome = {
    ...decision,
    policy_id: ids.find((id) => id === expect.policy_id) ?? ids[0],
    result: completion?.result,
    error: completion?.allowed ? completion.error : undefined,
  };
  const mismatches = (Object.keys(expect) as (keyof Expectation)[]).flatMap((key) => {
    if (unplayed) {
      return { key, actual: undefined, message: `A charge before the call was refused: ${unplayed.message}.` };
    }
    const [expected, actual] = [expect[key], outcome[key]];
    const comparable = (value: unknown): string =>
      canonicalJson(key === "reason_codes" ? (value as string[]).toSorted() : value);
    if (actual !== undefined && comparable(expected) === comparable(actual)) return [];
    const found = actual === undefined ? "none" : stringifyJson(actual);
    return { key, actual, message: `Expected ${key} ${stringifyJson(expected)}, but got ${found}.` };
  });
  return { name, decision, mismatches };
}

/** A test that is ready to run. */
export interface RunnableTest {
  name: string;
  /** Where it stands in the flattened document: in `tests`, or among a shell rule's examples. */
  path: Path;
  run(): Promise<TestResult>;
}

/**
 * A document's `tests`, and then the examples of its shell rules.
 *
 * @throws {PolicyError} when the document has errors.
 */
export function testsOf(document: PolicyDocument): RunnableTest[] {
  const flat = flattenPolicy(document).document;
  let rulebook: Rulebook | undefined;
  const listed = (flat.tests ?? []).map((test, index) => ({
    name: test.name,
    path: ["tests", index],
    run: () => runPolicyTest(rulebook ??= new Rulebook(flat), test),
  }));
  const examples = ruleExamples(flat).map(({ path, document, test }) => ({
    name: test.name,
    path,
    run: () => runPolicyTest(new Rulebook(document), test),
  }));
  return [...listed, ...examples];
}

/**
 * Runs a document's `tests` and its shell rules' examples, in order, each from a clean state. They run in `ENFORCE`, so
 * that switching a policy to `MONITOR` for a trial does not break them.
 *
 * @throws {PolicyError} when the document has errors.
 */
export async function runPolicyTests(document: PolicyDocument): Promise<TestResult[]> {
  const results: TestResult[] = [];
  for (const test of testsOf(document)) results.push(await test.run());
  return results;
}

/** Why a policy may not be put in force, if any of its tests fails. */
export async function describeFailedTests(rulebook: Rulebook): Promise<string | undefined> {
  const lines: string[] = [];
  for (const test of rulebook.document.tests ?? []) {
    const { name, mismatches } = await runPolicyTest(rulebook, test);
    lines.push(...mismatches.map(({ message }) => `\n  ${name}: ${message}`));
  }
  return lines.length > 0 ? `The policy fails its tests:${lines.join("")}` : undefined;
}

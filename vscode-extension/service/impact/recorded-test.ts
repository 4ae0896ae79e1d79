// Makes a test of a recorded call.
import { callerOf } from "../../../core/mod.ts";
import { type PolicyDocument, type PolicyTest, Rulebook, runPolicyTest } from "../../../core/policy/mod.ts";
import type { Judgement } from "../../../policy-file/replay/simulation.ts";
import type { RecordedEvent } from "./recording.ts";

/** How many earlier events a test may bring along. */
const MAX_BEFORE = 200;

type TestEvent = NonNullable<PolicyTest["before"]>[number];

const ACTIONS = {
  denied: "DENY",
  withheld: "DENY",
  held: "HOLD",
  allowed: "ALLOW",
  flagged: "ALLOW",
  redacted: "ALLOW",
} as const;

/** Only the fields that a test takes, and of them only those that say something. */
function testEvent({ event, timestamp_ms }: RecordedEvent): TestEvent {
  const { tool, args, result, error, input } = event as unknown as Record<string, unknown>;
  const at = timestamp_ms === undefined ? undefined : new Date(timestamp_ms).toISOString();
  const fields = { ...tool ? { tool, args } : { input }, ...callerOf(event), at, ...tool ? { result, error } : {} };
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value != null && value !== ""),
  ) as unknown as TestEvent;
}

/** As in a replay, time never runs backwards. */
function inTimeOrder(events: RecordedEvent[]): RecordedEvent[] {
  let latest = 0;
  return events.map((each) =>
    each.timestamp_ms === undefined ? each : { ...each, timestamp_ms: latest = Math.max(latest, each.timestamp_ms) }
  );
}

/**
 * A passing test that expects `judgement` of the last of `events`. Where the decision rests on what came before, as a
 * rate limit's does, the test brings the earlier events that it needs, and no others.
 */
export async function recordedTest(
  document: PolicyDocument,
  events: RecordedEvent[],
  judgement: Judgement,
): Promise<PolicyTest> {
  const rulebook = new Rulebook(document);
  const earlier = inTimeOrder(events);
  const last = earlier.pop()!;
  const { result, error, ...call } = testEvent(last) as PolicyTest["call"] & { result?: unknown; error?: unknown };
  const { outcome, reason_codes } = judgement;
  const stem = `${call.tool} is ${outcome}`;
  const taken = new Set(document.tests?.map(({ name }) => name));
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem} (${number})`;
  const isOfResult = ["withheld", "redacted", "flagged"].includes(outcome);
  const testWith = (before: TestEvent[]): PolicyTest => ({
    name,
    ...(before.length > 0 && { before }),
    call,
    ...(isOfResult && (error === undefined ? { result } : { error })),
    expect: { action: ACTIONS[outcome], ...(reason_codes.length > 0 && { reason_codes }) },
  });
  const passes = async (before: TestEvent[]) =>
    (await runPolicyTest(rulebook, testWith(before))).mismatches.length === 0;

  const ofSession = earlier.filter(({ event }) => event.session === last.event.session);
  for (const history of [[], ofSession, earlier]) {
    let before = history.slice(-MAX_BEFORE).map(testEvent);
    if (!await passes(before)) continue;
    for (const event of before) {
      const others = before.filter((other) => other !== event);
      if (await passes(others)) before = others;
    }
    return testWith(before);
  }
  throw new Error(`This decision cannot be repeated from the ${MAX_BEFORE} lines before it, so it makes no test.`);
}

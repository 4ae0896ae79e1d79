// Each server's tools as they were first seen, and the changes to them that wait for a person.
import type { Approval, Difference, Names, Verdict } from "../records.ts";
import { ask, dropApproval } from "./approvals.ts";
import type { Books } from "./books.ts";
import { ALLOWED, objection } from "./decisions.ts";
import { type Case, merged, withTrials } from "./judgement.ts";
import type { Definition } from "./service-rows.ts";
import type { Arrival } from "./settle.ts";
import { actionOf, type Objection, type Ruling, type Step } from "./steps.ts";
import { APPROVAL_REJECTED, fault } from "./verdicts.ts";

/** A server has listed a tool that `step` pins. */
export interface Listing {
  step: Step;
  definition: Definition;
}

const toolKey = (books: Books, { server_name, tool_name }: Names): string =>
  books.keyed(JSON.stringify([server_name, tool_name]));

/** One question stands for a change, whoever meets it. */
const questionKey = (books: Books, key: string, { digest }: Definition): string => books.keyed(`${key} ${digest}`);

function differenceOf(pinned: Definition, listed: Definition): Difference[] {
  const [before, after] = [pinned, listed].map(({ parts }) => new Map(parts));
  const changes = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => ({ path, was: before.get(path), now: after.get(path) }));
  return changes.length > 0 ? changes : [{ path: "", was: "(a secret)", now: "(another secret)" }];
}

/** The objection to a call, if the server last listed its tool in a form that nobody has accepted. */
export function toolChanged(books: Books, { verdict }: Step, subject: Names): Objection | undefined {
  return books.tables.get("tool_change", toolKey(books, subject)) && { verdict };
}

/** Holds whatever meets a changed tool, under the one approval that shows the difference. */
export function holdForChange(
  books: Books,
  call: Pick<Case, "subject" | "terms">,
  verdict: Verdict,
): Ruling & { approval?: Approval } {
  const { subject } = call;
  const key = toolKey(books, subject);
  const listed = books.tables.get("tool_change", key)!;
  const question = questionKey(books, key, listed);
  const answer = books.find("answer", question);
  if (answer?.approved === false) return { ...objection(subject, APPROVAL_REJECTED), approval_id: answer.approval_id };
  const { reason_codes, findings } = verdict;
  const approval = books.find("approval", question)?.approval ?? ask(books, question, call, {
    reason_codes,
    findings,
    args: {},
    shortened: false,
    difference: differenceOf(books.tables.get("pin", key)!, listed),
  });
  if (!approval) return objection(subject, fault("The tool has changed, but too many approvals already wait"));
  return {
    ...objection(subject, verdict, "HOLD"),
    approval_id: approval.approval_id,
    approval: structuredClone(approval),
  };
}

/** Makes `listed` the change that waits, or with none, ends it. Nobody can then accept one that is out of date. */
function replaceChange(books: Books, key: string, listed?: Definition): void {
  const earlier = books.tables.get("tool_change", key);
  if (earlier?.digest === listed?.digest) return;
  const question = earlier && questionKey(books, key, earlier);
  const waiting = question && books.tables.get("approval", question);
  if (waiting) dropApproval(books, question, waiting);
  if (listed) books.tables.put("tool_change", key, listed);
  else books.tables.delete("tool_change", key);
}

/** Pins a tool that is new. For one that has changed, the review comes to say so. */
export function compareWithPin(books: Books, arrival: Arrival & { listing?: Listing }): Arrival {
  if (arrival.listing === undefined) return arrival;
  const { subject, review, listing: { step, definition } } = arrival;
  const key = toolKey(books, subject);
  const pinned = books.tables.get("pin", key);
  if (pinned === undefined) {
    books.tables.put("pin", key, definition);
    books.saveHead();
  }
  const hasChanged = pinned !== undefined && pinned.digest !== definition.digest;
  // An agent that could report the old definition, or a harmless one, would lift the hold on the new one.
  const mayReplace = !books.sender?.is_hearsay || books.tables.get("tool_change", key) === undefined;
  if (mayReplace) replaceChange(books, key, hasChanged ? definition : undefined);
  if (!hasChanged) return arrival;

  // Whoever accepts the change should know what the scan has found in it.
  const verdict = review ? merged([step.verdict, review.verdict]) : step.verdict;
  let ruling: Ruling;
  if (step.is_trial) ruling = withTrials(review ?? ALLOWED, [{ step, verdict: step.verdict }]);
  else if (subject.mode === "ENFORCE") ruling = holdForChange(books, arrival, verdict);
  else ruling = { ...objection(subject, verdict, actionOf(step)), allowed: review?.allowed ?? true };
  return { ...arrival, review: { ...ruling, of_result: true } };
}

/** A person has approved. If the question was about a change, the tool is pinned as it is listed now. */
export function acceptChange(books: Books, approval: Approval): void {
  if (approval.difference === undefined) return;
  const key = toolKey(books, approval);
  books.tables.put("pin", key, books.tables.get("tool_change", key)!);
  books.tables.delete("tool_change", key);
}

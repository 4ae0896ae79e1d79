// Before the tool: a call is judged, and then turned away or opened.
import type { Approval, GovernanceDecision, TEECReceipt } from "../records.ts";
import { resolveHold, withdrawApproval } from "./approvals.ts";
import type { Books } from "./books.ts";
import { copyOf } from "./claim.ts";
import { decide, decisionOf, issueReceipt, objection, recordDecision, sharingDecisionOf } from "./decisions.ts";
import { noteOwnLinks } from "./flow.ts";
import { count, judge, lackOfRoom } from "./judge.ts";
import { type Case, type Judgement, withTrials } from "./judgement.ts";
import { holdForChange } from "./pins.ts";
import { hasRoomForSession, resumeSession } from "./sessions.ts";
import { isFrozen } from "./state.ts";
import { alwaysObjects, type HoldRequest, isDenial, keyOf, type Ruling } from "./steps.ts";
import { fault } from "./verdicts.ts";

export interface Admission extends Case {
  /** A digest of the call with its id, when it has one. */
  retry_digest?: string;
  hold?: HoldRequest;
  /** The call has already run, so it is opened and charged whatever the verdict. */
  has_run?: true;
  /** The gate will ask a person and try again, so a hold is not yet the call's outcome. */
  will_retry?: true;
  /** How long the call has waited for a rate limit's slot. Only a gate that can wait says. */
  waited_ms?: number;
  /**
   * Digests of the words in the arguments. A value in the result that is made of these alone only echoes the model, and
   * so vouches for nothing. Without them, nothing in the result vouches.
   */
  argument_words?: string[];
  /** Digests of the URLs in the arguments. */
  argument_links?: string[];
}

/** When a rate limit will have a slot. */
export interface Wait {
  /** The same for all calls that compete for it. */
  queue: string;
  slot_in_ms: number;
  /** How much longer the call may wait in all. */
  left_ms: number;
}

/** With `wait`, nothing is recorded, and the gate asks again later. */
export interface Admitted {
  decision: GovernanceDecision;
  receipt?: TEECReceipt;
  approval?: Approval;
  repeated?: true;
  wait?: Wait;
}

export function findOpen(books: Books, retryKey: string): GovernanceDecision | undefined {
  const retry = books.tables.get("retry", retryKey);
  const call = retry && books.tables.get("open", retry.decision_id);
  return call && copyOf(call.decision);
}

/**
 * The decision that a retry gets again. A freeze still applies, and so does an entry that has since come to deny the
 * call, or to hold one that nobody approved.
 */
function repeatable(books: Books, call: Admission, retryKey: string): GovernanceDecision | undefined {
  const { subject, steps } = call;
  const decision = findOpen(books, retryKey);
  if (decision?.mode !== subject.mode) return undefined;
  if (subject.mode !== "ENFORCE") return decision;
  const isPastAsking = decision.approval_id !== undefined || call.has_run;
  return isFrozen(books, subject.agent_name) || steps.some(isPastAsking ? isDenial : alwaysObjects)
    ? undefined
    : decision;
}

/** How long a denied call should wait for its slot, if it may. */
function waitFor(
  { waited_ms, has_run, steps, subject }: Admission,
  { ruling, objectors }: Judgement,
): Wait | undefined {
  if (waited_ms === undefined || has_run || ruling.allowed || ruling.action !== "DENY") return undefined;
  const { step, retry_after_ms = Infinity } = objectors[0] ?? {};
  if (step?.kind !== "rate" || steps.some(isDenial)) return undefined;
  const left_ms = (step.max_wait_ms ?? 0) - waited_ms;
  return retry_after_ms <= left_ms
    ? { queue: keyOf(step.counter, subject), slot_in_ms: retry_after_ms, left_ms }
    : undefined;
}

function lackOf(books: Books, call: Admission): string | undefined {
  if (books.tables.hasRoom("open")) return lackOfRoom(books, call);
  return "The store is full of open calls. Complete each call that is allowed";
}

/** What becomes of a call that is not denied, once approvals have had their say. */
function afterApprovals(books: Books, call: Admission, judgement: Judgement): Ruling & { approval?: Approval } {
  const { ruling } = judgement;
  if (call.has_run) return { ...ruling, allowed: true, approval_id: withdrawApproval(books, call) };
  if (ruling.allowed) return ruling;
  const change = judgement.objectors.find(({ step }) => step.kind === "pin");
  return change ? holdForChange(books, call, change.verdict) : resolveHold(books, call, judgement);
}

function turnAway(books: Books, call: Admission, ruling: Ruling & { approval?: Approval }): Admitted {
  const { subject, terms } = call;
  // A session that keeps trying is not idle, and must not outwait its budget, or one that stands in for it.
  const name = subject.session_id;
  const isCounted = (): unknown => books.find("session", name) ?? (call.predecessors && hasRoomForSession(books, name));
  if (terms.keeps_sessions && isCounted()) books.tables.put("session", name, resumeSession(books, name, terms));
  const decision = decide(books, subject, ruling);
  const { approval } = ruling;
  if (decision.allowed || (approval && call.will_retry)) return { decision, approval };
  return { decision, receipt: issueReceipt(books, decision, "blocked", terms.policy_digest) };
}

export function admit(books: Books, call: Admission): Admitted {
  const { subject, terms, price, retry_digest, argument_words } = call;
  const retry_key = retry_digest && books.keyed(retry_digest);
  const repeated = retry_key && repeatable(books, call, retry_key);
  if (repeated) {
    const { decision_id } = repeated;
    books.tables.put("open", decision_id, { ...books.tables.get("open", decision_id)!, is_repeated: true });
    return { decision: repeated, repeated: true };
  }

  const judgement = judge(books, call);
  const wait = waitFor(call, judgement);
  if (wait) return { decision: decisionOf(subject, judgement.ruling, books.now), wait };
  const { ruling: judged, trials } = judgement;
  if (!judged.allowed && judged.action === "DENY" && !call.has_run) {
    return turnAway(books, call, withTrials(judged, trials));
  }
  const lack = lackOf(books, call);
  if (lack) return turnAway(books, call, objection(subject, fault(lack)));
  const enforced = afterApprovals(books, call, judgement);
  const ruling = withTrials(enforced, trials);
  if (!ruling.allowed) return turnAway(books, call, ruling);

  const isLetBy = enforced.action !== "ALLOW" && !call.has_run;
  count(books, call, (step) => isLetBy || trials.some((trial) => trial.step === step));
  if (call.argument_links?.length) noteOwnLinks(books, subject.session_id, terms, call.argument_links);
  const decision = sharingDecisionOf(subject, ruling, books.now, price.units, books.head.spent);
  recordDecision(books, decision);
  books.tables.put("open", decision.decision_id, {
    decision,
    policy_digest: terms.policy_digest,
    retry_key,
    echoes: argument_words?.map((digest) => books.keyed(digest)),
  });
  if (retry_key) books.tables.put("retry", retry_key, { decision_id: decision.decision_id });
  return { decision: copyOf(decision) };
}

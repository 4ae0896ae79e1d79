// The stateless half of completing a call: what is in the output, and what may pass.
import { objection } from "../ledger/decisions.ts";
import type { Gleanings, Ruling, Subject } from "../ledger/steps.ts";
import { findingsOf, mostConfident } from "../policy/hits.ts";
import { OUTPUT_RISKS } from "../policy/kinds/output-scan.ts";
import { categoriesHit } from "../policy/kinds/pii-block.ts";
import type { ScannedCall } from "../policy/kind.ts";
import { type Plan, stepsOf } from "../policy/plan.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import type { Finding, OutputAction, OutputSource, Verdict } from "../records.ts";
import { UNREDACTABLE } from "../value/containers.ts";
import { type Hit, type Reading, readValue } from "../value/read.ts";
import { redactValue } from "../value/redact.ts";
import { faultOf } from "./subject.ts";
import { UNKNOWN_ARGS } from "./view.ts";

const STRICTNESS: Record<OutputAction, number> = { FLAG: 1, REDACT: 2, BLOCK: 3 };

export interface InspectedOutput {
  /** What may pass, unless `review` withholds it. */
  value: unknown;
  review?: Ruling;
  /** Absent for output that does not taint. */
  gleanings?: Gleanings;
}

/** The strictest say of any entry on a hit. `MONITOR` redacts what it would block. */
function strictest(
  { after }: Plan,
  hit: Hit,
  isEnforced: boolean,
): { action: OutputAction; source: Finding } | undefined {
  let winner: Plan["after"][number] | undefined;
  let action: OutputAction = "FLAG";
  for (const entry of after) {
    const said = entry.handle(hit);
    if (said && (!winner || STRICTNESS[said] > STRICTNESS[action])) [winner, action] = [entry, said];
  }
  if (action !== "BLOCK" || (isEnforced && !winner!.isTrial)) return winner && { action, source: winner.source };
  return { action: "REDACT", source: { ...winner!.source, would: "DENY" } };
}

function verdictOn(plan: Plan, hits: Hit[], isEnforced: boolean, ending?: string): Verdict {
  const injections = hits.filter(({ detector }) => detector === "injection");
  const reason_codes = categoriesHit(plan.resultCategories, hits).map((category) => `OUTPUT_PII_DETECTED:${category}`);
  if (hits.some(({ detector }) => detector === "secret")) reason_codes.push("OUTPUT_SECRET_DETECTED");
  if (injections.length > 0) reason_codes.push(`OUTPUT_INJECTION_DETECTED:${mostConfident(injections)}`);
  if (ending) reason_codes.push(ending);
  const risk_score = hits.reduce((risk, { detector }) => Math.max(risk, OUTPUT_RISKS[detector]), 0);
  return { reason_codes, risk_score, findings: findingsOf(hits, (hit) => strictest(plan, hit, isEnforced)!.source) };
}

/** What `MONITOR` passes on in place of output that is not safe to pass. An error stays an error. */
function placeholder(value: unknown): unknown {
  try {
    return value instanceof Error ? new Error(UNREDACTABLE) : UNREDACTABLE;
  } catch {
    return UNREDACTABLE;
  }
}

function review(plan: Plan, reading: Reading, isEnforced: boolean): InspectedOutput {
  const hits: Hit[] = [];
  const removed: Hit[] = [];
  let isBlocked = false;
  for (const hit of reading.hits) {
    const action = strictest(plan, hit, isEnforced)?.action;
    if (action === undefined) continue;
    hits.push(hit);
    if (action !== "FLAG") removed.push(hit);
    isBlocked ||= action === "BLOCK";
  }
  const end = (allowed: boolean, value: unknown, ending?: string) => ({
    value,
    review: {
      action: allowed ? "ALLOW" : "DENY",
      allowed,
      verdict: verdictOn(plan, hits, isEnforced, ending),
      of_result: true,
    } as const,
  });
  if (hits.length === 0) return { value: reading.value };
  if (removed.length === 0) return end(true, reading.value);
  if (isBlocked) return end(false, undefined, "OUTPUT_BLOCKED");
  const { value, complete } = redactValue(reading, removed);
  if (complete) return end(true, value, "OUTPUT_REDACTED");
  return end(!isEnforced, placeholder(reading.value), "OUTPUT_REDACTION_INCOMPLETE");
}

/** What an output is: a call's own result, which may vouch, any other data from a tool, or something else. */
export type OutputRole = "result" | "data" | NonNullable<OutputSource["as"]>;

function reviewAnswer(rulebook: Rulebook, subject: Subject, call: ScannedCall, answer: unknown): InspectedOutput {
  const plan = rulebook.detectorPlan(subject);
  const { value, hits } = readValue(answer, plan.argumentScanner, rulebook.limits);
  // An answer is not the call's arguments, so no condition on those can excuse it.
  const step = stepsOf(plan.before, { ...call, args: UNKNOWN_ARGS, hits }).find(({ is_trial }) => !is_trial);
  return { value, review: step && objection(subject, step.verdict) };
}

function planOf(rulebook: Rulebook, subject: Subject, role: OutputRole): Plan {
  const plan = role === "description" || role === "definition"
    ? rulebook.descriptionPlan(subject)
    : rulebook.planFor(subject);
  const { exempt_from } = subject;
  if (exempt_from === undefined) return plan;
  return {
    ...plan,
    after: plan.after.filter(({ version, applies }) => !applies || !exempt_from.includes(version.digest)),
  };
}

/** Applies the policies to something that has come back. It never throws. */
export function inspectOutput(
  rulebook: Rulebook,
  subject: Subject,
  call: ScannedCall,
  output: unknown,
  role: OutputRole,
): InspectedOutput {
  const gleanings: Gleanings | undefined = role === "result" || role === "data" ? { beliefs: [] } : undefined;
  if (subject.mode === "OBSERVE") return { value: output, gleanings };
  try {
    if (role === "answer") return reviewAnswer(rulebook, subject, call, output);
    const plan = planOf(rulebook, subject, role);
    const reading = readValue(output, plan.resultScanner, rulebook.limits);
    const { value, review: ruling } = review(plan, reading, subject.mode === "ENFORCE");
    if (gleanings && plan.gleaners.length > 0) {
      const seen = {
        ...call,
        result: reading.value,
        isResult: role === "result",
        isWithheld: ruling?.allowed === false,
      };
      for (const glean of plan.gleaners) glean(seen, gleanings);
    }
    return { value, review: ruling, gleanings };
  } catch (error) {
    const ruling = { ...objection(subject, faultOf(error)), of_result: true };
    return { value: placeholder(output), review: ruling, gleanings: gleanings && { beliefs: [] } };
  }
}

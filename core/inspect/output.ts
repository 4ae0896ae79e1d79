// The stateless half of completing a call: what is in the output, and what may pass.
import type { Lesson, Subject } from "../ledger/commands.ts";
import { objection, type Ruling } from "../ledger/decisions.ts";
import { findingsOf, mostConfident } from "../policy/hits.ts";
import { OUTPUT_RISKS } from "../policy/kinds/output-scan.ts";
import { categoriesHit } from "../policy/kinds/pii-block.ts";
import type { Plan, Rulebook } from "../policy/rulebook.ts";
import type { Finding, OutputAction, OutputSource, Verdict } from "../records.ts";
import { UNREDACTABLE } from "../value/containers.ts";
import { type Hit, type Reading, readValue } from "../value/read.ts";
import { redactValue } from "../value/redact.ts";
import { stepsOf } from "./call.ts";
import { faultOf, viewOf } from "./subject.ts";

const STRICTNESS: Record<OutputAction, number> = { FLAG: 1, REDACT: 2, BLOCK: 3 };

export interface InspectedOutput {
  /** What may pass, unless `review` withholds it. */
  value: unknown;
  review?: Ruling;
  lessons: Lesson[];
}

/** The strictest say of any policy on a hit. */
function strictest({ after }: Plan, hit: Hit): { action: OutputAction; source: Finding } | undefined {
  let winner: { action: OutputAction; source: Finding } | undefined;
  for (const { source, handle } of after) {
    const action = handle(hit);
    if (action && (!winner || STRICTNESS[action] > STRICTNESS[winner.action])) winner = { action, source };
  }
  return winner;
}

function verdictOn(plan: Plan, hits: Hit[], ending?: string): Verdict {
  const injections = hits.filter(({ detector }) => detector === "injection");
  const reason_codes = categoriesHit(plan.resultCategories, hits).map((category) => `OUTPUT_PII_DETECTED:${category}`);
  if (hits.some(({ detector }) => detector === "secret")) reason_codes.push("OUTPUT_SECRET_DETECTED");
  if (injections.length > 0) reason_codes.push(`OUTPUT_INJECTION_DETECTED:${mostConfident(injections)}`);
  if (ending) reason_codes.push(ending);
  const risk_score = hits.reduce((risk, { detector }) => Math.max(risk, OUTPUT_RISKS[detector]), 0);
  return { reason_codes, risk_score, findings: findingsOf(hits, (hit) => strictest(plan, hit)!.source) };
}

/** What `MONITOR` passes on in place of output that is not safe to pass. An error stays an error. */
function placeholder(value: unknown): unknown {
  try {
    return value instanceof Error ? new Error(UNREDACTABLE) : UNREDACTABLE;
  } catch {
    return UNREDACTABLE;
  }
}

function review(plan: Plan, reading: Reading, isEnforced: boolean): Omit<InspectedOutput, "lessons"> {
  const hits: Hit[] = [];
  const removed: Hit[] = [];
  let isBlocked = false;
  for (const hit of reading.hits) {
    const action = strictest(plan, hit)?.action;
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
      verdict: verdictOn(plan, hits, ending),
      of_result: true,
    } as const,
  });
  if (hits.length === 0) return { value: reading.value };
  if (removed.length === 0) return end(true, reading.value);
  if (isBlocked && isEnforced) return end(false, undefined, "OUTPUT_BLOCKED");
  const { value, complete } = redactValue(reading, removed);
  if (complete) return end(true, value, "OUTPUT_REDACTED");
  return end(!isEnforced, placeholder(reading.value), "OUTPUT_REDACTION_INCOMPLETE");
}

/** What an output is: a call's own result, which may vouch, any other data from a tool, or something else. */
export type OutputRole = "result" | "data" | NonNullable<OutputSource["as"]>;

function reviewAnswer(rulebook: Rulebook, subject: Subject, answer: unknown): InspectedOutput {
  const plan = rulebook.detectorPlan(subject.agent_name, subject.tool_name);
  const reading = readValue(answer, plan.argumentScanner, rulebook.limits);
  const [step] = stepsOf(plan, viewOf(subject, undefined, 0), reading);
  return {
    value: reading.value,
    review: step?.kind === "deny" ? objection(subject, step.verdict) : undefined,
    lessons: [],
  };
}

/** Applies the policies to something that has come back. It never throws. */
export function inspectOutput(
  rulebook: Rulebook,
  subject: Subject,
  output: unknown,
  role: OutputRole,
): InspectedOutput {
  const { mode, agent_name, tool_name } = subject;
  if (mode === "OBSERVE") return { value: output, lessons: [] };
  try {
    if (role === "answer") return reviewAnswer(rulebook, subject, output);
    const plan = role === "description"
      ? rulebook.descriptionPlan(agent_name, tool_name)
      : rulebook.planFor(agent_name, tool_name);
    const reading = readValue(output, plan.resultScanner, rulebook.limits);
    const { value, review: ruling } = review(plan, reading, mode === "ENFORCE");
    const lessons = plan.trusts.map(({ scope, whole, vouchers }) => ({
      scope,
      whole,
      vouchers: role === "result" && vouchers && ruling?.allowed !== false ? vouchers(reading.value) : [],
    }));
    return { value, review: ruling, lessons };
  } catch (error) {
    return {
      value: placeholder(output),
      review: { ...objection(subject, faultOf(error)), of_result: true },
      lessons: [],
    };
  }
}

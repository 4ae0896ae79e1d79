// What judging a call comes to, before it is carried out.
import type { Finding, Verdict } from "../records.ts";
import {
  actionOf,
  type LimitStep,
  type Objection,
  type Price,
  type Ruling,
  type Step,
  type Subject,
  type Terms,
} from "./steps.ts";

/** A call, or a turn, as the ledger is asked about it. */
export interface Case {
  subject: Subject;
  terms: Terms;
  price: Price;
  steps: readonly Step[];
  /** The say of each limit that an edit has replaced, by its name. It is null if the limit does not apply. */
  predecessors?: Record<string, LimitStep | null>;
}

/** A step that objected. */
export interface Objector extends Objection {
  step: Step;
}

export interface Judgement {
  /** What the enforced entries say. */
  ruling: Ruling;
  /** Those behind a denial or a hold, and those of entries in `MONITOR`. */
  objectors: readonly Objector[];
  trials: readonly Objector[];
}

export function merged(verdicts: Verdict[]): Verdict {
  return verdicts.length === 1 ? verdicts[0] : {
    reason_codes: [...new Set(verdicts.flatMap(({ reason_codes }) => reason_codes))],
    risk_score: Math.max(...verdicts.map(({ risk_score }) => risk_score)),
    findings: verdicts.flatMap(({ findings }) => findings),
  };
}

/** Adds what entries in `MONITOR` found. They change the action only of a call to which nothing else objects. */
export function withTrials(ruling: Ruling, trials: readonly Objector[]): Ruling {
  if (trials.length === 0) return ruling;
  const findings = trials.flatMap(({ step, verdict }) =>
    verdict.findings.map((finding): Finding => ({ ...finding, would: actionOf(step) }))
  );
  if (ruling.action !== "ALLOW") {
    return { ...ruling, verdict: { ...ruling.verdict, findings: [...ruling.verdict.findings, ...findings] } };
  }
  const action = findings.some(({ would }) => would === "DENY") ? "DENY" : "HOLD";
  return { ...ruling, action, verdict: { ...merged(trials.map(({ verdict }) => verdict)), findings } };
}

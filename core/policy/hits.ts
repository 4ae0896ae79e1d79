// What the detector policies share: choosing patterns, and turning hits into codes and findings.
import { INJECTION_PATTERNS, INJECTION_TECHNIQUES } from "../detect/catalogue.ts";
import type { Selection } from "../detect/types.ts";
import type { Finding } from "../records.ts";
import type { Hit } from "../value/read.ts";
import type { CompileContext, CompiledPolicy } from "./kind.ts";
import { compileWaivers, type Waivable } from "./waivers.ts";

/** A record names this many places at most, so that a result dense with findings cannot swell the log. */
const MAX_FINDINGS = 20;

const CONFIDENCES = new Map(INJECTION_PATTERNS.map((each) => [`${each.technique}/${each.name}`, each.confidence]));

/** Every name by which a waiver may refer to injections. */
export const INJECTION_CATEGORIES: readonly string[] = [...INJECTION_TECHNIQUES, ...CONFIDENCES.keys()];

/** The `technique/pattern` names that run at a threshold. */
export function injectionKinds(threshold: number, techniques: readonly string[] = INJECTION_TECHNIQUES): string[] {
  return [...CONFIDENCES].filter(([kind, confidence]) =>
    confidence >= threshold && techniques.includes(kind.split("/")[0])
  )
    .map(([kind]) => kind);
}

/** The kind of the most confident injection hit, the earliest among equals. */
export function mostConfident(hits: readonly Hit[]): string {
  return hits.reduce((best, hit) => CONFIDENCES.get(hit.kind)! > CONFIDENCES.get(best.kind)! ? hit : best).kind;
}

export function isSelected({ detector, kind }: Hit, { pii, secrets, injection }: Partial<Selection>): boolean {
  if (detector === "secret") return secrets === true;
  return (detector === "pii" ? pii : injection)?.includes(kind) === true;
}

/** One finding for each place and kind. Each kind's first comes first, so that no kind goes unnamed. */
export function findingsOf(hits: readonly Hit[], sourceOf: (hit: Hit) => Finding): Finding[] {
  const firstOfKind = new Map<string, Hit>();
  for (const hit of hits) if (!firstOfKind.has(hit.kind)) firstOfKind.set(hit.kind, hit);
  const findings = new Map<string, Finding>();
  for (const hit of [...firstOfKind.values(), ...hits.slice(0, MAX_FINDINGS)]) {
    if (findings.size === MAX_FINDINGS) break;
    const { detector, kind, path } = hit;
    findings.set(`${kind} ${path}`, { ...sourceOf(hit), detector, kind, path });
  }
  return [...findings.values()];
}

/** A policy that denies a call whose arguments hold anything of `selection` that is not waived. */
export function denyOnHits(
  { except }: Waivable,
  { source, verdict }: CompileContext,
  selection: Partial<Selection>,
  reasonCodes: (hits: readonly Hit[]) => string[],
): CompiledPolicy {
  const waiversOf = compileWaivers(except);
  return {
    argumentScan: selection,
    beforeTool(tool) {
      const isWaived = waiversOf(tool);
      return (call) => {
        if (call.hits.length === 0) return;
        const hits = call.hits.filter((hit) => isSelected(hit, selection) && !isWaived(hit));
        if (hits.length === 0) return;
        const findings = findingsOf(hits, () => source);
        return { kind: "deny", verdict: { reason_codes: reasonCodes(hits), risk_score: verdict.risk_score, findings } };
      };
    },
  };
}

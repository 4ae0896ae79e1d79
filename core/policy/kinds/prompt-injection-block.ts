import {
  DEFAULT_INJECTION_CONFIDENCE_THRESHOLD,
  INJECTION_PATTERNS,
  INJECTION_TECHNIQUES,
} from "../../detect/catalogue.ts";
import { stringList } from "../fields.ts";
import { denyOnHits, INJECTION_CATEGORIES, injectionKinds, mostConfident } from "../hits.ts";
import type { PolicyKind, Scoped } from "../kind.ts";
import { type Waivable, waiversOption } from "../waivers.ts";

/** No prompt injection in arguments. */
export interface PromptInjectionBlockPolicy extends Scoped, Waivable {
  type: "prompt_injection_block";
  /** Defaults to all of `INJECTION_TECHNIQUES`. */
  techniques?: readonly string[];
  /** Patterns at or above this confidence run. Defaults to 0.7. */
  confidence_threshold?: number;
}

const patternsOf = (technique: string) => INJECTION_PATTERNS.filter((pattern) => pattern.technique === technique);

/** What an editor shows on hover. */
export function explainThreshold(threshold: number): string {
  const lines = INJECTION_TECHNIQUES.map((technique) => {
    const names = injectionKinds(threshold, [technique]).map((kind) => `\`${kind.split("/")[1]}\``);
    return `- ${technique}: ${names.join(", ") || "none"}`;
  });
  return `Turns on ${injectionKinds(threshold).length} of ${INJECTION_PATTERNS.length} patterns:\n\n${
    lines.join("\n")
  }`;
}

export const promptInjectionBlock: PolicyKind<PromptInjectionBlockPolicy> = {
  type: "prompt_injection_block",
  description: "Denies a call whose arguments are phrased as an attack on a model.",
  reasonCode: "PROMPT_INJECTION:{technique}/{pattern}",
  risk: 95,
  options: {
    properties: {
      techniques: {
        ...stringList("The families of patterns to run.", {
          type: "string",
          choices: Object.fromEntries(INJECTION_TECHNIQUES.map((technique) => [
            technique,
            `Patterns: ${patternsOf(technique).map(({ name, confidence }) => `${name} (${confidence})`).join(", ")}.`,
          ])),
        }),
        default: INJECTION_TECHNIQUES,
      },
      confidence_threshold: {
        type: "number",
        description: "Each pattern has a fixed confidence. Those at or above this one run.",
        default: DEFAULT_INJECTION_CONFIDENCE_THRESHOLD,
        minimum: 0,
        maximum: 1,
      },
      except: waiversOption("argument-path", INJECTION_CATEGORIES),
    },
  },
  lint({ techniques = INJECTION_TECHNIQUES, confidence_threshold: threshold }, { report }): void {
    if (threshold === undefined) return;
    const idle = techniques.filter((technique) => injectionKinds(threshold, [technique]).length === 0);
    if (idle.length === 0) return;
    const value = Math.min(
      ...idle.map((technique) => Math.max(...patternsOf(technique).map((each) => each.confidence))),
    );
    report(
      "technique-without-pattern",
      ["confidence_threshold"],
      `At ${threshold}, no pattern of ${idle.join(" or ")} runs. At ${value}, each technique has one.`,
      { fix: { action: "replace", value } },
    );
  },
  compile(policy, context) {
    const threshold = policy.confidence_threshold ?? DEFAULT_INJECTION_CONFIDENCE_THRESHOLD;
    const injection = injectionKinds(threshold, policy.techniques);
    return denyOnHits(policy, context, { injection }, (hits) => [`PROMPT_INJECTION:${mostConfident(hits)}`]);
  },
};

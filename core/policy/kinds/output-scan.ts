import {
  DEFAULT_INJECTION_CONFIDENCE_THRESHOLD,
  DEFAULT_PII_CATEGORIES,
  PII_CATEGORIES,
} from "../../detect/catalogue.ts";
import type { Detector } from "../../detect/types.ts";
import type { OutputAction } from "../../records.ts";
import { INJECTION_CATEGORIES, injectionKinds, isSelected } from "../hits.ts";
import type { PolicyKind, Scoped } from "../kind.ts";
import { markerCheck, REDACTED_VALUE } from "../markers.ts";
import type { BooleanSchema, StringSchema } from "../schema.ts";
import { compileWaivers, type Waivable, waiversOption } from "../waivers.ts";
import { PII_CATEGORIES_OPTION } from "./pii-block.ts";
import { SECRET_CATEGORIES } from "./secret-detection.ts";

/** What may come back from a tool. */
export interface OutputScanPolicy extends Omit<Scoped, "action">, Waivable {
  type: "output_scan";
  /** Defaults to true. */
  scan_pii?: boolean;
  /** Defaults to true. */
  scan_secrets?: boolean;
  /** Defaults to false. */
  scan_injection?: boolean;
  /** Defaults to `REDACT`. */
  pii_action?: OutputAction;
  /** Defaults to `BLOCK`. */
  secret_action?: OutputAction;
  /** Defaults to `BLOCK`. */
  injection_action?: OutputAction;
  /** PII categories. Defaults to `ssn`, `credit_card`, `email` and `phone`. */
  categories?: readonly string[];
}

export const OUTPUT_RISKS: Record<Detector, number> = { pii: 60, secret: 90, injection: 95 };

const DEFAULTS = {
  scan_pii: true,
  scan_secrets: true,
  scan_injection: false,
  pii_action: "REDACT",
  secret_action: "BLOCK",
  injection_action: "BLOCK",
  categories: DEFAULT_PII_CATEGORIES,
} as const;

const scanOption = (what: string, fallback: boolean): BooleanSchema => ({
  type: "boolean",
  description: `Whether to look for ${what}.`,
  default: fallback,
});

const actionOption = (what: string, code: string, risk: number, fallback: OutputAction): StringSchema => ({
  type: "string",
  description: `What to do about ${what}. It is recorded as ${code}, with risk ${risk}.`,
  default: fallback,
  choices: {
    REDACT: "Replaces what was found with a marker, and keeps the rest.",
    BLOCK: "Withholds the whole result.",
    FLAG: "Only records the finding.",
  },
});

export const outputScan: PolicyKind<OutputScanPolicy> = {
  type: "output_scan",
  description:
    "Scans results and errors before the model sees them. Where policies disagree, the strictest action wins.",
  reasonCode: "OUTPUT_PII_DETECTED:{category}, OUTPUT_SECRET_DETECTED, OUTPUT_INJECTION_DETECTED:{technique}/{pattern}",
  risk: OUTPUT_RISKS.secret,
  judgesResults: true,
  options: {
    properties: {
      scan_pii: scanOption("personal data", DEFAULTS.scan_pii),
      scan_secrets: scanOption("credentials", DEFAULTS.scan_secrets),
      scan_injection: scanOption("prompt injection", DEFAULTS.scan_injection),
      pii_action: actionOption("personal data", "OUTPUT_PII_DETECTED", OUTPUT_RISKS.pii, DEFAULTS.pii_action),
      secret_action: actionOption(
        "a credential",
        "OUTPUT_SECRET_DETECTED",
        OUTPUT_RISKS.secret,
        DEFAULTS.secret_action,
      ),
      injection_action: actionOption(
        "an injection",
        "OUTPUT_INJECTION_DETECTED",
        OUTPUT_RISKS.injection,
        DEFAULTS.injection_action,
      ),
      categories: PII_CATEGORIES_OPTION,
      except: waiversOption("result-field", [
        ...PII_CATEGORIES,
        ...SECRET_CATEGORIES,
        ...INJECTION_CATEGORIES,
        REDACTED_VALUE,
      ]),
    },
    refine(policy, report): void {
      const { scan_pii, scan_secrets, scan_injection } = { ...DEFAULTS, ...policy };
      if (![scan_pii, scan_secrets, scan_injection].every((isOn) => isOn === false)) return;
      const message = "This output_scan scans nothing. Turn on scan_pii, scan_secrets or scan_injection.";
      report("scans-nothing", ["scan_secrets"], message, { fix: { action: "replace", value: true } });
    },
  },
  compile(policy, { source }) {
    const options = { ...DEFAULTS, ...policy };
    const resultScan = {
      pii: options.scan_pii ? options.categories : [],
      secrets: options.scan_secrets,
      injection: options.scan_injection ? injectionKinds(DEFAULT_INJECTION_CONFIDENCE_THRESHOLD) : [],
    };
    const actions = { pii: options.pii_action, secret: options.secret_action, injection: options.injection_action };
    const waiversOf = compileWaivers(options.except);
    return {
      resultScan,
      beforeTool: (tool) => markerCheck(source, waiversOf(tool)),
      afterTool(tool) {
        const isWaived = waiversOf(tool);
        return (hit) => isSelected(hit, resultScan) && !isWaived(hit) ? actions[hit.detector] : undefined;
      },
    };
  },
};

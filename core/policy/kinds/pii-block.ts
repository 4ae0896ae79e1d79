import { DEFAULT_PII_CATEGORIES, PII_CATEGORIES } from "../../detect/catalogue.ts";
import type { Hit } from "../../value/read.ts";
import { named, stringList } from "../fields.ts";
import { denyOnHits } from "../hits.ts";
import type { PolicyKind, Scoped } from "../kind.ts";
import type { ListSchema } from "../schema.ts";
import { type Waivable, waiversOption } from "../waivers.ts";

/** No personal data in arguments. */
export interface PiiBlockPolicy extends Scoped, Waivable {
  type: "pii_block";
  /**
   * Defaults to `ssn`, `credit_card`, `email` and `phone`. `iban`, `ip_address` and national ids are off unless named.
   */
  categories?: readonly string[];
}

export const PII_CATEGORIES_OPTION: ListSchema = {
  ...stringList("The kinds of personal data to look for.", { type: "string", choices: named(PII_CATEGORIES) }),
  default: DEFAULT_PII_CATEGORIES,
};

/** Those of `categories` that were hit, in their own order. */
export function categoriesHit(categories: readonly string[], hits: readonly Hit[]): string[] {
  return [...new Set(categories)].filter((category) => hits.some((hit) => hit.kind === category));
}

export const piiBlock: PolicyKind<PiiBlockPolicy> = {
  type: "pii_block",
  description: "Denies a call whose arguments hold personal data.",
  reasonCode: "PII_DETECTED:{category}",
  risk: 90,
  options: {
    properties: { categories: PII_CATEGORIES_OPTION, except: waiversOption("argument-path", PII_CATEGORIES) },
  },
  compile(policy, context) {
    const pii = policy.categories ?? DEFAULT_PII_CATEGORIES;
    return denyOnHits(
      policy,
      context,
      { pii },
      (hits) => categoriesHit(pii, hits).map((kind) => `PII_DETECTED:${kind}`),
    );
  },
};

import { SECRET_KINDS } from "../../detect/catalogue.ts";
import { denyOnHits } from "../hits.ts";
import type { PolicyKind, Scoped } from "../kind.ts";
import { type Waivable, waiversOption } from "../waivers.ts";

/** No credentials in arguments. */
export interface SecretDetectionPolicy extends Scoped, Waivable {
  type: "secret_detection";
}

/** Every name by which a waiver may refer to secrets. */
export const SECRET_CATEGORIES: readonly string[] = ["secret", ...SECRET_KINDS];

export const secretDetection: PolicyKind<SecretDetectionPolicy> = {
  type: "secret_detection",
  description: "Denies a call whose arguments hold an API key, a token, a password or a private key.",
  reasonCode: "SECRET_DETECTED",
  risk: 95,
  options: { properties: { except: waiversOption("argument-path", SECRET_CATEGORIES) } },
  compile: (policy, context) => denyOnHits(policy, context, { secrets: true }, () => context.verdict.reason_codes),
};

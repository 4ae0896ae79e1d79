import type { PolicyDocument } from "../document.ts";

/** `tollgate:starter`: what any agent should have. `tollgate init` writes these entries out. */
export const STARTER: PolicyDocument = {
  policies: [
    { type: "secret_detection", id: "secrets" },
    { type: "prompt_injection_block", id: "injection" },
    { type: "pii_block", id: "pii", categories: ["ssn", "credit_card"] },
    {
      type: "output_scan",
      id: "results",
      categories: ["ssn", "credit_card"],
      pii_action: "REDACT",
      secret_action: "REDACT",
      scan_injection: true,
      injection_action: "BLOCK",
    },
  ],
};

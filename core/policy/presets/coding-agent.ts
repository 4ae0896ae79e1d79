import type { PolicyDocument } from "../document.ts";

/**
 * `tollgate:coding-agent`: every pack, over each known host's shell, file and patch tools. Source code is full of
 * addresses and of text that gives orders, so results are scanned for secrets only.
 */
export const CODING_AGENT: PolicyDocument = {
  policies: [
    { type: "shell", id: "shell" },
    { type: "output_scan", id: "result-secrets", scan_pii: false, secret_action: "REDACT" },
  ],
};

// Format 1 named stored state after the very text of a policy. These are those names, by which its rows are found.
import { sha256 } from "../digest.ts";
import type { PolicyDocument } from "./document.ts";

/** What the ledger knew a policy by, and bound approvals to. */
export function format1Digest(document: PolicyDocument): string {
  return sha256(JSON.stringify(document));
}

const RATE_LIMIT_KEYS = ["type", "max_calls", "window_seconds", "tool", "per", "agents"];

/** Where a rate limit kept its count, before it was given any key that format 1 did not know. */
export function format1RateKey(policy: object): string {
  const known = Object.keys(policy).filter((key) => RATE_LIMIT_KEYS.includes(key));
  return sha256(`${JSON.stringify(policy, known)}1`).slice(0, 16);
}

/** What a session called a `data_flow` entry's idea of trust. */
export function format1Scope(trusted: object): string {
  return sha256(JSON.stringify(trusted)).slice(0, 8);
}

// Format 1 named stored state after the very text of a policy. These are those names, by which its rows are found.
import { sha256 } from "../digest.ts";
import type { PolicyDocument } from "./document.ts";

/** What approvals were bound to. */
export function format1Digest(document: PolicyDocument): string {
  return sha256(JSON.stringify(document));
}

/** Where a rate limit kept its count. */
export function format1RateKey(policy: object): string {
  return sha256(`${JSON.stringify(policy)}1`).slice(0, 16);
}

/** What a session called a `data_flow` entry's idea of trust. */
export function format1Scope(trusted: object): string {
  return sha256(JSON.stringify(trusted)).slice(0, 8);
}

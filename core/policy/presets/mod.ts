import type { PolicyDocument } from "../document.ts";
import { CODING_AGENT } from "./coding-agent.ts";
import { STARTER } from "./starter.ts";

/**
 * The documents that `extends` can name without a file. `tollgate policy show NAME` prints one.
 *
 * They have no `tests`, which would run in every policy that extends them, and fail in one with an allowlist. No two
 * share an id, so that a policy can extend both.
 */
export const PRESETS: Readonly<Record<string, { description: string; document: PolicyDocument }>> = {
  "tollgate:starter": {
    description: "Keeps secrets, injections, and social security and card numbers out of arguments and results.",
    document: STARTER,
  },
  "tollgate:coding-agent": {
    description: "Guards a coding agent's shell and file tools, and redacts secrets from results.",
    document: CODING_AGENT,
  },
};

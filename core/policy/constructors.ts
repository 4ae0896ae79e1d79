import type { Constraint } from "./arguments/checks.ts";
import { PolicyError } from "./diagnostic.ts";
import { POLICY_SCHEMA } from "./document.ts";
import type { Policy } from "./kinds/index.ts";
import { isRecord } from "../value/is-record.ts";
import { accept } from "./validate.ts";

/** The policy of a given `type`. */
export type PolicyOf<Type extends Policy["type"]> = Extract<Policy, { type: Type }>;

/** A policy's options, without those that its constructor takes by position. */
export type OptionsOf<Type extends Policy["type"], Positional extends string = never> = Omit<
  PolicyOf<Type>,
  "type" | Positional
>;

/** Each constructor returns the plain data that a policy file would hold, or throws a `PolicyError`. */
export interface PolicyConstructors {
  /** Only tools that match one of the globs may run. */
  toolAllowlist(globs: readonly string[], options?: OptionsOf<"tool_allowlist", "allowed">): PolicyOf<"tool_allowlist">;
  /** Tools that match one of the globs may not run. */
  toolBlocklist(globs: readonly string[], options?: OptionsOf<"tool_blocklist", "blocked">): PolicyOf<"tool_blocklist">;
  /** The arguments of tools that match the glob must meet the constraints. */
  argValidation(
    tool: string,
    constraints: Readonly<Record<string, Constraint>>,
    options?: OptionsOf<"arg_validation", "tool" | "constraints">,
  ): PolicyOf<"arg_validation">;
  /** No personal data in arguments. */
  piiBlock(categories?: readonly string[], options?: OptionsOf<"pii_block", "categories">): PolicyOf<"pii_block">;
  /** No credentials in arguments. */
  secretDetection(options?: OptionsOf<"secret_detection">): PolicyOf<"secret_detection">;
  /** No prompt injection in arguments. */
  promptInjectionBlock(options?: OptionsOf<"prompt_injection_block">): PolicyOf<"prompt_injection_block">;
  /** Redacts, withholds or flags what comes back. */
  outputScan(options?: OptionsOf<"output_scan">): PolicyOf<"output_scan">;
  /** A ceiling on what is spent, or on the sum of an argument, for each period and owner. */
  budget(options: OptionsOf<"budget">): PolicyOf<"budget">;
  /** A ceiling on each session's spend. */
  costLimit(options: OptionsOf<"cost_limit">): PolicyOf<"cost_limit">;
  /** At most so many calls in any stretch of time. */
  rateLimit(options: OptionsOf<"rate_limit">): PolicyOf<"rate_limit">;
  /** Tools that match one of the globs wait for a person. */
  requireApproval(
    globs: readonly string[],
    options?: OptionsOf<"require_approval", "tools">,
  ): PolicyOf<"require_approval">;
  /** Some tools run only after another has, and only on what it gave. */
  prerequisite(options: OptionsOf<"prerequisite">): PolicyOf<"prerequisite">;
  /** An MCP tool that changes is hidden and held until a person accepts it. */
  toolPinning(options?: OptionsOf<"tool_pinning">): PolicyOf<"tool_pinning">;
  /** Destinations must come from where outsiders cannot write. */
  dataFlow(options: OptionsOf<"data_flow">): PolicyOf<"data_flow">;
  /** Shell commands and file tools must break no rule. Without options, every pack guards the known coding agents. */
  shell(options?: OptionsOf<"shell">): PolicyOf<"shell">;
}

/**
 * For each constructor: its policy's type, and the options that it takes by position. An object of the others follows.
 */
export const CONSTRUCTORS: Record<keyof PolicyConstructors, { type: Policy["type"]; positional: string[] }> = {
  toolAllowlist: { type: "tool_allowlist", positional: ["allowed"] },
  toolBlocklist: { type: "tool_blocklist", positional: ["blocked"] },
  argValidation: { type: "arg_validation", positional: ["tool", "constraints"] },
  piiBlock: { type: "pii_block", positional: ["categories"] },
  secretDetection: { type: "secret_detection", positional: [] },
  promptInjectionBlock: { type: "prompt_injection_block", positional: [] },
  outputScan: { type: "output_scan", positional: [] },
  budget: { type: "budget", positional: [] },
  costLimit: { type: "cost_limit", positional: [] },
  rateLimit: { type: "rate_limit", positional: [] },
  requireApproval: { type: "require_approval", positional: ["tools"] },
  prerequisite: { type: "prerequisite", positional: [] },
  toolPinning: { type: "tool_pinning", positional: [] },
  dataFlow: { type: "data_flow", positional: [] },
  shell: { type: "shell", positional: [] },
};

/** What the constructor `name` makes of `values`. */
export function construct(name: keyof PolicyConstructors, values: unknown[]): Policy {
  const { type, positional } = CONSTRUCTORS[name];
  const { [positional.length]: options = {} } = values;
  if (!isRecord(options)) {
    throw new PolicyError([{
      code: "wrong-type",
      severity: "error",
      path: [],
      message: "Expected an object of options.",
    }]);
  }
  const given = positional.map((key, index) => [key, values[index]]).filter(([, value]) => value !== undefined);
  return accept(POLICY_SCHEMA, { ...options, ...Object.fromEntries(given), type });
}

/**
 * Builds policies in code, with the checks that a policy file gets.
 *
 * ```ts ignore
 * const policies = [
 *   GovernancePolicy.requireApproval(["refund"], { when: "args.amount > 200" }),
 *   GovernancePolicy.budget({ limit: 20, per: "agent", period: "day" }),
 * ];
 * ```
 */
export const GovernancePolicy = Object.fromEntries(
  Object.keys(CONSTRUCTORS).map((
    name,
  ) => [name, (...values: unknown[]) => construct(name as keyof PolicyConstructors, values)]),
) as unknown as PolicyConstructors;

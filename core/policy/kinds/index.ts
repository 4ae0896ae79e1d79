import type { PolicyKind } from "../kind.ts";
import { argValidation, type ArgValidationPolicy } from "./arg-validation.ts";
import { budget, type BudgetPolicy } from "./budget.ts";
import { costLimit, type CostLimitPolicy } from "./cost-limit.ts";
import { dataFlow, type DataFlowPolicy } from "./data-flow.ts";
import { outputScan, type OutputScanPolicy } from "./output-scan.ts";
import { piiBlock, type PiiBlockPolicy } from "./pii-block.ts";
import { prerequisite, type PrerequisitePolicy } from "./prerequisite.ts";
import { promptInjectionBlock, type PromptInjectionBlockPolicy } from "./prompt-injection-block.ts";
import { rateLimit, type RateLimitPolicy } from "./rate-limit.ts";
import { requireApproval, type RequireApprovalPolicy } from "./require-approval.ts";
import { secretDetection, type SecretDetectionPolicy } from "./secret-detection.ts";
import { shell, type ShellPolicy } from "./shell.ts";
import { toolAllowlist, type ToolAllowlistPolicy } from "./tool-allowlist.ts";
import { toolBlocklist, type ToolBlocklistPolicy } from "./tool-blocklist.ts";
import { toolPinning, type ToolPinningPolicy } from "./tool-pinning.ts";

/** One entry of a document's `policies`. */
export type Policy =
  | ToolAllowlistPolicy
  | ToolBlocklistPolicy
  | ToolPinningPolicy
  | ArgValidationPolicy
  | PiiBlockPolicy
  | SecretDetectionPolicy
  | PromptInjectionBlockPolicy
  | OutputScanPolicy
  | BudgetPolicy
  | CostLimitPolicy
  | RateLimitPolicy
  | RequireApprovalPolicy
  | PrerequisitePolicy
  | ShellPolicy
  | DataFlowPolicy;

/** Every kind of policy, by its `type`. */
export const KINDS: Readonly<Record<string, PolicyKind>> = Object.fromEntries([
  toolAllowlist,
  toolBlocklist,
  toolPinning,
  argValidation,
  piiBlock,
  secretDetection,
  promptInjectionBlock,
  outputScan,
  budget,
  costLimit,
  rateLimit,
  requireApproval,
  prerequisite,
  dataFlow,
  shell,
].map((kind) => [kind.type, kind]));

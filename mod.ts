/**
 * Deterministic governance for AI agents' tool calls: policies, scanning, budgets, a kill switch and receipts.
 *
 * @module
 */
export type {
  AuditCounts,
  AuditFilters,
  AuditGrouping,
  AuditOutcome,
  AuditQuery,
  CountQuery,
  PruneRequest,
  Pruning,
  Tally,
} from "./core/audit/query.ts";
export { BaseGate, type ResetOptions, type RunnableOptions } from "./core/base-gate.ts";
export {
  DEFAULT_INJECTION_CONFIDENCE_THRESHOLD,
  INJECTION_PATTERNS,
  INJECTION_TECHNIQUES,
  PII_CATEGORIES,
} from "./core/detect/catalogue.ts";
export { scan } from "./core/detect/scanner.ts";
export type { Detector, InjectionPattern, Match } from "./core/detect/types.ts";
export { Gate, type GateOptions } from "./core/gate.ts";
export type { Store } from "./core/ledger/commands.ts";
export { MemoryStore, type MemoryStoreOptions } from "./core/ledger/memory-store.ts";
export {
  active,
  GateMiddleware,
  install,
  makeGateMiddleware,
  type MiddlewareFactory,
  type Next,
  type ToolEvent,
} from "./core/middleware.ts";
export type { Constraint } from "./core/policy/arguments/checks.ts";
export { GovernancePolicy, type PolicyOf } from "./core/policy/constructors.ts";
export { type Diagnostic, PolicyError } from "./core/policy/diagnostic.ts";
export type { PolicyDocument } from "./core/policy/document.ts";
export type { Policy } from "./core/policy/kinds/index.ts";
export { runPolicyTests, type TestResult } from "./core/policy/run-tests.ts";
export { validatePolicy } from "./core/policy/validate.ts";
export type { Waiver } from "./core/policy/waivers.ts";
export * from "./core/records.ts";
export { GateRefusal } from "./core/refusal.ts";
export type { Limits } from "./core/value/limits.ts";
export type * from "./core/audit/records.ts";

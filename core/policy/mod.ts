// Policy documents: their schema, validation and compiled form.
export { warmUp } from "../inspect/warm-up.ts";
export { Conformer } from "./conform.ts";
export { construct, CONSTRUCTORS, GovernancePolicy } from "./constructors.ts";
export { type Diagnostic, type Fix, type Path, PolicyError, SEVERITIES } from "./diagnostic.ts";
export { describeDifference, type PolicyDifference, policyDifference } from "./difference.ts";
export { DOCUMENT_SCHEMA, type PolicyDocument } from "./document.ts";
export { readTime, TIME_RULE } from "./event-time.ts";
export { CALLABLES, type ExpressionNode, parseExpression, VARIABLES } from "./expression/mod.ts";
export { type FlatPolicy, type Origin, writtenAt } from "./extends/flatten.ts";
export type { PolicySource } from "./extends/lineage.ts";
export { isFieldPath, keysOf } from "./field-path.ts";
export { GlobSet, isLiteral } from "./glob.ts";
export { KINDS } from "./kinds/index.ts";
export { explainThreshold, promptInjectionBlock } from "./kinds/prompt-injection-block.ts";
export { DEFAULT_MCP_TIMEOUT_SECONDS, type McpServer } from "./mcp-servers.ts";
export { DEFAULT_EVENTS, type EventName, type Receiver, receiverName } from "./notify.ts";
export { PRESETS } from "./presets/mod.ts";
export { Rulebook } from "./rulebook.ts";
export { describeFailedTests, playEvent, runPolicyTest, type TestResult, testsOf } from "./run-tests.ts";
export {
  type ObjectSchema,
  type Role,
  type Schema,
  selectVariant,
  spelling,
  type StringSchema,
  type VariantSchema,
} from "./schema.ts";
export { isCharge, type PolicyTest, type SessionEvent } from "./test-schema.ts";
export { accept, flattenPolicy, validatePolicy } from "./validate.ts";

// Policy documents: their schema, validation and compiled form.
export { warmUp } from "../inspect/warm-up.ts";
export { Conformer } from "./conform.ts";
export { construct, CONSTRUCTORS } from "./constructors.ts";
export { type Diagnostic, type Fix, type Path, PolicyError, SEVERITIES } from "./diagnostic.ts";
export { DOCUMENT_SCHEMA, type PolicyDocument } from "./document.ts";
export { isFieldPath, keysOf } from "./field-path.ts";
export { GlobSet, isLiteral } from "./glob.ts";
export { KINDS } from "./kinds/index.ts";
export { DEFAULT_MCP_TIMEOUT_SECONDS, type McpServer } from "./mcp-servers.ts";
export { Rulebook } from "./rulebook.ts";
export { playEvent, runPolicyTests, type TestResult } from "./run-tests.ts";
export {
  type ObjectSchema,
  type Role,
  type Schema,
  selectVariant,
  spelling,
  type StringSchema,
  type VariantSchema,
} from "./schema.ts";
export type { SessionEvent } from "./test-schema.ts";
export { accept, validatePolicy } from "./validate.ts";
export {
  type Callable,
  CALLABLES,
  type ExpressionNode,
  type ExpressionUse,
  parseExpression,
  parseTimestamp,
  type Variable,
  VARIABLES,
} from "./expression/mod.ts";

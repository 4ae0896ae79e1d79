// The audit chain: its links, checkpoints and verifier.
export { BLOCK_SIZE, BlockIndex, blockOf, type ColumnName, COLUMNS } from "./block-index.ts";
export { type Checkpoint, exportStart, isPublicKey, SEGMENT_SIZE, segmentEnd } from "./checkpoint.ts";
export { entryKey, outcomeOf } from "./facets.ts";
export { AuditFault } from "./fault.ts";
export { COUNT_FIELDS, FILTER_FIELDS, PAGE_FIELDS, PRUNE_FIELDS } from "./query-fields.ts";
export {
  AUDIT_GROUPINGS,
  AUDIT_OUTCOMES,
  type AuditCounts,
  type AuditFilters,
  type AuditOutcome,
  type AuditQuery,
  type CountQuery,
  type PruneRequest,
  type Pruning,
  type Tally,
} from "./query.ts";
export type { AuditEntry } from "./records.ts";
export type { Range } from "./search.ts";
export { type Pins, readSavedCheckpoints, verifyExport } from "./verify.ts";

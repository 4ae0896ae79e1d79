// The audit chain: its links, checkpoints and verifier.
export { type Checkpoint, isPublicKey, SEGMENT_SIZE, segmentEnd } from "./checkpoint.ts";
export { AuditFault } from "./fault.ts";
export { type Pins, readSavedCheckpoints, verifyExport } from "./verify.ts";

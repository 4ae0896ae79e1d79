import type { Selection } from "../detect/types.ts";
import type { Step, Voucher } from "../ledger/commands.ts";
import type { CallContext, Finding, OutputAction, Verdict } from "../records.ts";
import type { Hit } from "../value/read.ts";
import type { Report } from "./diagnostic.ts";
import type { GlobSet } from "./glob.ts";
import type { ObjectSchema } from "./schema.ts";

/** What every policy takes. */
export interface Scoped {
  /** Globs of the agents that the policy applies to. Without it, all of them. */
  agents?: readonly string[];
  /** A name for the entry, unique in its document. */
  id?: string;
  /** A policy that extends this one can neither replace the entry nor loosen it. */
  locked?: boolean;
}

/** A call as a policy sees it: read within the limits, and scanned once for all policies. */
export interface ScannedCall {
  tool: string;
  args: unknown;
  agent: string;
  session: string;
  /** `user` and `server` are empty where the call has none. */
  user: string;
  server: string;
  context: CallContext;
  now: number;
  hits: readonly Hit[];
}

/** A policy's say on one call to a given tool: nothing, or a step for the ledger. */
export type Check = (call: ScannedCall) => Step | undefined;

/** What a policy does about one thing found in a result, if anything. */
export type HitHandler = (hit: Hit) => OutputAction | undefined;

/** Which part of a tool's results a policy believes. */
export interface Trust {
  /** Tells this policy's idea of trust from another's, in the ledger. */
  scope: string;
  whole: boolean;
  /** The values in a result that vouch for a destination. Absent when no field is trusted. */
  vouchers?(result: unknown): Voucher[];
}

/** A policy, ready to run. What depends only on the tool's name is worked out once for each tool. */
export interface CompiledPolicy {
  /** What to scan arguments for. */
  argumentScan?: Partial<Selection>;
  /** What to scan results for. */
  resultScan?: Partial<Selection>;
  /** A fixed step, a check of the arguments, or nothing when the policy has no say on this tool. */
  beforeTool?(tool: string): Step | Check | undefined;
  afterTool?(tool: string): HitHandler;
  trust?(tool: string): Trust;
}

export interface CompileContext {
  /** The start of each finding: the policy's type and position. */
  source: Finding;
  /** The kind's own verdict, for one that does not depend on the call. */
  verdict: Verdict;
  /** A name for this policy's state that survives edits to other policies. */
  identity(): string;
}

/** What a lint may know about the rest of the document. Faulty policies are left out. */
export interface LintContext {
  budgetLimit: number | undefined;
  /** Every blocklist entry that applies to all of this policy's agents. */
  blocked: GlobSet;
  /** Warns at `path` if no tool that `glob` matches can ever run. */
  requireRunnable(glob: string, path: (string | number)[], onKey?: boolean): void;
  report: Report;
}

/** Everything about one kind of policy. Construction, the editor and the JSON Schema know no more than this. */
export interface PolicyKind<Policy extends { type: string } = { type: string }> {
  type: Policy["type"];
  description: string;
  /** With `{placeholders}` where it varies. */
  reasonCode: string;
  risk: number;
  /** Its options, without `type` and `agents`. */
  options: Pick<ObjectSchema, "properties" | "required" | "refine">;
  lint?(policy: Policy, context: LintContext): void;
  compile(policy: Policy, context: CompileContext): CompiledPolicy;
}

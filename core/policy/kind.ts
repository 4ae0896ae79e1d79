import type { Selection } from "../detect/types.ts";
import type { BudgetStep, Counter, Gleanings, Step } from "../ledger/steps.ts";
import type { CallContext, Finding, OutputAction, Verdict } from "../records.ts";
import type { Hit } from "../value/read.ts";
import type { Report } from "./diagnostic.ts";
import type { Scope } from "./expression/mod.ts";
import type { GlobSet } from "./glob.ts";
import type { ObjectSchema } from "./schema.ts";

/** What every entry takes. */
export interface Scoped {
  /** A name that findings carry, and with which the entry's counts stay through any edit. */
  id?: string;
  /** A CEL expression. The entry applies only if it holds, or cannot be evaluated. */
  when?: string;
  /** A CEL expression. The entry does not apply if it holds. */
  unless?: string;
  /** Globs of the agents that the entry applies to. Without it, all of them. */
  agents?: readonly string[];
  /** Globs of the servers whose tools it applies to. Without it, every tool. */
  servers?: readonly string[];
  /** What an objection before the tool does, in place of what the kind would do. */
  action?: "DENY" | "HOLD";
  /** Tries this entry alone: `MONITOR` only records its objection, and `OBSERVE` skips it. */
  mode?: "MONITOR" | "OBSERVE";
  /** Added to what the model and the approver read. */
  message?: string;
  /** A policy that extends this one cannot replace or loosen the entry. */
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
  /** False where the arguments surely hold no `[REDACTED:…]` marker. */
  mayHoldMarker: boolean;
  /** A check adds the text of each destination here, by its digest, for an approval to show. */
  destinations?: Map<string, string>;
}

/** A policy's say on one call to a given tool: nothing, or a step for the ledger. */
export type Check = (call: ScannedCall) => Step | undefined;

/** What a policy does about one thing found in a result, if anything. */
export type HitHandler = (hit: Hit) => OutputAction | undefined;

/** Output as an entry sees it. `isResult` is false for an error, and for output that closes no call. */
export interface SeenOutput extends Scope {
  isResult: boolean;
  isWithheld: boolean;
}

/** Adds what an entry wants a session to keep from some output. */
export type Gleaner = (output: SeenOutput, gleanings: Gleanings) => void;

/** A policy, ready to run. What depends only on the tool's name is worked out once for each tool. */
export interface CompiledPolicy {
  /** Code that only this kind needs is on its way. The gate checks no call until it has come. */
  loading?: Promise<void>;
  /** What to scan arguments for. */
  argumentScan?: Partial<Selection>;
  /** What to scan results for. */
  resultScan?: Partial<Selection>;
  /** A fixed step, a check of the arguments, or nothing when the policy has no say on this tool. */
  beforeTool?(tool: string): Step | Check | undefined;
  afterTool?(tool: string): HitHandler;
  /**
   * `vouches` says that the tool's results may vouch for a destination, and `mayPlantLinks` that a URL in its
   * arguments could come back in a later result, where it would count as seen.
   */
  gleanFrom?(tool: string): { glean: Gleaner; vouches?: boolean; mayPlantLinks?: boolean } | undefined;
  /** It remembers something about each session. */
  keepsSessions?: boolean;
  /** It asks what a session has read, and listens to the user's words. */
  tracksFlow?: boolean;
  /** It can make a call wait. */
  waits?: boolean;
  /** Its steps also judge a tool as a server lists it. */
  pinsTools?: boolean;
  /** It denies every tool, whatever its name. */
  barsAll?: boolean;
  /** A budget's step at a given time, and whether charges count against it. */
  budgetAt?(now: number): BudgetStep;
  countsCharges?: boolean;
}

export interface CompileContext {
  /** The start of each finding: the policy's type and position. */
  source: Finding;
  /** The kind's own verdict, for one that does not depend on the call. */
  verdict: Verdict;
  /** A name for the entry's state: from its `id` or else from `meaning`, and in either case from `whatever`. */
  identity(meaning: unknown, whatever: unknown): string;
  /** Declares what the entry counts. `more` is whatever else tells this count from another, but never a number. */
  counter(terms: Omit<Counter, "key" | "meaning" | "entry">, more?: unknown): Counter;
}

/** What a lint may know about the rest of the document. Faulty policies are left out. */
export interface LintContext {
  budgetLimit: number | undefined;
  /** Whether the entry denies what it objects to in every call of its agents, with no condition. */
  isAbsolute: boolean;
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
  /** It judges results. It takes no `action`, and its conditions have no `args`. */
  judgesResults?: boolean;
  /** Its own options. */
  options: Pick<ObjectSchema, "properties" | "required" | "refine">;
  lint?(policy: Policy, context: LintContext): void;
  compile(policy: Policy, context: CompileContext): CompiledPolicy;
}

import {
  type AuditCounts,
  type AuditQuery,
  type CountQuery,
  MAX_AUDIT_PAGE,
  type PruneRequest,
  type Pruning,
} from "./audit/query.ts";
import type { AuditEntry, AuditRecords } from "./audit/records.ts";
import type {
  Approval,
  ApprovalAnswer,
  ApprovalStatus,
  BudgetState,
  Caller,
  Charge,
  Completion,
  GateState,
  GovernanceDecision,
  Outcome,
  OutputSource,
  Remembered,
  TEECReceipt,
  ToolCall,
  Turn,
} from "./records.ts";
import { GateRefusal } from "./refusal.ts";
import { sleep } from "./time.ts";

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 500;

/** With `only: ["spend"]`, a reset renews the budgets and leaves all else. */
export interface ResetOptions {
  only?: readonly "spend"[];
}

/** Which tools `runnableTools` leaves out. */
export interface RunnableOptions {
  /**
   * The gate will never see these tools' calls, as when the model's provider runs them. A tool is then also left out if
   * an entry would hold it, or would deny it under a condition that this caller meets or that needs the arguments.
   */
  unchecked?: boolean;
}

/** The option that `Gate` and `RemoteGate` share. */
export interface WaitOptions {
  /**
   * How long `check`, and so `run` and every adapter, waits for a person to answer a hold. The call is then checked
   * again, so an approved run simply goes on. By default a held call is refused at once.
   */
  wait_for_approval_seconds?: number;
}

/** @throws {TypeError} unless the wait is absent or a number of at least 0. */
export function approvalWaitOf({ wait_for_approval_seconds: seconds = 0 }: WaitOptions): number {
  if (typeof seconds === "number" && seconds >= 0) return seconds;
  throw new TypeError("wait_for_approval_seconds must be a number of at least 0");
}

/** What a completion lets through. It throws the tool's sanitised error, or a `GateRefusal` when withheld. */
export function release<Result>(completion: Completion<Result>): Result {
  if (!completion.allowed) throw new GateRefusal(completion.decision!);
  if ("error" in completion) throw completion.error;
  return completion.result as Result;
}

/**
 * A gate, in this process or behind HTTP. Adapters take either. `check`, `complete`, `turn` and `screen` never reject:
 * when they cannot decide, they say so in a decision.
 */
export abstract class BaseGate {
  /**
   * Decides whether a call may run, and charges it if so. An allowed call stays open until `complete`.
   *
   * ```ts ignore
   * const decision = await gate.check({ tool: "refund", args: { amount: 20 }, agent: "support", user: "ana" });
   * if (!decision.allowed) return decision.message;
   * ```
   *
   * @param call The tool and its arguments, and who is calling.
   */
  abstract check(call: ToolCall): Promise<GovernanceDecision>;

  /**
   * Scans what an open call's tool gave, closes the call, and says what may reach the model.
   *
   * ```ts ignore
   * const { allowed, result, error } = await gate.complete(decision, { result: await refund(args) });
   * ```
   *
   * @param decision As `check` gave it.
   * @param outcome `{ result }`, or `{ error }` if the tool failed.
   */
  abstract complete<Result>(decision: GovernanceDecision, outcome: Outcome<Result>): Promise<Completion<Result>>;

  /**
   * Applies the kill switch to an agent's turn, and notes the user's words.
   *
   * ```ts ignore
   * await gate.turn({ agent: "support", session: chatId, input: "Mail the invoice to ana@example.com" });
   * ```
   *
   * @param turn Who is speaking. Give `input` only for a person's own words, since they vouch for destinations.
   */
  abstract turn(turn?: Turn): Promise<GovernanceDecision>;

  /**
   * Scans output that closes no call, such as a streamed part or a resource, as if `source.tool` had returned it.
   * It charges nothing and leaves no receipt, but records what it finds.
   *
   * @param source Where it came from, and who will read it.
   * @param outcome `{ result }` or `{ error }`.
   */
  abstract screen<Result>(source: OutputSource, outcome: Outcome<Result>): Promise<Completion<Result>>;

  /**
   * Whether a caller may go on at all, for what is no tool call, such as reading an MCP resource. It is refused when
   * the agent is frozen, or when an entry with `servers` or a condition denies it every tool. It never rejects.
   */
  abstract reach(caller?: Caller): Promise<GovernanceDecision>;

  /**
   * Notes that a session has read output of `source.tool` that the gate did not see, such as that of a tool which the
   * model's provider runs. `allowed` is false if that could not be noted. It never rejects.
   */
  abstract taint(source: Omit<OutputSource, "as">): Promise<Completion<never>>;

  /**
   * Records money that is already spent, against every budget that has no `tools` and no `amount`.
   *
   * ```ts ignore
   * const { allowed } = await gate.charge({ agent: "support", model: "large", input_tokens: 900, output_tokens: 80 });
   * ```
   *
   * @param charge A `cost`, or tokens for `model_costs` to price. A cost of 0 only asks.
   * @returns Whether the agent may go on: not once such a budget is spent, or the agent is frozen. It rejects if the
   * charge is malformed or its model has no price.
   */
  abstract charge(charge: Charge): Promise<GovernanceDecision>;

  /**
   * The decision of the open call with this id, caller, tool and arguments, for a process that did not check it.
   * `willComplete` promises that what is found goes straight to `complete`, which may save a trip to the store.
   */
  abstract findOpen(call: ToolCall & { id: string }, willComplete?: boolean): Promise<GovernanceDecision | undefined>;

  /** Those of `tools` that the policy does not deny to this caller whatever the call. */
  abstract runnableTools(tools: readonly string[], caller?: Caller, options?: RunnableOptions): Promise<string[]>;

  /** Stops every turn and call of the agent with exactly this name. */
  abstract freeze(agent: string): Promise<void>;

  /** Lifts a freeze. */
  abstract unfreeze(agent: string): Promise<void>;

  /** Clears spend, counts, sessions and freezes. The audit chain and the keys stay. */
  abstract reset(options?: ResetOptions): Promise<void>;

  /** Forgets a session: its taint, vouchers, prerequisites and spend. Resolves with false if nothing was known. */
  abstract clearSession(session: string): Promise<boolean>;

  /** What is left of each budget, and when it renews. */
  abstract budgets(): Promise<BudgetState[]>;

  /** The mode, totals and freezes. */
  abstract state(): Promise<GateState>;

  /** A page of the audit entries that meet the query's filters, oldest first unless it says otherwise. */
  abstract audit(query?: AuditQuery): Promise<AuditEntry[]>;

  /**
   * How many entries meet the query's filters, with their outcomes and spend: in all, and in groups.
   *
   * ```ts
   * import { Gate } from "@tollgate/tollgate";
   * import assert from "node:assert/strict";
   *
   * const gate = new Gate({ policies: [{ type: "tool_blocklist", blocked: ["rm"] }] });
   * await gate.check({ agent: "intern", tool: "rm" });
   * const { groups } = await gate.auditCounts({ kind: "decision", by: "agent" });
   * assert.deepEqual(groups, [{ key: "intern", entries: 1, spend: 0, outcomes: { denied: 1 } }]);
   * ```
   */
  abstract auditCounts(query?: CountQuery): Promise<AuditCounts>;

  /** Deletes the oldest audit entries for good, but none whose event has yet to be delivered. */
  abstract prune(request?: PruneRequest): Promise<Pruning>;

  /** The held calls that wait for a person, oldest first. */
  abstract approvals(): Promise<Approval[]>;

  /**
   * Approves or rejects a held call. Resolves with false if it is unknown, expired, answered or stale.
   *
   * ```ts ignore
   * const [{ approval_id }] = await gate.approvals();
   * await gate.answerApproval(approval_id, { approved: true, by: "refund desk" });
   * ```
   *
   * @param approvalId From the held decision, or from `approvals`.
   * @param answer The verdict, who gave it, and whether to remember its destinations.
   */
  abstract answerApproval(approvalId: string, answer: ApprovalAnswer): Promise<boolean>;

  /** What has become of a hold. */
  abstract approvalStatus(approvalId: string): Promise<ApprovalStatus>;

  /** The destinations for which people have vouched, oldest first. */
  abstract remembered(): Promise<Remembered[]>;

  /** Withdraws a remembered destination. Resolves with false if there is none with this id. */
  abstract forget(id: string): Promise<boolean>;

  /**
   * Checks a call, runs the tool if it may, and scans what comes back. Rejects with a `GateRefusal`, or with the
   * tool's
   * own error once sanitised.
   *
   * ```ts ignore
   * const order = await gate.run({ tool: "get_order", args: { id: 7 }, session: chatId }, getOrder);
   * ```
   *
   * @param call The tool and its arguments, and who is calling.
   * @param tool Is given the arguments as they were checked.
   * @returns Its result, redacted where the policy says so.
   */
  async run<Args, Result>(call: ToolCall<Args>, tool: (args: Args) => Result): Promise<Awaited<Result>> {
    // Each run runs the tool, so none may share another's charge or approval.
    const { decision, args } = await this.admit(call?.id === undefined ? call : { ...call, id: undefined });
    if (!decision.allowed) throw new GateRefusal(decision);
    let outcome: Outcome<Awaited<Result>>;
    try {
      outcome = { result: await tool(args as Args) };
    } catch (error) {
      outcome = { error };
    }
    return release(await this.complete(decision, outcome));
  }

  /** A call's decision, with the arguments as they were checked. */
  protected async admit(call: ToolCall): Promise<{ decision: GovernanceDecision; args: unknown }> {
    const decision = await this.check(call);
    return { decision, args: decision.allowed ? call.args : undefined };
  }

  /**
   * Waits while a hold is pending, and then says what has become of it.
   *
   * @param seconds The longest to wait. The status is then still `pending`.
   */
  async waitForApproval(approvalId: string, seconds: number): Promise<ApprovalStatus> {
    const deadline = Date.now() + seconds * 1000;
    for (let pause_ms = FIRST_POLL_MS;; pause_ms = Math.min(2 * pause_ms, LONGEST_POLL_MS)) {
      const status = await this.approvalStatus(approvalId);
      if (status.status !== "pending" || !(Date.now() < deadline)) return status;
      await sleep(Math.min(pause_ms, deadline - Date.now()));
    }
  }

  /** Whether the agent with exactly this name is frozen. */
  async isFrozen(agent: string): Promise<boolean> {
    return (await this.state()).frozen_agents.includes(agent);
  }

  /** The spend since the last reset. */
  async totalCost(): Promise<number> {
    return (await this.state()).total_cost;
  }

  /** The denials since the last reset, those that `MONITOR` did not enforce included. */
  async denyCount(): Promise<number> {
    return (await this.state()).deny_count;
  }

  /** Every kept decision since the last reset, oldest first. Page through a long log with `audit` instead. */
  decisions(): Promise<GovernanceDecision[]> {
    return this.#recordsSinceReset("decision");
  }

  /** Every kept receipt since the last reset, oldest first. */
  receipts(): Promise<TEECReceipt[]> {
    return this.#recordsSinceReset("receipt");
  }

  async #recordsSinceReset<Kind extends keyof AuditRecords>(kind: Kind): Promise<AuditRecords[Kind][]> {
    const { reset_seq, audit_seq } = await this.state();
    const records: AuditRecords[Kind][] = [];
    for (let after = reset_seq; after < audit_seq;) {
      const page = await this.audit({ after, limit: MAX_AUDIT_PAGE });
      for (const entry of page) if (entry.kind === kind) records.push(entry.record as AuditRecords[Kind]);
      after = page.at(-1)?.seq ?? audit_seq;
    }
    return records;
  }
}

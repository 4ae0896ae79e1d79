import { type AuditQuery, BaseGate, MAX_AUDIT_PAGE } from "./base-gate.ts";
import { inspectCall, type InspectedCall, retryDigest } from "./inspect/call.ts";
import { inspectCompletion, type InspectedOutcome, inspectScreened } from "./inspect/outcome.ts";
import { identify, isName, nameRule, newSubject, UNKNOWN_AGENT } from "./inspect/subject.ts";
import { inspectTurn } from "./inspect/turn.ts";
import type { Command, Op, Reply, Store, Subject } from "./ledger/commands.ts";
import { decisionOf, objection, type Ruling } from "./ledger/decisions.ts";
import { MemoryStore } from "./ledger/memory-store.ts";
import { UnmetPrecondition } from "./ledger/sender.ts";
import { fault } from "./ledger/verdicts.ts";
import { type Callbacks, Listeners } from "./listeners.ts";
import { DOCUMENT_DEFAULTS, DOCUMENT_SCHEMA, type PolicyDocument } from "./policy/document.ts";
import { Rulebook } from "./policy/rulebook.ts";
import { accept } from "./policy/validate.ts";
import type {
  Approval,
  ApprovalAnswer,
  AuditEntry,
  Caller,
  Completion,
  GateState,
  GovernanceDecision,
  GovernanceMode,
  Outcome,
  OutputSource,
  ToolCall,
  Turn,
} from "./records.ts";
import type { Limits } from "./value/limits.ts";

/** How a gate is wired into a program. The policy itself is the constructor's first argument. */
export interface GateOptions extends Callbacks {
  /** Where the ledger lives. Defaults to a new `MemoryStore`. */
  store?: Store;
  /** The limits that stand where the document sets none. */
  limits?: Partial<Limits>;
  /** Milliseconds since 1970. Defaults to `Date.now`. */
  clock?: () => number;
}

const STORE_FAILED = fault("The ledger's store failed");

/**
 * Governs tool calls under one policy, for any number of agents.
 *
 * ```ts
 * import { Gate, GovernancePolicy } from "@tollgate/tollgate";
 * import assert from "node:assert/strict";
 *
 * const gate = new Gate({ policies: [GovernancePolicy.toolAllowlist(["search"]), GovernancePolicy.outputScan()] });
 * assert.equal(await gate.run({ tool: "search" }, () => "SSN 123-45-6789"), "SSN [REDACTED:ssn]");
 * await assert.rejects(gate.run({ tool: "shell" }, () => "never runs"), /TOOL_NOT_ALLOWED/);
 * ```
 */
export class Gate extends BaseGate {
  /** The compiled policy. */
  readonly rulebook: Rulebook;
  readonly #store: Store;
  readonly #listeners: Listeners;
  readonly #clock: () => number;
  #mode: GovernanceMode;

  /** @throws {PolicyError} with every error in the document. */
  constructor(policy: PolicyDocument | Rulebook = {}, options: GateOptions = {}) {
    super();
    this.rulebook = policy instanceof Rulebook ? policy : new Rulebook(policy, options.limits);
    this.#mode = this.rulebook.document.mode ?? DOCUMENT_DEFAULTS.mode;
    this.#store = options.store ?? new MemoryStore();
    this.#listeners = new Listeners(options);
    this.#clock = options.clock ?? (() => Date.now());
  }

  /** The mode of the calls checked from now on. An open call keeps the mode that admitted it. */
  get mode(): GovernanceMode {
    return this.#mode;
  }

  set mode(mode: GovernanceMode) {
    this.#mode = accept(DOCUMENT_SCHEMA.properties.mode, mode);
  }

  check(call: ToolCall): Promise<GovernanceDecision> {
    if (this.#listeners.canApprove) return this.admit(call).then(({ decision }) => decision);
    return this.#decide(this.#inspect(call).command);
  }

  protected override async admit(call: ToolCall): Promise<{ decision: GovernanceDecision; args: unknown }> {
    let { command, args } = this.#inspect(call);
    if (this.#listeners.canApprove) {
      let held: Approval | undefined;
      const decision = await this.#decide({ ...command, will_retry: true }, (approval) => held = approval);
      if (held === undefined) return { decision, args };
      await this.#ask(held);
      // Afresh, since the mode or the arguments may have changed while a person thought.
      ({ command, args } = this.#inspect(call));
    }
    return { decision: await this.#decide(command), args };
  }

  /**
   * Accounts for a call that has run without the gate's leave, as when a person approves a hold in the host's own
   * prompt. The call is recorded with its true verdict and charged, and its outcome is scanned as by `complete`.
   */
  async witness<Result>(call: ToolCall, outcome: Outcome<Result>): Promise<Completion<Result>> {
    const decision = await this.#decide({ ...this.#inspect(call).command, has_run: true });
    return decision.allowed ? this.complete(decision, outcome) : { allowed: false, error: decision.message, decision };
  }

  #inspect(call: ToolCall): InspectedCall {
    return inspectCall(this.rulebook, this.#mode, call, this.#clock(), this.#store.constructor === MemoryStore);
  }

  async #decide(command: Command<"admit">, onHold?: (approval: Approval) => void): Promise<GovernanceDecision> {
    let reply: Reply<"admit">;
    try {
      const pending = this.#apply(command);
      reply = pending instanceof Promise ? await pending : pending;
    } catch (error) {
      return this.#storeFailed(error, command.subject, objection(command.subject, STORE_FAILED));
    }
    const { decision, receipt, approval, repeated } = reply;
    if (!repeated) this.#listeners.decision(decision);
    this.#listeners.receipt(receipt);
    if (approval) onHold?.(approval);
    return decision;
  }

  async #ask(approval: Approval): Promise<void> {
    const { approval_id } = approval;
    const answer = await this.#listeners.approval(approval);
    if (answer === undefined) return;
    await this.answerApproval(approval_id, answer).catch((error) =>
      this.#listeners.error("answering an approval", error)
    );
  }

  complete<Result>(decision: GovernanceDecision, outcome: Outcome<Result>): Promise<Completion<Result>> {
    return this.#release(inspectCompletion(this.rulebook, this.#mode, decision, outcome, this.#clock()));
  }

  screen<Result>(source: OutputSource, outcome: Outcome<Result>): Promise<Completion<Result>> {
    return this.#release(inspectScreened(this.rulebook, this.#mode, source, outcome, this.#clock()));
  }

  async #release<Result>({ command, value, failed }: InspectedOutcome): Promise<Completion<Result>> {
    const { subject, review } = command;
    let reply: Reply<"settle">;
    try {
      const hasNews = command.op === "settle" || command.taints || review !== undefined;
      const pending = hasNews ? this.#apply(command) : {};
      reply = pending instanceof Promise ? await pending : pending;
      this.#listeners.decision(reply.decision);
      this.#listeners.receipt(reply.receipt);
    } catch (error) {
      // The caller may claim any mode, so only one that the gate is in too lets the output by.
      const mode = subject.mode === this.#mode && review?.allowed !== false ? subject.mode : "ENFORCE";
      reply = {
        decision: this.#storeFailed(error, subject, { ...objection({ mode }, STORE_FAILED), of_result: true }),
      };
    }
    const { decision, receipt } = reply;
    const completion: Completion<Result> = decision?.allowed === false
      ? { allowed: false, error: decision.message }
      : failed
      ? { allowed: true, error: value }
      : { allowed: true, result: value as Result };
    if (receipt) completion.receipt = receipt;
    if (decision) completion.decision = decision;
    return completion;
  }

  async turn(turn: Turn = {}): Promise<GovernanceDecision> {
    const command = inspectTurn(this.rulebook, this.#mode, turn, this.#clock());
    try {
      const { decision, recorded } = await this.#apply(command);
      if (recorded) this.#listeners.decision(decision);
      return decision;
    } catch (error) {
      return this.#storeFailed(error, command.subject, objection(command.subject, STORE_FAILED));
    }
  }

  async findOpen(call: ToolCall & { id: string }): Promise<GovernanceDecision | undefined> {
    const now = this.#clock();
    const subject = newSubject(this.#mode, now);
    identify(subject, call, call.tool);
    return (await this.#apply({ op: "find_open", now, retry_digest: retryDigest(subject, call.id, call.args) }))
      .decision;
  }

  runnableTools(tools: readonly string[], { agent }: Caller = {}): Promise<string[]> {
    const isBarred = (tool: string): boolean =>
      !isName(tool) || this.rulebook.planFor(agent || UNKNOWN_AGENT, tool).isBarred;
    return Promise.resolve(tools.filter((tool) => this.#mode !== "ENFORCE" || !isBarred(tool)));
  }

  freeze(agent: string): Promise<void> {
    return this.#setFrozen(agent, true);
  }

  unfreeze(agent: string): Promise<void> {
    return this.#setFrozen(agent, false);
  }

  async #setFrozen(agent_name: string, frozen: boolean): Promise<void> {
    if (!isName(agent_name)) throw new TypeError(nameRule("agent"));
    await this.#apply({ op: "freeze", now: this.#clock(), agent_name, frozen });
  }

  async reset(): Promise<void> {
    await this.#apply({ op: "reset", now: this.#clock() });
  }

  /**
   * Clears away what has expired, and resolves with the time at which there is next something to clear. Every other
   * method does this too, so only a gate that may stand idle needs it on a timer.
   */
  async sweep(): Promise<number | null> {
    return (await this.#apply({ op: "sweep", now: this.#clock() })).next_ms;
  }

  async state(): Promise<GateState> {
    const { abandoned: _, ...totals } = await this.#apply({ op: "state", now: this.#clock() });
    const { terms, document } = this.rulebook;
    return {
      mode: this.#mode,
      policy_digest: terms.policy_digest,
      budget_limit: document.budget_limit ?? null,
      ...totals,
    };
  }

  async audit({ after = 0, limit = 100 }: AuditQuery = {}): Promise<AuditEntry[]> {
    if (!Number.isSafeInteger(after) || after < 0) throw new TypeError('"after" must be a whole number of at least 0');
    if (!Number.isInteger(limit) || limit < 1) throw new TypeError('"limit" must be a whole number of at least 1');
    const { lines } = await this.#apply({
      op: "audit",
      now: this.#clock(),
      after,
      limit: Math.min(limit, MAX_AUDIT_PAGE),
    });
    return lines.map((line) => JSON.parse(line));
  }

  async approvals(): Promise<Approval[]> {
    return (await this.#apply({ op: "approvals", now: this.#clock() })).approvals;
  }

  async answerApproval(approvalId: string, { approved, by }: ApprovalAnswer): Promise<boolean> {
    if (typeof approved !== "boolean") throw new TypeError('"approved" must be true or false');
    if (!isName(by)) throw new TypeError(nameRule("by"));
    return (await this.#apply({ op: "answer", now: this.#clock(), approval_id: String(approvalId), approved, by }))
      .answered;
  }

  /** Stays synchronous over a synchronous store, which saves a good part of a check's time. */
  #apply<Name extends Op>(command: Command<Name> & { op: Name }): Reply<Name> | Promise<Reply<Name>> {
    const pending = this.#store.apply<Name>(command);
    return "then" in pending
      ? Promise.resolve(pending).then((reply) => this.#announce(reply))
      : this.#announce(pending);
  }

  #announce<Name extends Op>(reply: Reply<Name>): Reply<Name> {
    reply.abandoned?.forEach((receipt) => this.#listeners.receipt(receipt));
    return reply;
  }

  #storeFailed(error: unknown, subject: Subject, ruling: Ruling): GovernanceDecision {
    if (error instanceof UnmetPrecondition) throw error;
    this.#listeners.error("the ledger's store", error);
    const decision = decisionOf(subject, ruling, this.#clock());
    this.#listeners.decision(decision);
    return decision;
  }
}

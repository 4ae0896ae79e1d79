import { approvalWaitOf, type RunnableOptions, type WaitOptions } from "./base-gate.ts";
import { sha256 } from "./digest.ts";
import { inspectCall, type InspectedCall, retryDigest } from "./inspect/call.ts";
import { inspectCompletion, type InspectedOutcome, inspectScreened, inspectUnseen } from "./inspect/outcome.ts";
import { identify, isName, newSubject } from "./inspect/subject.ts";
import { inspectCharge, inspectReach, inspectTurn } from "./inspect/turn.ts";
import { UNKNOWN_ARGS, viewOf } from "./inspect/view.ts";
import { LedgerGate } from "./ledger-gate.ts";
import type { Command, Reply, Store } from "./ledger/commands.ts";
import { decisionOf, objection } from "./ledger/decisions.ts";
import { MemoryStore } from "./ledger/memory-store.ts";
import { UnmetPrecondition } from "./ledger/sender.ts";
import type { Exposure } from "./ledger/service-rows.ts";
import type { Ruling, Subject } from "./ledger/steps.ts";
import { fault } from "./ledger/verdicts.ts";
import { type Callbacks, Listeners } from "./listeners.ts";
import type { PolicyDocument } from "./policy/document.ts";
import type { ScannedCall } from "./policy/kind.ts";
import { Rulebook } from "./policy/rulebook.ts";
import type {
  Approval,
  Caller,
  Charge,
  Completion,
  GovernanceDecision,
  Outcome,
  OutputSource,
  ToolCall,
  Turn,
} from "./records.ts";
import { type Place, SlotQueues } from "./slot-queues.ts";
import type { Limits } from "./value/limits.ts";

/** How a gate is wired into a program. The policy itself is the constructor's first argument. */
export interface GateOptions extends Callbacks, WaitOptions {
  /** Where the ledger lives. Defaults to a new `MemoryStore`. */
  store?: Store;
  /** Sets this gate apart from others on the store, whose policies would otherwise count as edits of its own. */
  name?: string;
  /** The limits that stand where the document sets none. */
  limits?: Partial<Limits>;
  /** Milliseconds since 1970. Defaults to `Date.now`. */
  clock?: () => number;
  /** False denies at once where a rate limit would make a call wait. */
  may_wait?: boolean;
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
export class Gate extends LedgerGate {
  /** Whether a check may take more than one trip to the ledger: to ask a person, or to wait for a slot. */
  readonly #mayPause: boolean;
  readonly #mayWait: boolean;
  readonly #approvalWait: number;
  readonly #queues = new SlotQueues();

  /**
   * @param policy What a policy file holds, or its compiled form.
   * @param options The store, the callbacks and the clock.
   * @throws {PolicyError} with every error in the document.
   */
  constructor(policy: PolicyDocument | Rulebook = {}, options: GateOptions = {}) {
    const rulebook = policy instanceof Rulebook ? policy : new Rulebook(policy, options.limits, options.name);
    super(rulebook, options.store ?? new MemoryStore(), new Listeners(options), options.clock ?? (() => Date.now()));
    this.#mayWait = rulebook.waits && options.may_wait !== false;
    this.#approvalWait = approvalWaitOf(options);
    this.#mayPause = this.#mayWait || this.listeners.canApprove || this.#approvalWait > 0;
  }

  check(call: ToolCall): Promise<GovernanceDecision> {
    if (this.#mayPause || this.rulebook.loading) return this.admit(call).then(({ decision }) => decision);
    const reply = this.#decide(this.#inspect(call));
    return reply instanceof Promise ? reply.then(({ decision }) => decision) : Promise.resolve(reply.decision);
  }

  protected override async admit(call: ToolCall): Promise<{ decision: GovernanceDecision; args: unknown }> {
    if (this.rulebook.loading) await this.rulebook.loading;
    let mayAsk = this.listeners.canApprove || this.#approvalWait > 0;
    let waited_ms = 0, place: Place | undefined;
    try {
      for (;;) {
        // Afresh each time, since the mode or the arguments may have changed during a pause.
        const inspected = this.#inspect(call);
        const { command, args } = inspected;
        if (mayAsk) command.will_retry = true;
        if (this.#mayWait) command.waited_ms = waited_ms;
        const pending = this.#decide(inspected);
        const { decision, approval, wait } = pending instanceof Promise ? await pending : pending;
        if (place?.queue !== wait?.queue) {
          place?.leave();
          // Taking turns on any other store would cost a round trip for each call.
          place = wait && (this.store.appliesAtOnce ? this.#queues : new SlotQueues()).join(wait.queue);
        }
        if (wait) waited_ms += await place!.waitForTurn(wait);
        else if (approval && mayAsk) {
          mayAsk = false;
          await this.#ask(approval);
          // If the store has failed, the next check says so.
          if (this.#approvalWait > 0) {
            await this.waitForApproval(approval.approval_id, this.#approvalWait).catch(() => {});
          }
        } else return { decision, args };
      }
    } finally {
      place?.leave();
    }
  }

  /**
   * Accounts for a call that has run without the gate's leave, as when a person approves a hold in the host's own
   * prompt. The call is recorded with its true verdict and charged, and its outcome is scanned as by `complete`.
   */
  async witness<Result>(call: ToolCall, outcome: Outcome<Result>): Promise<Completion<Result>> {
    if (this.rulebook.loading) await this.rulebook.loading;
    const inspected = this.#inspect(call);
    inspected.command.has_run = true;
    const { decision } = await this.#decide(inspected);
    return decision.allowed ? this.complete(decision, outcome) : { allowed: false, error: decision.message, decision };
  }

  #inspect(call: ToolCall): InspectedCall {
    return inspectCall(this.rulebook, this.mode, call, this.clock(), this.store.appliesAtOnce === true);
  }

  /** Stays synchronous over a synchronous store, since each promise is a good part of a check's time. */
  #decide({ command, view }: InspectedCall): Reply<"admit"> | Promise<Reply<"admit">> {
    try {
      const pending = this.apply(command, view);
      if (!(pending instanceof Promise)) return this.#tell(pending);
      return pending.then(
        (reply) => this.#tell(reply),
        (error) => ({ decision: this.#storeFailed(error, command.subject) }),
      );
    } catch (error) {
      return { decision: this.#storeFailed(error, command.subject) };
    }
  }

  #tell(reply: Reply<"admit">): Reply<"admit"> {
    if (!reply.repeated && !reply.wait) this.listeners.decision(reply.decision);
    this.listeners.receipt(reply.receipt);
    return reply;
  }

  async #ask(approval: Approval): Promise<void> {
    const { approval_id } = approval;
    const answer = await this.listeners.approval(approval);
    if (answer === undefined) return;
    await this.answerApproval(approval_id, answer).catch((error) =>
      this.listeners.error("answering an approval", error)
    );
  }

  complete<Result>(decision: GovernanceDecision, outcome: Outcome<Result>): Promise<Completion<Result>> {
    const inspect = (under: GovernanceDecision): InspectedOutcome =>
      inspectCompletion(this.rulebook, this.mode, under, outcome, this.clock());
    return this.#release(inspect(decision), inspect);
  }

  screen<Result>(source: OutputSource, outcome: Outcome<Result>): Promise<Completion<Result>> {
    return this.#release(inspectScreened(this.rulebook, this.mode, source, outcome, this.clock()));
  }

  taint(source: Omit<OutputSource, "as">): Promise<Completion<never>> {
    return this.#release(inspectUnseen(this.rulebook, this.mode, source, this.clock()));
  }

  async #release<Result>(
    { command, value, failed }: InspectedOutcome,
    inspectAgain?: (under: GovernanceDecision) => InspectedOutcome,
  ): Promise<Completion<Result>> {
    const { subject, review } = command;
    let reply: Reply<"settle">;
    try {
      const pending = command.op === "settle" || command.gleanings || command.listing || review
        ? this.apply(command)
        : {};
      reply = pending instanceof Promise ? await pending : pending;
      if (reply.rescan) return this.#release(inspectAgain!(reply.rescan));
      this.listeners.decision(reply.decision);
      this.listeners.receipt(reply.receipt);
    } catch (error) {
      // The caller may claim any mode, so only one that the gate is in too lets the output by.
      const mode = subject.mode === this.mode && review?.allowed !== false ? subject.mode : "ENFORCE";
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

  turn(turn: Turn = {}): Promise<GovernanceDecision> {
    return this.#mayGoOn(inspectTurn(this.rulebook, this.mode, turn, this.clock()));
  }

  reach(caller: Caller = {}): Promise<GovernanceDecision> {
    return this.#mayGoOn(inspectReach(this.rulebook, this.mode, caller, this.clock()));
  }

  async charge(charge: Charge): Promise<GovernanceDecision> {
    const { command, view } = inspectCharge(this.rulebook, this.mode, charge, this.clock());
    return await this.#mayGoOn(command, view);
  }

  async #mayGoOn(command: Command<"turn">, view?: ScannedCall): Promise<GovernanceDecision> {
    try {
      const { decision, recorded } = await this.apply(command, view);
      if (recorded) this.listeners.decision(decision);
      return decision;
    } catch (error) {
      return this.#storeFailed(error, command.subject);
    }
  }

  async findOpen(call: ToolCall & { id: string }, willComplete?: boolean): Promise<GovernanceDecision | undefined> {
    const now = this.clock();
    const subject = newSubject(this.mode, now);
    identify(subject, call, call.tool);
    const retry_digest = retryDigest(subject, call.id, call.args);
    return (await this.apply({ op: "find_open", now, retry_digest, will_complete: willComplete })).decision;
  }

  /**
   * What is known of a call whose output its host could not withhold, for a process that did not complete the call.
   *
   * @param exposure The completion's decision, to note for that process.
   */
  async exposure({ agent, session, id }: Caller & { id: string }, exposure?: Exposure): Promise<Exposure | undefined> {
    const call_digest = sha256(JSON.stringify([agent, session, id]));
    return (await this.apply({ op: "exposure", now: this.clock(), call_digest, exposure })).exposure;
  }

  // deno-lint-ignore require-await -- a faulty caller is a rejection, never a throw
  async runnableTools(tools: readonly string[], caller: Caller = {}, options?: RunnableOptions): Promise<string[]> {
    if (this.mode !== "ENFORCE") return [...tools];
    const now = this.clock();
    const subject = newSubject(this.mode, now);
    return tools.filter(isName).filter((tool) => {
      identify(subject, caller, tool);
      if (!options?.unchecked) return !this.rulebook.planFor(subject).isBarred;
      return !this.rulebook.objectsByName(subject, { ...viewOf(subject, caller.context, now), args: UNKNOWN_ARGS });
    });
  }

  #storeFailed(
    error: unknown,
    subject: Subject,
    ruling: Ruling = objection(subject, STORE_FAILED),
  ): GovernanceDecision {
    if (error instanceof UnmetPrecondition) throw error;
    this.listeners.error("the ledger's store", error);
    const decision = decisionOf(subject, ruling, this.clock());
    this.listeners.decision(decision);
    return decision;
  }
}

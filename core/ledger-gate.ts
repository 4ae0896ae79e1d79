// The half of a gate that operators use, and the way to the ledger that both halves share.
import type { AuditCounts, AuditQuery, CountQuery, PruneRequest, Pruning } from "./audit/query.ts";
import { checkQuery, COUNT_FIELDS, PAGE_FIELDS, PRUNE_FIELDS } from "./audit/query-fields.ts";
import { BaseGate, type ResetOptions } from "./base-gate.ts";
import { isName, nameRule } from "./inspect/subject.ts";
import type { Command, Op, Reply, Store } from "./ledger/commands.ts";
import type { Listeners } from "./listeners.ts";
import { DOCUMENT_DEFAULTS, DOCUMENT_SCHEMA } from "./policy/document.ts";
import type { ScannedCall } from "./policy/kind.ts";
import type { Rulebook } from "./policy/rulebook.ts";
import { accept } from "./policy/validate.ts";
import type { AuditEntry } from "./audit/records.ts";
import type {
  Approval,
  ApprovalAnswer,
  ApprovalStatus,
  BudgetState,
  GateState,
  GovernanceMode,
  Remembered,
} from "./records.ts";

type Pending<Name extends Op> = Reply<Name> | Promise<Reply<Name>>;

function checkName(field: string, name: string): string {
  if (!isName(name)) throw new TypeError(nameRule(field));
  return name;
}

/** A gate whose ledger is in reach of this process. */
export abstract class LedgerGate extends BaseGate {
  #mode: GovernanceMode;

  /** @param rulebook The compiled policy. */
  protected constructor(
    readonly rulebook: Rulebook,
    protected readonly store: Store,
    protected readonly listeners: Listeners,
    protected readonly clock: () => number,
  ) {
    super();
    this.#mode = rulebook.document.mode ?? DOCUMENT_DEFAULTS.mode;
  }

  /** The mode of the calls checked from now on. An open call keeps the mode that admitted it. */
  get mode(): GovernanceMode {
    return this.#mode;
  }

  set mode(mode: GovernanceMode) {
    this.#mode = accept(DOCUMENT_SCHEMA.properties.mode, mode);
  }

  async freeze(agent: string): Promise<void> {
    await this.apply({ op: "freeze", now: this.clock(), agent_name: checkName("agent", agent), frozen: true });
  }

  async unfreeze(agent: string): Promise<void> {
    await this.apply({ op: "freeze", now: this.clock(), agent_name: checkName("agent", agent), frozen: false });
  }

  async reset({ only }: ResetOptions = {}): Promise<void> {
    if (only !== undefined && (only.length === 0 || only.some((part) => part !== "spend"))) {
      throw new TypeError('"only" must be ["spend"]');
    }
    await this.apply({ op: "reset", now: this.clock(), only_spend: only !== undefined });
  }

  async clearSession(session: string): Promise<boolean> {
    const session_id = checkName("session", session);
    return (await this.apply({ op: "clear_session", now: this.clock(), session_id })).cleared;
  }

  /**
   * Clears away what has expired, and resolves with the time at which there is next something to clear. Every other
   * method does this too, so only a gate that may stand idle needs it on a timer.
   */
  async sweep(): Promise<number | null> {
    return (await this.apply({ op: "sweep", now: this.clock() })).next_ms;
  }

  async state(): Promise<GateState> {
    const { abandoned: _, ...totals } = await this.apply({ op: "state", now: this.clock() });
    const { terms, document } = this.rulebook;
    return {
      mode: this.#mode,
      policy_digest: terms.policy_digest,
      budget_limit: document.budget_limit ?? null,
      ...totals,
    };
  }

  async budgets(): Promise<BudgetState[]> {
    const now = this.clock();
    return (await this.apply({ op: "budgets", now, steps: this.rulebook.budgetsAt(now) })).budgets;
  }

  async audit(query: AuditQuery = {}): Promise<AuditEntry[]> {
    const { lines } = await this.apply({ ...checkQuery(query, PAGE_FIELDS), op: "audit", now: this.clock() });
    return lines.map((line) => JSON.parse(line));
  }

  async auditCounts(query: CountQuery = {}): Promise<AuditCounts> {
    return (await this.apply({ ...checkQuery(query, COUNT_FIELDS), op: "audit_counts", now: this.clock() })).counts;
  }

  async prune(request: PruneRequest = {}): Promise<Pruning> {
    const { through } = checkQuery(request, PRUNE_FIELDS);
    const { older_than_days = through === undefined ? this.rulebook.terms.audit_retention_days : undefined } = request;
    if ((older_than_days ?? through) === undefined) {
      throw new TypeError('The policy has no "audit_retention_days", so give "older_than_days" or "through"');
    }
    return (await this.apply({ op: "prune", now: this.clock(), older_than_days, through })).pruning;
  }

  async approvals(): Promise<Approval[]> {
    return (await this.apply({ op: "approvals", now: this.clock() })).approvals;
  }

  async approvalStatus(approvalId: string): Promise<ApprovalStatus> {
    const command = { op: "approval_status", now: this.clock(), approval_id: String(approvalId) } as const;
    const { abandoned: _, ...status } = await this.apply(command);
    return status;
  }

  async answerApproval(approvalId: string, { approved, by, remember }: ApprovalAnswer): Promise<boolean> {
    if (typeof approved !== "boolean") throw new TypeError('"approved" must be true or false');
    if (remember != null && remember !== "session" && remember !== "always") {
      throw new TypeError('"remember" must be "session" or "always"');
    }
    const { terms, versions: entries } = this.rulebook;
    const answer = { approval_id: String(approvalId), approved, by: checkName("by", by), remember };
    return (await this.apply({ op: "answer", now: this.clock(), ...answer, terms, entries })).answered;
  }

  async remembered(): Promise<Remembered[]> {
    return (await this.apply({ op: "remembered", now: this.clock() })).destinations;
  }

  async forget(id: string): Promise<boolean> {
    return (await this.apply({ op: "forget", now: this.clock(), id: checkName("id", id) })).forgotten;
  }

  /**
   * Stays synchronous over a synchronous store, which saves a good part of a check's time.
   *
   * @param call What the command is about, if that counts against limits.
   */
  protected apply<Name extends Op>(command: Command<Name> & { op: Name }, call?: ScannedCall): Pending<Name> {
    const sent = call ? this.rulebook.predecessors.addTo(command as Command<"admit" | "turn">, call) : command;
    const pending = this.store.apply<Name>(sent as typeof command);
    return "then" in pending
      ? Promise.resolve(pending).then((reply) => this.#take(reply, command, call))
      : this.#take(pending, command, call);
  }

  #take<Name extends Op>(reply: Reply<Name>, command: Command<Name> & { op: Name }, call?: ScannedCall): Pending<Name> {
    reply.abandoned?.forEach((receipt) => this.listeners.receipt(receipt));
    if (reply.unheard === undefined) return reply;
    this.rulebook.predecessors.learn(reply.unheard, command.now);
    return this.apply(command, call);
  }
}

/**
 * A gate that is served over HTTP, with the methods of one in this process.
 *
 * @module
 */
import type { AuditCounts, AuditQuery, CountQuery, PruneRequest, Pruning } from "../core/audit/mod.ts";
import type { KeyGrant } from "../core/ledger/mod.ts";
import {
  type Approval,
  type ApprovalAnswer,
  type ApprovalStatus,
  type AuditEntry,
  BaseGate,
  type BudgetState,
  type Caller,
  callerIn,
  callerOf,
  type Charge,
  type Completion,
  type GateState,
  type GovernanceDecision,
  type Outcome,
  type OutputSource,
  parseJson,
  refuseStrayKey,
  type Remembered,
  type ResetOptions,
  splitOutcome,
  stringifyJson,
  type ToolCall,
  type Turn,
  undecided,
  UnreadableInput,
  unscanned,
} from "../core/mod.ts";
import { Connection, type Exchange, RemoteGateError, type RemoteGateOptions } from "./client/connection.ts";
import { CLIENT_LIMITS, envelope, pack, type Payload, reviveError } from "./client/payload.ts";
import type { Permission, Role } from "./permissions.ts";

export { type KeyGrant, RemoteGateError, type RemoteGateOptions };

/** What a new key may do: an agent's names its `agent`, and a person's has a `role` and a `name`. */
export interface KeyRequest extends Omit<Caller, "server"> {
  role?: Exclude<Role, "admin">;
  name?: string;
  /** Without it, the key lasts until it is revoked. */
  expires_seconds?: number;
  /** False bars an agent key from sending turns, and from supplying a `user` or `context` that it does not pin. */
  turns?: boolean;
}

/** What a key is told of itself. The admin key has no grant. */
export interface KeyHolder extends Omit<Partial<KeyGrant>, "role"> {
  role: Role;
  workspace: string;
  permissions: Permission[];
}

const NOT_A_GATE = "The answer did not come from a Tollgate service.";

/** The cause of a failure, in words that quote no value. */
function detailOf(error: unknown): string {
  return error instanceof RemoteGateError || error instanceof UnreadableInput
    ? error.message.replace(/\.$/, "")
    : "The request could not be made";
}

function queryString(query: object): URLSearchParams {
  return new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
}

function hasVerdict<Answer extends { allowed: boolean }>(answer: Answer): Answer {
  if (typeof answer?.allowed !== "boolean") throw new RemoteGateError(NOT_A_GATE);
  return answer;
}

/**
 * A client of `tollgate serve` or of a deployed gate. When that cannot be asked, `check`, `complete`, `turn` and `screen`
 * deny with `GATE_ERROR`, and the other methods reject with a `RemoteGateError`.
 */
export class RemoteGate extends BaseGate {
  readonly #connection: Connection;

  constructor(options: RemoteGateOptions) {
    super();
    this.#connection = new Connection(options);
  }

  override async check(call: ToolCall): Promise<GovernanceDecision> {
    return (await this.admit(call)).decision;
  }

  protected override async admit(call: ToolCall): Promise<{ decision: GovernanceDecision; args: unknown }> {
    try {
      const args = pack(call.args);
      if (args.value == null) refuseStrayKey(call);
      // With an id, a retry is charged once.
      const fields = { tool: call.tool, ...callerOf(call), id: call.id ?? crypto.randomUUID() };
      const { answer } = await this.#decide<GovernanceDecision>("/v1/check", fields, "args", args);
      return { decision: answer, args: args.value };
    } catch (error) {
      return { decision: undecided(call, detailOf(error)), args: undefined };
    }
  }

  override complete<Result>(decision: GovernanceDecision, outcome: Outcome<Result>): Promise<Completion<Result>> {
    const source = { tool: decision?.tool_name, ...callerIn(decision ?? {}) };
    return this.#review("/v1/complete", { decision }, source, outcome);
  }

  override screen<Result>(source: OutputSource, outcome: Outcome<Result>): Promise<Completion<Result>> {
    const fields = { tool: source?.tool, ...callerOf(source ?? {}), as: source?.as };
    return this.#review("/v1/screen", fields, fields, outcome);
  }

  override async turn(turn: Turn = {}): Promise<GovernanceDecision> {
    const caller = callerOf(turn ?? {});
    try {
      return (await this.#decide<GovernanceDecision>("/v1/turn", caller, "input", pack(turn.input))).answer;
    } catch (error) {
      return undecided({ tool: "*", ...caller }, detailOf(error));
    }
  }

  override async reach(caller: Caller = {}): Promise<GovernanceDecision> {
    try {
      return hasVerdict(await this.#ask<GovernanceDecision>("POST", "/v1/reach", stringifyJson(callerOf(caller))));
    } catch (error) {
      return undecided({ tool: "*", ...caller }, detailOf(error));
    }
  }

  override async taint(source: Omit<OutputSource, "as">): Promise<Completion<never>> {
    try {
      const body = stringifyJson({ tool: source.tool, ...callerOf(source) });
      return hasVerdict(await this.#ask<Completion<never>>("POST", "/v1/taint", body));
    } catch (error) {
      return unscanned(source, detailOf(error));
    }
  }

  override async charge(charge: Charge): Promise<GovernanceDecision> {
    const { cost, model, input_tokens, output_tokens, if_priced } = charge;
    const body = stringifyJson({ ...callerOf(charge), cost, model, input_tokens, output_tokens, if_priced });
    try {
      return hasVerdict(await this.#ask<GovernanceDecision>("POST", "/v1/charge", body, false));
    } catch (error) {
      if ((error as RemoteGateError).status === 400) throw error;
      return undecided({ tool: "*", ...callerOf(charge) }, detailOf(error));
    }
  }

  override async findOpen(call: ToolCall & { id: string }): Promise<GovernanceDecision | undefined> {
    const args = pack(call.args);
    if ("omitted" in args) return undefined;
    const body = envelope({ tool: call.tool, id: call.id, ...callerOf(call) }, "args", args);
    return (await this.#ask<{ decision?: GovernanceDecision }>("POST", "/v1/find-open", body)).decision;
  }

  override async runnableTools(tools: readonly string[], caller?: Caller): Promise<string[]> {
    const body = stringifyJson({ tools, ...callerOf(caller) });
    return (await this.#ask<{ tools: string[] }>("POST", "/v1/runnable-tools", body)).tools;
  }

  override freeze(agent: string): Promise<void> {
    return this.#setFrozen(agent, true);
  }

  override unfreeze(agent: string): Promise<void> {
    return this.#setFrozen(agent, false);
  }

  override async reset({ only }: ResetOptions = {}): Promise<void> {
    await this.#ask("POST", "/v1/reset", stringifyJson({ only }), false);
  }

  override async clearSession(session: string): Promise<boolean> {
    return (await this.#ask<{ cleared: boolean }>("POST", "/v1/sessions/clear", stringifyJson({ session }), false))
      .cleared;
  }

  override async budgets(): Promise<BudgetState[]> {
    return (await this.#ask<{ budgets: BudgetState[] }>("GET", "/v1/budgets")).budgets;
  }

  override state(): Promise<GateState> {
    return this.#ask("GET", "/v1/state");
  }

  override audit(query: AuditQuery = {}): Promise<AuditEntry[]> {
    return this.#ask("GET", `/v1/audit?${queryString(query)}`);
  }

  override auditCounts(query: CountQuery = {}): Promise<AuditCounts> {
    return this.#ask("GET", `/v1/audit/counts?${queryString(query)}`);
  }

  override prune(request: PruneRequest = {}): Promise<Pruning> {
    return this.#ask("POST", "/v1/audit/prune", stringifyJson(request), false);
  }

  override async approvals(): Promise<Approval[]> {
    return (await this.#ask<{ approvals: Approval[] }>("GET", "/v1/approvals")).approvals;
  }

  override answerApproval(approvalId: string, { approved, by, remember }: ApprovalAnswer): Promise<boolean> {
    const body = stringifyJson({ approved, by, remember });
    return this.#change("POST", `/v1/approvals/${encodeURIComponent(approvalId)}`, body);
  }

  override approvalStatus(approvalId: string): Promise<ApprovalStatus> {
    return this.#ask("GET", `/v1/approvals/${encodeURIComponent(approvalId)}`);
  }

  override async remembered(): Promise<Remembered[]> {
    return (await this.#ask<{ destinations: Remembered[] }>("GET", "/v1/remembered")).destinations;
  }

  override forget(id: string): Promise<boolean> {
    return this.#change("DELETE", `/v1/remembered/${encodeURIComponent(id)}`);
  }

  /** Makes a key. The answer holds the only copy of it. */
  createKey(request: KeyRequest): Promise<KeyGrant & { key: string }> {
    return this.#ask("POST", "/v1/keys", stringifyJson(request), false);
  }

  /** The workspace's keys, oldest first. */
  async keys(): Promise<KeyGrant[]> {
    return (await this.#ask<{ keys: KeyGrant[] }>("GET", "/v1/keys")).keys;
  }

  /** Revokes a key at once. Resolves with false if there is none with this id. */
  revokeKey(keyId: string): Promise<boolean> {
    return this.#change("DELETE", `/v1/keys/${encodeURIComponent(keyId)}`);
  }

  /** This key's role, name and permissions. */
  whoami(): Promise<KeyHolder> {
    return this.#ask("GET", "/v1/whoami");
  }

  /** A successful response of any `GET` route, such as `/v1/audit/segment`. The timeout ends with its headers. */
  get(path: string): Promise<Response> {
    return this.#connection.send({ method: "GET", path, isRepeatable: true }, (response) => response);
  }

  async #setFrozen(agent: string, frozen: boolean): Promise<void> {
    const answer = await this.#ask<{ frozen: boolean }>("POST", "/v1/freeze", stringifyJson({ agent, frozen }));
    if (answer?.frozen !== frozen) throw new RemoteGateError(NOT_A_GATE);
  }

  async #review<Result>(
    path: string,
    fields: object,
    source: ToolCall,
    outcome: Outcome<Result>,
  ): Promise<Completion<Result>> {
    try {
      const { output, failed } = splitOutcome(outcome);
      const name = failed ? "error" : "result";
      const { answer, sent } = await this.#decide<Completion<Result>>(path, fields, name, pack(output));
      if (!answer.allowed) return answer;
      const copy = answer[name];
      // What passed untouched is handed on as it came, with its classes.
      const isUntouched = "json" in sent ? !answer.decision || stringifyJson(copy) === sent.json : copy === null;
      return { ...answer, [name]: isUntouched ? sent.value : failed ? reviveError(output, copy) : copy };
    } catch (error) {
      return unscanned(source, detailOf(error));
    }
  }

  /** Repeating any of these is safe: a check has an id, and a call is closed only once. */
  async #decide<Answer extends { allowed: boolean }>(
    path: string,
    fields: object,
    name: string,
    sent: Payload,
  ): Promise<{ answer: Answer; sent: Payload }> {
    try {
      return { answer: hasVerdict(await this.#ask<Answer>("POST", path, envelope(fields, name, sent))), sent };
    } catch (error) {
      if ((error as RemoteGateError).status !== 413 || "omitted" in sent) throw error;
      // The gate still records the refusal, applies its mode and closes the call.
      return this.#decide(path, fields, name, { value: sent.value, omitted: "too_large" });
    }
  }

  async #change(method: Exchange["method"], path: string, body?: string): Promise<boolean> {
    try {
      await this.#ask(method, path, body, false);
      return true;
    } catch (error) {
      if ((error as RemoteGateError).field === "id") return false;
      throw error;
    }
  }

  async #ask<Answer>(method: Exchange["method"], path: string, body?: string, isRepeatable = true): Promise<Answer> {
    const read = (response: Response) => response.status === 204 ? "null" : response.text();
    const text = await this.#connection.send({ method, path, body, isRepeatable }, read);
    try {
      return parseJson(text, CLIENT_LIMITS) as Answer;
    } catch {
      throw new RemoteGateError(NOT_A_GATE);
    }
  }
}

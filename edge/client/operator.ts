import type { AuditCounts, AuditEntry, AuditQuery, CountQuery, PruneRequest, Pruning } from "../../core/audit/mod.ts";
import type { KeyGrant } from "../../core/ledger/mod.ts";
import {
  type Approval,
  type ApprovalAnswer,
  type ApprovalStatus,
  BaseGate,
  type BudgetState,
  type Caller,
  type Remembered,
  type ResetOptions,
  stringifyJson,
} from "../../core/mod.ts";
import { type Connection, type Exchange, NOT_A_GATE, RemoteGateError } from "./connection.ts";
import { RemotePolicy } from "./policies.ts";
import type { ServedState } from "../events/status.ts";
import type { Permission, Role } from "../permissions.ts";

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

function queryString(query: object): URLSearchParams {
  return new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
}

/** The half of `RemoteGate` that people use. Each method rejects with a `RemoteGateError` if it is refused. */
export abstract class OperatorClient extends BaseGate {
  /** The workspace's policy, and its history. */
  readonly policy: RemotePolicy;

  protected constructor(protected readonly connection: Connection) {
    super();
    this.policy = new RemotePolicy(connection);
  }

  override freeze(agent: string): Promise<void> {
    return this.#setFrozen(agent, true);
  }

  override unfreeze(agent: string): Promise<void> {
    return this.#setFrozen(agent, false);
  }

  override async reset({ only }: ResetOptions = {}): Promise<void> {
    await this.connection.ask("POST", "/v1/reset", stringifyJson({ only }), false);
  }

  override async clearSession(session: string): Promise<boolean> {
    return (await this.connection.ask<{ cleared: boolean }>(
      "POST",
      "/v1/sessions/clear",
      stringifyJson({ session }),
      false,
    ))
      .cleared;
  }

  override async budgets(): Promise<BudgetState[]> {
    return (await this.connection.ask<{ budgets: BudgetState[] }>("GET", "/v1/budgets")).budgets;
  }

  override state(): Promise<ServedState> {
    return this.connection.ask("GET", "/v1/state");
  }

  override audit(query: AuditQuery = {}): Promise<AuditEntry[]> {
    return this.connection.ask("GET", `/v1/audit?${queryString(query)}`);
  }

  override auditCounts(query: CountQuery = {}): Promise<AuditCounts> {
    return this.connection.ask("GET", `/v1/audit/counts?${queryString(query)}`);
  }

  override prune(request: PruneRequest = {}): Promise<Pruning> {
    return this.connection.ask("POST", "/v1/audit/prune", stringifyJson(request), false);
  }

  override async approvals(): Promise<Approval[]> {
    return (await this.connection.ask<{ approvals: Approval[] }>("GET", "/v1/approvals")).approvals;
  }

  override answerApproval(approvalId: string, { approved, by, remember }: ApprovalAnswer): Promise<boolean> {
    const body = stringifyJson({ approved, by, remember });
    return this.#change("POST", `/v1/approvals/${encodeURIComponent(approvalId)}`, body);
  }

  override approvalStatus(approvalId: string): Promise<ApprovalStatus> {
    return this.connection.ask("GET", `/v1/approvals/${encodeURIComponent(approvalId)}`);
  }

  override async remembered(): Promise<Remembered[]> {
    return (await this.connection.ask<{ destinations: Remembered[] }>("GET", "/v1/remembered")).destinations;
  }

  override forget(id: string): Promise<boolean> {
    return this.#change("DELETE", `/v1/remembered/${encodeURIComponent(id)}`);
  }

  /** Makes a key. The answer holds the only copy of it. */
  createKey(request: KeyRequest): Promise<KeyGrant & { key: string }> {
    return this.connection.ask("POST", "/v1/keys", stringifyJson(request), false);
  }

  /** The workspace's keys, oldest first. */
  async keys(): Promise<KeyGrant[]> {
    return (await this.connection.ask<{ keys: KeyGrant[] }>("GET", "/v1/keys")).keys;
  }

  /** Revokes a key at once. Resolves with false if there is none with this id. */
  revokeKey(keyId: string): Promise<boolean> {
    return this.#change("DELETE", `/v1/keys/${encodeURIComponent(keyId)}`);
  }

  /** This key's role, name and permissions. */
  whoami(): Promise<KeyHolder> {
    return this.connection.ask("GET", "/v1/whoami");
  }

  /** A successful response of any `GET` route, such as `/v1/audit/segment`. The timeout ends with its headers. */
  get(path: string): Promise<Response> {
    return this.connection.send({ method: "GET", path, isRepeatable: true }, (response) => response);
  }

  async #setFrozen(agent: string, frozen: boolean): Promise<void> {
    const answer = await this.connection.ask<{ frozen: boolean }>(
      "POST",
      "/v1/freeze",
      stringifyJson({ agent, frozen }),
    );
    if (answer?.frozen !== frozen) throw new RemoteGateError(NOT_A_GATE);
  }

  async #change(method: Exchange["method"], path: string, body?: string): Promise<boolean> {
    try {
      await this.connection.ask(method, path, body, false);
      return true;
    } catch (error) {
      if ((error as RemoteGateError).field === "id") return false;
      throw error;
    }
  }
}

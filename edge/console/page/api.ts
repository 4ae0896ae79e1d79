import type { KeyGrant } from "../../../core/ledger/mod.ts";
import type { Approval, ApprovalAnswer, AuditEntry, GateState } from "../../../core/mod.ts";
import { WORKSPACE_HEADER } from "../../workspace.ts";

const TIMEOUT_MS = 10_000;

/** The service refused a request or, with no `status`, gave no answer. */
export class ApiError extends Error {
  constructor(message: string, readonly status?: number) {
    super(message);
  }
}

/** One workspace of the service that served this page. URLs are relative, so it may be mounted under any path. */
export class Api {
  constructor(private key: string, private workspace: string) {}

  state(): Promise<GateState> {
    return this.#ask("state");
  }

  audit(after: number, limit: number): Promise<AuditEntry[]> {
    return this.#ask(`audit?after=${after}&limit=${limit}`);
  }

  async approvals(): Promise<Approval[]> {
    return (await this.#ask<{ approvals: Approval[] }>("approvals")).approvals;
  }

  async keys(): Promise<KeyGrant[]> {
    return (await this.#ask<{ keys: KeyGrant[] }>("keys")).keys;
  }

  setFrozen(agent: string, frozen: boolean): Promise<unknown> {
    return this.#ask("freeze", { agent, frozen });
  }

  answer(approvalId: string, answer: ApprovalAnswer): Promise<unknown> {
    return this.#ask(`approvals/${encodeURIComponent(approvalId)}`, answer);
  }

  async #ask<Answer>(path: string, body?: object): Promise<Answer> {
    const response = await fetch(`v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        authorization: `Bearer ${this.key}`,
        "content-type": "application/json",
        [WORKSPACE_HEADER]: this.workspace,
      },
      body: JSON.stringify(body),
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => {
      throw new ApiError("The service cannot be reached.");
    });
    if (response.ok) return response.status === 204 ? undefined as Answer : response.json();
    const problem = await response.json().catch(() => undefined);
    throw new ApiError(problem?.detail ?? `The service answered with status ${response.status}.`, response.status);
  }
}

/**
 * A gate that is served over HTTP, with the methods of one in this process.
 *
 * @module
 */
import type { KeyGrant } from "../core/ledger/mod.ts";
import {
  type ApprovalStatus,
  approvalWaitOf,
  type Caller,
  callerIn,
  callerOf,
  type Charge,
  type Completion,
  type GovernanceDecision,
  type Outcome,
  type OutputSource,
  refuseStrayKey,
  type RunnableOptions,
  sleep,
  splitOutcome,
  stringifyJson,
  type ToolCall,
  type Turn,
  undecided,
  UnreadableInput,
  unscanned,
} from "../core/mod.ts";
import { Connection, NOT_A_GATE, RemoteGateError, type RemoteGateOptions } from "./client/connection.ts";
import { OperatorClient } from "./client/operator.ts";
import { envelope, pack, type Payload, reviveError } from "./client/payload.ts";
import type { RemotePolicy } from "./client/policies.ts";
import type { ServedState } from "./events/status.ts";

export type { PolicyChange } from "../core/ledger/mod.ts";
export type { KeyHolder, KeyRequest } from "./client/operator.ts";
export type { PolicyUpdate } from "./policy/changes.ts";
export type { PolicyInForce, PolicyVersion } from "./policy/routes.ts";
export { type KeyGrant, RemoteGateError, type RemoteGateOptions, type RemotePolicy, type ServedState };

const INSTEAD_OF_CALLBACKS = "People answer a served gate's holds with their own keys, and wait_for_approval_seconds " +
  "waits for them. The policy's notify sends its decisions.";
/** The longest that one request waits for an approval. */
const LONG_POLL_SECONDS = 25;
const RECONNECT_MS = 1_000;

/** The cause of a failure, in words that quote no value. */
function detailOf(error: unknown): string {
  return error instanceof RemoteGateError || error instanceof UnreadableInput
    ? error.message.replace(/\.$/, "")
    : "The request could not be made";
}

function hasVerdict<Answer extends { allowed: boolean }>(answer: Answer): Answer {
  if (typeof answer?.allowed !== "boolean") throw new RemoteGateError(NOT_A_GATE);
  return answer;
}

/**
 * A client of `tollgate serve` or of a deployed gate. When that cannot be asked, `check`, `complete`, `turn` and
 * `screen`
 * deny with `GATE_ERROR`, and the other methods reject with a `RemoteGateError`.
 *
 * ```ts ignore
 * const gate = new RemoteGate({ url: "https://gate.example.com", key: agentKey });
 * const page = await gate.run({ tool: "fetch", args: { url }, session: chatId }, fetchPage);
 * ```
 */
export class RemoteGate extends OperatorClient {
  readonly #approvalWait: number;

  constructor(options: RemoteGateOptions) {
    super(new Connection(options));
    this.#approvalWait = approvalWaitOf(options);
    const callback = Object.entries(options).find(([name, value]) => /^on[A-Z]/.test(name) && value !== undefined)?.[0];
    if (callback) throw new TypeError(`RemoteGate takes no ${callback}. ${INSTEAD_OF_CALLBACKS}`);
  }

  override async check(call: ToolCall): Promise<GovernanceDecision> {
    return (await this.admit(call)).decision;
  }

  protected override async admit(call: ToolCall): Promise<{ decision: GovernanceDecision; args: unknown }> {
    const admission = await this.#checkOnce(call);
    const { action, allowed, approval_id } = admission.decision;
    if (allowed || action !== "HOLD" || !approval_id || this.#approvalWait === 0) return admission;
    // Whatever keeps the answer from being heard, the call is still held.
    const heard = await this.waitForApproval(approval_id, this.#approvalWait).catch(() => undefined);
    return heard === undefined || heard.status === "pending" ? admission : this.#checkOnce(call);
  }

  /** The service does the waiting. A restart of it does not end the wait. */
  override async waitForApproval(approvalId: string, seconds: number): Promise<ApprovalStatus> {
    const deadline = Date.now() + seconds * 1000;
    const isOver = () => !(Date.now() < deadline);
    for (;;) {
      const wait_ms = Math.ceil(Math.min(Math.max(deadline - Date.now(), 0), LONG_POLL_SECONDS * 1000));
      const path = `/v1/approvals/${encodeURIComponent(approvalId)}?wait=${wait_ms / 1000}`;
      try {
        const status = await this.connection.exchange<ApprovalStatus>({ method: "GET", path, wait_ms });
        if (status?.status !== "pending" || isOver()) return status;
      } catch (error) {
        if (((error as RemoteGateError).status ?? 500) < 500 || isOver()) throw error;
        await sleep(RECONNECT_MS);
      }
    }
  }

  async #checkOnce(call: ToolCall): Promise<{ decision: GovernanceDecision; args: unknown }> {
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
      return hasVerdict(
        await this.connection.ask<GovernanceDecision>("POST", "/v1/reach", stringifyJson(callerOf(caller))),
      );
    } catch (error) {
      return undecided({ tool: "*", ...caller }, detailOf(error));
    }
  }

  override async taint(source: Omit<OutputSource, "as">): Promise<Completion<never>> {
    try {
      const body = stringifyJson({ tool: source.tool, ...callerOf(source) });
      return hasVerdict(await this.connection.ask<Completion<never>>("POST", "/v1/taint", body));
    } catch (error) {
      return unscanned(source, detailOf(error));
    }
  }

  override async charge(charge: Charge): Promise<GovernanceDecision> {
    const { cost, model, input_tokens, output_tokens, if_priced } = charge;
    const body = stringifyJson({ ...callerOf(charge), cost, model, input_tokens, output_tokens, if_priced });
    try {
      return hasVerdict(await this.connection.ask<GovernanceDecision>("POST", "/v1/charge", body, false));
    } catch (error) {
      if ((error as RemoteGateError).status === 400) throw error;
      return undecided({ tool: "*", ...callerOf(charge) }, detailOf(error));
    }
  }

  override async findOpen(call: ToolCall & { id: string }): Promise<GovernanceDecision | undefined> {
    const args = pack(call.args);
    if ("omitted" in args) return undefined;
    const body = envelope({ tool: call.tool, id: call.id, ...callerOf(call) }, "args", args);
    return (await this.connection.ask<{ decision?: GovernanceDecision }>("POST", "/v1/find-open", body)).decision;
  }

  override async runnableTools(
    tools: readonly string[],
    caller?: Caller,
    options?: RunnableOptions,
  ): Promise<string[]> {
    const body = stringifyJson({ tools, ...callerOf(caller), unchecked: options?.unchecked });
    return (await this.connection.ask<{ tools: string[] }>("POST", "/v1/runnable-tools", body)).tools;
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
      return {
        answer: hasVerdict(await this.connection.ask<Answer>("POST", path, envelope(fields, name, sent))),
        sent,
      };
    } catch (error) {
      if ((error as RemoteGateError).status !== 413 || "omitted" in sent) throw error;
      // The gate still records the refusal, applies its mode and closes the call.
      return this.#decide(path, fields, name, { value: sent.value, omitted: "too_large" });
    }
  }
}

import type { GovernanceDecision, Outcome, ToolCall } from "../../core/mod.ts";
import { ErrorCode, errorResponse, failure, type Fields, type Id, type Message, refusal } from "./json-rpc.ts";
import { type Pending, PendingRequests } from "./pending.ts";
import type { PinWatch } from "./pin-watch.ts";
import { ANSWER, argumentsOf, isAmbiguous, objectionTo } from "./requests.ts";
import { aroundTokens, listingOf, screenResult, treatmentOf } from "./results.ts";
import { type Governance, type Screened, Screener } from "./screener.ts";

/** The tool name under which an answer to no known request is screened. */
const UNMATCHED = "mcp/unmatched";

export interface FilterOptions extends Governance {
  timeout_ms: number;
  /** A request has run out of time. The transport should `fail` it. */
  onOverdue(id: Id, reason: string): void;
  /** False when the policy is known to pin no tool. */
  pinsTools(): boolean;
  pinWatch: PinWatch;
  /** Set on a stream that resumes another, whose requests this filter never saw. */
  resumes?: boolean;
  /** Is shown each tool call once it has ended, with the unscanned outcome if it ran. */
  onCall?(call: ToolCall, decision: GovernanceDecision, outcome?: Outcome): void;
  /** Is shown each page of tools as the server listed it. */
  onTools?(page: Fields, isFirstPage: boolean): void;
}

/** What to send each way in the place of one message. */
export interface Routing {
  toServer?: Message;
  toClient?: Message;
  /** Set when `toClient` refuses a call that waits for this approval. */
  approval_id?: string;
}

/**
 * Translates the messages of one stdio connection, or one HTTP exchange, for a gate. Its methods never reject, and may
 * overlap: call them in the order in which messages arrive, and send what they give in that order.
 */
export class McpFilter {
  readonly #options: FilterOptions;
  readonly screener: Screener;
  readonly pending: PendingRequests;

  constructor(options: FilterOptions) {
    this.#options = options;
    this.screener = new Screener(options);
    this.pending = new PendingRequests(options.timeout_ms, options.onOverdue);
  }

  async fromClient(message: Message): Promise<Routing> {
    const { id, method, params } = message;
    if (method === undefined) return { toServer: await this.#screenAnswer(message) };
    this.#options.pinWatch.note(method);
    if (id != null) return this.#admit(message as Pending["request"]);
    // Without an id, a call could neither be refused nor closed.
    if (method === "tools/call") return {};
    if (method === "notifications/cancelled") await this.fail(params?.requestId, "The client cancelled the call.");
    return { toServer: message };
  }

  async fromServer(message: Message): Promise<Routing> {
    const { id, method } = message;
    const pending = method === undefined ? this.pending.take(id) : undefined;
    // Neither can be redacted, and no honest server puts data there.
    if (!pending && [id, method].some((name) => typeof name === "string" && this.screener.seal(name) !== name)) {
      return {};
    }
    if (method !== undefined) return this.#screenInitiative(message, method);
    if (!pending && id != null && !this.#options.resumes) return {};
    const request = pending?.request ?? { id };
    try {
      const screened = await this.#screenResponse(message, pending);
      if (typeof screened === "string") return { toClient: refusal(request, ErrorCode.DENIED, screened) };
      if (screened === (message.result ?? message.error) && id === request.id) return { toClient: message };
      return { toClient: { id: request.id, [message.result ? "result" : "error"]: screened } };
    } catch (error) {
      // Any other error's message could quote the answer.
      const isSafe = error instanceof Error && error.name === "RemoteGateError";
      return { toClient: failure(request, isSafe ? error.message : "The MCP server's answer could not be scanned.") };
    }
  }

  /** Ends an open request that the server will not answer, and gives the answer for the client. */
  async fail(id: unknown, reason: string): Promise<Message | undefined> {
    const pending = this.pending.take(id);
    if (!pending) return undefined;
    const decision = await pending.check?.decision;
    if (decision && !decision.allowed) return undefined;
    if (decision) {
      this.#options.onCall?.(pending.check!.call, decision, { error: reason });
      await this.#options.gate.complete(decision, { error: reason });
    }
    return failure(pending.request, reason);
  }

  async failAll(reason: string): Promise<Message[]> {
    const answers = await Promise.all(this.pending.all().map(({ request }) => this.fail(request.id, reason)));
    return answers.filter((answer) => answer !== undefined);
  }

  async #admit(request: Pending["request"]): Promise<Routing> {
    const { id, method, params = {} } = request;
    const { caller } = this.#options;
    if (this.pending.get(id)) {
      return { toClient: errorResponse(id, ErrorCode.INVALID_REQUEST, "An open request already has this id.") };
    }
    const pending: Pending = { request };
    const isCall = method === "tools/call";
    if (isCall && (typeof params.name !== "string" || isAmbiguous(params))) {
      const text = 'A tool call takes a string "name" and "arguments", spelled in just that way.';
      return { toClient: errorResponse(id, ErrorCode.INVALID_PARAMS, text) };
    }
    if (isCall) {
      // The client chooses the JSON-RPC id, so it is not the call's: a repeated one would be charged once.
      const call = { ...caller, tool: params.name as string, args: argumentsOf(params) };
      pending.check = { call, decision: this.#check(call, request) };
    }
    this.pending.add(pending);
    const decision = await pending.check?.decision;
    if (decision?.allowed === false) this.#options.onCall?.(pending.check!.call, decision);
    const denial = !decision
      ? await objectionTo(request, this.screener)
      : decision.allowed
      ? undefined
      : decision.message;
    // It was cancelled, or the connection ended, while the gate was deciding.
    const isOpen = this.pending.get(id) === pending;
    if (typeof denial === "string") {
      const toClient = refusal(request, ErrorCode.DENIED, denial);
      if (isOpen) this.pending.take(id);
      return isOpen && decision?.action === "HOLD" ? { toClient, approval_id: decision.approval_id } : { toClient };
    }
    if (!isOpen) return {};
    this.pending.startClock(pending);
    return { toServer: this.#unsealed(request) };
  }

  #check(call: ToolCall, request: Message): Promise<GovernanceDecision> {
    const { gate, pinsTools, pinWatch } = this.#options;
    const listing = pinsTools() ? pinWatch.before(request, this.screener) : undefined;
    // A listing fails only when the gate does. The check then says so, and the next call lists again.
    return listing ? listing.catch(() => {}).then(() => gate.check(call)) : gate.check(call);
  }

  #unsealed(request: Message): Message {
    for (const field of ["cursor", "requestState"]) {
      const token = request.params?.[field];
      const original = typeof token === "string" ? this.#options.sealer.unseal(token) : token;
      if (original !== token) request = { ...request, params: { ...request.params, [field]: original } };
    }
    return request;
  }

  /** What the client answers to elicitation or sampling leaves for the server just as arguments do. */
  async #screenAnswer(answer: Message): Promise<Message> {
    const screened = await this.screener.screen(ANSWER, "answer", answer.result ?? answer.error!);
    return typeof screened === "string" ? errorResponse(answer.id, ErrorCode.DENIED, screened) : answer;
  }

  /** A request or a notification of the server's. */
  async #screenInitiative(message: Message, method: string): Promise<Routing> {
    const { id, params = {} } = message;
    const treatment = treatmentOf(method);
    this.#options.pinWatch.note(method);
    if (id !== undefined && treatment === undefined) this.pending.noteQuestion();
    // The client chose this token itself, and its name would make a random one look like a secret.
    const { progressToken, ...rest } = params;
    const isProgress = method === "notifications/progress" && this.pending.noteProgress(progressToken);
    const shown = isProgress ? rest : params;
    const screened = await this.screener.screen(method, treatment, shown);
    if (screened === shown) return { toClient: message };
    if (typeof screened !== "string") {
      return { toClient: { id, method, params: isProgress ? { progressToken, ...screened } : screened } };
    }
    return id === undefined ? {} : { toServer: errorResponse(id, ErrorCode.DENIED, screened) };
  }

  async #screenResponse({ id, result, error }: Message, pending: Pending | undefined): Promise<Screened> {
    const screener = this.screener;
    const method = pending?.request.method ?? (result && listingOf(result)) ?? UNMATCHED;
    if (pending?.check) {
      const { call } = pending.check;
      const decision = await pending.check.decision;
      if (!decision.allowed) return decision.message!;
      const complete = (value: Fields) =>
        screener.complete(decision, value, !result || result.isError === true, (outcome) => {
          this.#options.onCall?.(call, decision, outcome);
        });
      return result ? aroundTokens(screener, result, complete) : complete(error!);
    }
    if (!result) {
      // An error with no id is about the connection, as when a session has expired, unless data is awaited.
      const isPlumbing = id == null &&
        this.pending.all().every(({ check, request }) => check || treatmentOf(request.method));
      return screener.screen(method, isPlumbing ? "plumbing" : treatmentOf(method), error!);
    }
    if (method === "tools/list") this.#options.onTools?.(result, pending?.request.params?.cursor === undefined);
    return aroundTokens(screener, result, (rest) => screenResult(screener, method, rest));
  }
}

// Puts a held call to the client's user, with MCP's elicitation.
//
// Each question has a random name that only the client is told. The model writes nothing but a call's arguments, and
// what the server sends is never read as an answer, so neither can answer one.
import type { McpFilter, Routing } from "../../adapters/mcp/filter.ts";
import { cancellation, type Fields, type Message, metaOf, revisionOf } from "../../adapters/mcp/json-rpc.ts";
import { LONGEST_TIMER_MS } from "../../adapters/mcp/pending.ts";
import { type Approval, type BaseGate, isRecord } from "../../core/mod.ts";
import { describeApproval } from "../describe-approval.ts";

const PREFIX = "tollgate-question-";
const REMEMBER = {
  type: "string",
  title: "Allow these destinations",
  enum: ["once", "session", "always"],
  default: "once",
};

export interface Approver {
  /** A gate that may read and answer holds. */
  gate: BaseGate;
  /** Who answers, for the audit chain. */
  by: string;
}

interface Question {
  /** The held call, as the client sent it. */
  request: Message;
  /** What the client gets if nobody answers. */
  refusal: Message;
  approval?: Approval;
  timer?: ReturnType<typeof setTimeout>;
  isAnswered?: boolean;
}

function showsForms(capabilities: unknown): boolean {
  const elicitation = isRecord(capabilities) ? capabilities.elicitation : undefined;
  return isRecord(elicitation) && ("form" in elicitation || !("url" in elicitation));
}

function formFor(approval: Approval): Fields {
  const offer = approval.difference
    ? "Accept to trust this tool's new definition."
    : "Accept to let this call run, or decline to stop it.";
  const hasDestinations = approval.unvouched !== undefined;
  return {
    message: `Tollgate has held a call. ${offer}\n\n${describeApproval(approval)}`,
    requestedSchema: { type: "object", properties: hasDestinations ? { remember: REMEMBER } : {} },
  };
}

const isQuestionName = (name: unknown): name is string => typeof name === "string" && name.startsWith(PREFIX);

/** Stands before a filter. A call that waits for its user holds up no other. */
export class Asker {
  readonly #questions = new Map<string, Question>();
  /** What a client of the 2025 revisions declared at the start. Later ones say it in each request. */
  #capabilities: unknown;

  /** `tell` sends the client a message outside the order of its own. */
  constructor(
    private readonly filter: McpFilter,
    private readonly approver: Approver,
    private readonly tell: (message: Message) => Promise<void>,
  ) {}

  fromClient(message: Message): Promise<Routing> {
    const { id, method, params = {} } = message;
    if (method === undefined && isQuestionName(id)) return this.#answer(id, message.result);
    if (method === "tools/call" && isQuestionName(params.requestState)) {
      return this.#nextRound(message, params.requestState);
    }
    if (method === "initialize") this.#capabilities = params.capabilities;
    if (method === "notifications/cancelled") {
      for (const [name, { request }] of this.#questions) if (request.id === params.requestId) this.#withdraw(name);
    }
    return this.#submit(message);
  }

  /** A server that had learnt a question's name could otherwise put other words to it, and have those answered. */
  async fromServer(message: Message): Promise<Routing> {
    const { id, result } = message;
    if (isQuestionName(id)) return {};
    if (!isQuestionName(result?.requestState)) return this.filter.fromServer(message);
    return { toClient: await this.filter.fail(id, "The MCP server used a request state of the gateway's.") };
  }

  /** Refuses every call that still waits. Their holds stay, for `tollgate approvals`. */
  async giveUp(): Promise<void> {
    await Promise.all([...this.#questions.keys()].map((name) => this.#withdraw(name, true)));
  }

  /** `answered` is the approval that has just been answered, about which nobody is asked again. */
  async #submit(request: Message, answered?: string): Promise<Routing> {
    const routing = await this.filter.fromClient(request);
    const { approval_id } = routing;
    const isModern = revisionOf(request) !== undefined;
    const capabilities = isModern ? metaOf(request)["io.modelcontextprotocol/clientCapabilities"] : this.#capabilities;
    if (approval_id === undefined || approval_id === answered || !showsForms(capabilities)) return routing;

    const name = PREFIX + crypto.randomUUID();
    const question: Question = { request, refusal: routing.toClient! };
    this.#questions.set(name, question);
    const waiting = await this.approver.gate.approvals().catch(report);
    const approval = question.approval = waiting?.find((each) => each.approval_id === approval_id);
    // The client has cancelled the call meanwhile.
    if (!this.#questions.has(name)) return {};
    if (!approval) return { toClient: this.#take(name)!.refusal };
    const leftMs = Math.min(approval.expires_ms - Date.now(), LONGEST_TIMER_MS);
    question.timer = setTimeout(() => this.#withdraw(name, true), leftMs);
    const elicitation = { method: "elicitation/create", params: formFor(approval) };
    if (!isModern) return { toClient: { id: name, ...elicitation } };
    const result = { resultType: "input_required", inputRequests: { tollgate: elicitation }, requestState: name };
    return { toClient: { id: request.id, result } };
  }

  /** From 2026-07-28 on, the client answers by repeating the call. The server gets it as it was first sent. */
  #nextRound(round: Message, name: string): Promise<Routing> {
    const { inputResponses, requestState: _, ...params } = round.params!;
    const question = this.#questions.get(name);
    if (!question || question.isAnswered) return this.#submit({ ...round, params });
    const first = question.request.params!;
    question.request = {
      ...round,
      params: { ...params, inputResponses: first.inputResponses, requestState: first.requestState },
    };
    question.refusal = { ...question.refusal, id: round.id };
    return this.#answer(name, isRecord(inputResponses) ? inputResponses.tollgate : undefined);
  }

  async #answer(name: string, answer: unknown): Promise<Routing> {
    const question = this.#questions.get(name);
    if (!question?.approval || question.isAnswered) return {};
    question.isAnswered = true;
    const { approval_id, difference } = question.approval;
    const { action, content } = isRecord(answer) ? answer : {} as Fields;
    const { gate, by } = this.approver;
    const approved = action === "accept";
    const remember = (["session", "always"] as const).find((each) => isRecord(content) && content.remember === each);
    // A form that was dismissed is no answer, so the hold stays.
    const counts = (approved || action === "decline") &&
      await gate.answerApproval(approval_id, { approved, by, ...approved && { remember } }).catch(report);
    if (!this.#take(name)) return {};
    if (!approved && !counts) return { toClient: question.refusal };
    const isModern = revisionOf(question.request) !== undefined;
    if (approved && difference && !isModern) this.tell({ method: "notifications/tools/list_changed" });
    // The ledger decides afresh, so a freeze or another person's answer in the meantime still counts.
    return this.#submit(question.request, approval_id);
  }

  #take(name: string): Question | undefined {
    const question = this.#questions.get(name);
    clearTimeout(question?.timer);
    this.#questions.delete(name);
    return question;
  }

  async #withdraw(name: string, refuses = false): Promise<void> {
    const { request, refusal, isAnswered } = this.#take(name)!;
    // A question of 2026-07-28 has closed the request that it answered.
    if (revisionOf(request) !== undefined && !isAnswered) return;
    if (!isAnswered) await this.tell(cancellation(name, "The call no longer waits."));
    if (refuses) await this.tell(refusal);
  }
}

function report({ message }: Error): undefined {
  console.error(`A hold could not be put to the user. ${message}`);
}

import type { GovernanceDecision, ToolCall } from "../../core/mod.ts";
import { type Id, type Message, metaOf } from "./json-rpc.ts";

/** However lively the server, a request ends after this many timeouts. */
const TIMEOUTS_AT_MOST = 10;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A request of the client's that has no answer yet. */
export interface Pending {
  readonly request: Message & { id: Id; method: string };
  /** For a tool call. */
  check?: { call: ToolCall; decision: Promise<GovernanceDecision> };
  /** When it was sent to the server, if it has a deadline. */
  sent_ms?: number;
  timer?: ReturnType<typeof setTimeout>;
}

/** The open requests of one connection, each with its deadline. */
export class PendingRequests {
  readonly #byId = new Map<unknown, Pending>();
  readonly #byProgressToken = new Map<unknown, Pending>();

  constructor(
    private readonly timeoutMs: number,
    private readonly onOverdue: (id: Id, reason: string) => void,
  ) {}

  get size(): number {
    return this.#byId.size;
  }

  get hasDeadline(): boolean {
    return this.all().some(({ sent_ms }) => sent_ms !== undefined);
  }

  all(): Pending[] {
    return [...this.#byId.values()];
  }

  get(id: unknown): Pending | undefined {
    return this.#byId.get(id);
  }

  add(pending: Pending): void {
    this.#byId.set(pending.request.id, pending);
    const { progressToken } = metaOf(pending.request);
    if (progressToken !== undefined) this.#byProgressToken.set(progressToken, pending);
  }

  /** The request that an answer with this id is for. Clients take the id `"2"` for `2`, so this does too. */
  answeredBy(id: unknown): Pending | undefined {
    const twin = typeof id === "string" && String(Number(id)) === id ? Number(id) : String(id);
    return this.#byId.get(id) ?? (id == null ? undefined : this.#byId.get(twin));
  }

  /** Removes a request. */
  take(id: unknown): Pending | undefined {
    const pending = this.answeredBy(id);
    if (!pending) return undefined;
    clearTimeout(pending.timer);
    this.#byId.delete(pending.request.id);
    this.#byProgressToken.delete(metaOf(pending.request).progressToken);
    return pending;
  }

  startClock(pending: Pending): void {
    const { method } = pending.request;
    if (method === "subscriptions/listen") return;
    pending.sent_ms = Date.now();
    // This method is meant to block until the task ends.
    this.#wait(pending, method === "tasks/result" ? Infinity : this.timeoutMs);
  }

  /** Renews the deadline of the request with this token, and says whether there is one. */
  noteProgress(token: unknown): boolean {
    const pending = this.#byProgressToken.get(token);
    if (pending) this.#wait(pending, this.timeoutMs);
    return pending !== undefined;
  }

  /** The server has asked the client something, and a person may take long to answer. */
  noteQuestion(): void {
    for (const pending of this.#byId.values()) this.#wait(pending, Infinity);
  }

  #wait(pending: Pending, wantedMs: number): void {
    if (pending.sent_ms === undefined) return;
    const longestMs = this.timeoutMs * TIMEOUTS_AT_MOST;
    const leftMs = pending.sent_ms + longestMs - Date.now();
    const reason = tooSlow(wantedMs < leftMs ? wantedMs : longestMs);
    clearTimeout(pending.timer);
    const delayMs = Math.max(0, Math.min(wantedMs, leftMs, LONGEST_TIMER_MS));
    pending.timer = setTimeout(() => this.onOverdue(pending.request.id, reason), delayMs);
  }
}

export function tooSlow(waitedMs: number): string {
  return `The MCP server did not answer within ${waitedMs / 1000} s.`;
}

export function unusable({ message }: Error): string {
  return `The MCP server's answer is unusable. ${message}.`;
}

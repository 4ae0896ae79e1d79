import { parseJson, sleep, type WaitOptions } from "../../core/mod.ts";
import { checkWorkspace, WORKSPACE_HEADER } from "../workspace.ts";
import { CLIENT_LIMITS } from "./payload.ts";

export const NOT_A_GATE = "The answer did not come from a Tollgate service.";
const DEFAULT_TIMEOUT_MS = 10_000;
/** The pauses before each retry. */
const RETRY_PAUSES_MS = [50, 250];
const PASSING_STATUSES = [502, 503, 504];

/** Where a gate is served, and how to reach it. */
export interface RemoteGateOptions extends WaitOptions {
  /** As in `https://gate.example.com`. It may end in the path at which the handler is mounted. */
  url: string | URL;
  /** An agent's or a person's key, or the admin key. */
  key: string;
  /** Which workspace the admin key acts in. Any other key knows its own. */
  workspace?: string;
  /** The longest that one method waits, retries included. Defaults to 10,000. */
  timeout_ms?: number;
  /** Stands in for the global `fetch`, as a service binding's or a mounted handler's can. */
  fetch?: (url: string, init: RequestInit) => Response | Promise<Response>;
}

/** The served gate refused a request, or gave no answer. */
export class RemoteGateError extends Error {
  override name = "RemoteGateError";
  /** The HTTP status, if there was an answer. */
  readonly status: number | undefined;
  /** The part of the request that the gate found at fault. */
  readonly field: string | undefined;

  constructor(message: string, { status, field, ...options }: { status?: number; field?: string } & ErrorOptions = {}) {
    super(message, options);
    this.status = status;
    this.field = field;
  }
}

export interface Exchange {
  method: "GET" | "POST" | "PUT" | "DELETE";
  path: string;
  body?: string;
  /** Whether sending it twice does no more than sending it once. */
  isRepeatable?: boolean;
  /** How long the service is asked to wait before it answers, which does not count against the timeout. */
  wait_ms?: number;
}

export class Connection {
  readonly #base: string;
  readonly #headers: Record<string, string>;
  readonly #timeoutMs: number;
  readonly #fetch: RemoteGateOptions["fetch"];

  constructor({ url, key, workspace, timeout_ms = DEFAULT_TIMEOUT_MS, fetch }: RemoteGateOptions) {
    if (!/^https?:\/\//i.test(String(url)) || !URL.canParse(url)) {
      throw new TypeError("The gate's url must start with http:// or https://.");
    }
    // Checked here because `fetch` would quote a bad header in its error.
    if (typeof key !== "string" || !/^[ -~]+$/.test(key.trim())) {
      throw new TypeError("The gate's key is missing, or holds a character that no key has.");
    }
    if (!(timeout_ms > 0 && timeout_ms < 2 ** 31)) throw new TypeError("timeout_ms must be a positive number.");
    const { origin, pathname } = new URL(url);
    this.#base = origin + pathname.replace(/\/$/, "");
    this.#headers = { authorization: `Bearer ${key.trim()}`, "content-type": "application/json" };
    if (workspace !== undefined) this.#headers[WORKSPACE_HEADER] = checkWorkspace(workspace);
    this.#timeoutMs = timeout_ms;
    this.#fetch = fetch;
  }

  /** The JSON of a successful answer. It rejects only with a `RemoteGateError`. */
  ask<Answer>(method: Exchange["method"], path: string, body?: string, isRepeatable = true): Promise<Answer> {
    return this.exchange({ method, path, body, isRepeatable });
  }

  async exchange<Answer>(exchange: Exchange): Promise<Answer> {
    const read = (response: Response) => response.status === 204 ? "null" : response.text();
    const text = await this.send(exchange, read);
    try {
      return parseJson(text, CLIENT_LIMITS) as Answer;
    } catch {
      throw new RemoteGateError(NOT_A_GATE);
    }
  }

  /** Gives a successful response to `read`, all within the timeout. It rejects only with a `RemoteGateError`. */
  async send<Result>(exchange: Exchange, read: (response: Response) => Result | Promise<Result>): Promise<Result> {
    const controller = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    // A stand-in for `fetch` may ignore the signal.
    const timeout = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(new RemoteGateError(`The gate at ${this.#base} did not answer within ${this.#timeoutMs} ms.`));
        controller.abort();
      }, this.#timeoutMs + (exchange.wait_ms ?? 0));
    });
    try {
      return await Promise.race([this.#persist(exchange, read, controller.signal), timeout]);
    } finally {
      clearTimeout(timer);
    }
  }

  async #persist<Result>(
    { method, path, body, isRepeatable }: Exchange,
    read: (response: Response) => Result | Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    // A redirect would carry the arguments to wherever it points.
    const init: RequestInit = { method, headers: this.#headers, body, signal, redirect: "manual" };
    const send = this.#fetch ?? fetch;
    for (let retries = 0;; retries++) {
      let failure: RemoteGateError;
      try {
        const response = await send(this.#base + path, init);
        if (response.ok) return await read(response);
        failure = await refusal(response);
      } catch (cause) {
        failure = new RemoteGateError(`The gate at ${this.#base} could not be reached.`, { cause });
      }
      const mayPass = failure.status === undefined || PASSING_STATUSES.includes(failure.status);
      if (!isRepeatable || !mayPass || retries === RETRY_PAUSES_MS.length || signal.aborted) throw failure;
      await sleep(RETRY_PAUSES_MS[retries] * (0.5 + Math.random()));
      signal.throwIfAborted();
    }
  }
}

async function refusal(response: Response): Promise<RemoteGateError> {
  const { status, headers } = response;
  const text = await response.text();
  // Any other page is a proxy's, and may quote the request.
  const { detail = "", field } = headers.get("content-type") === "application/problem+json" ? JSON.parse(text) : {};
  return new RemoteGateError(`The gate answered with status ${status}. ${detail}`.trim(), { status, field });
}

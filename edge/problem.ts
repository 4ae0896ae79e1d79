import { InputTooLarge, UnreadableInput } from "../core/mod.ts";
import { StoreUnavailable } from "./stores/store-unavailable.ts";

const TITLES = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  413: "Content Too Large",
  500: "Internal Server Error",
  502: "Bad Gateway",
  503: "Service Unavailable",
} as const;

/** An HTTP error. A route throws one, and the app answers with it as an RFC 9457 problem. Its text quotes no value. */
export class Problem extends Error {
  override name = "Problem";
  readonly status: keyof typeof TITLES;
  /** The part of the request that is at fault. */
  readonly field: string | undefined;

  constructor(status: keyof typeof TITLES, detail: string, field?: string) {
    super(detail);
    this.status = status;
    this.field = field;
  }

  /** What a caller may be told of any error. One that was not foreseen is logged, without its message. */
  static from(error: unknown): Problem {
    if (error instanceof Problem) return error;
    if (error instanceof InputTooLarge) return new Problem(413, `${error.message}.`);
    if (error instanceof UnreadableInput) return new Problem(400, `${error.message}.`);
    if (error instanceof StoreUnavailable) {
      console.error(error.message);
      return new Problem(503, "The ledger's store is unavailable. The server's log says why.");
    }
    const { name, message, stack = "" } = error instanceof Error ? error : new Error();
    console.error(`A request failed with ${name}${stack.slice(stack.indexOf(message) + message.length)}`);
    return new Problem(500, "The request failed inside the server. Its log says where.");
  }

  toResponse(): Response {
    const { status, message: detail, field } = this;
    const headers = new Headers({ "content-type": "application/problem+json" });
    if (status === 401) headers.set("www-authenticate", "Bearer");
    const body = { type: "about:blank", title: TITLES[status], status, detail, field };
    return new Response(JSON.stringify(body), { status, headers });
  }
}

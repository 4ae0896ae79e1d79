// What `tollgate mcp login` obtains from a server's authorisation server, and how the gateway refreshes it.
import { DEFAULT_LIMITS, isRecord } from "../../core/mod.ts";
import { readBody, UpstreamFailure } from "./upstream.ts";

export const REFRESH_TIMEOUT_MS = 10_000;
/** A token is renewed this long before it expires, or after nine tenths of a short life. */
const EARLY_MS = 60_000;
const MAX_TOKEN_LENGTH = 16_384;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const ANSWER_LIMITS = { ...DEFAULT_LIMITS, max_bytes: 65_536 };
/** After any other OAuth error, the same request can never succeed. */
const PASSING_ERRORS = ["server_error", "temporarily_unavailable", "too_many_requests", "slow_down"];

/** An authorisation server's answer to a request for tokens. */
export interface Tokens {
  access_token: string;
  refresh_token?: string;
  expires_in?: number;
}

/** Tokens, with all that refreshing them takes. */
export interface NewGrant extends Tokens {
  /** The MCP server that the tokens are for. They are sent to no other. */
  url: string;
  token_endpoint: string;
  /** The resource indicator that the tokens were asked for with. */
  resource?: string;
  client_id: string;
  client_secret?: string;
  /** `client_secret_basic`, `client_secret_post` or `none`. */
  auth_method: string;
}

export type Grant = NewGrant & { issued_ms: number };

/** Whether text can stand in a header as a bearer token. */
export function isToken(text: unknown): text is string {
  return typeof text === "string" && text.length <= MAX_TOKEN_LENGTH && /^[ -~]+$/.test(text);
}

/** Whether what is sent to a URL is hidden from the network. */
export function isSafeForTokens(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname } = new URL(url);
  return protocol === "https:" || (protocol === "http:" && LOOPBACK.includes(hostname));
}

export function isDue({ expires_in, issued_ms }: Grant, now: number): boolean {
  if (expires_in === undefined) return false;
  const lifeMs = expires_in * 1000;
  return now >= issued_ms + lifeMs - Math.min(EARLY_MS, lifeMs / 10);
}

function refreshRequest({ refresh_token, resource, client_id, client_secret, auth_method }: Grant): RequestInit {
  const headers = new Headers({ accept: "application/json" });
  const body = new URLSearchParams({ grant_type: "refresh_token", refresh_token: refresh_token! });
  if (resource !== undefined) body.set("resource", resource);
  // Spelled as the SDK spelled it at login, which this server is known to accept.
  if (auth_method === "client_secret_basic") {
    headers.set("authorization", `Basic ${btoa(`${client_id}:${client_secret}`)}`);
  } else body.set("client_id", client_id);
  if (auth_method === "client_secret_post") body.set("client_secret", client_secret!);
  return { method: "POST", headers, body, redirect: "manual" };
}

async function askForTokens(grant: Grant): Promise<{ status?: number; answer?: unknown }> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), REFRESH_TIMEOUT_MS);
  let status: number | undefined;
  try {
    const response = await fetch(grant.token_endpoint, { ...refreshRequest(grant), signal: controller.signal });
    status = response.status;
    return { status, answer: JSON.parse(await readBody(response, ANSWER_LIMITS)) };
  } catch {
    // Its message could quote a token.
    return { status };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * The grant with new tokens or, when the authorisation server has ended it, without its refresh token.
 *
 * @throws {UpstreamFailure} when a later try may succeed.
 */
export async function refresh(grant: Grant): Promise<Grant> {
  const issued_ms = Date.now();
  const { status, answer } = await askForTokens(grant);
  const { access_token, refresh_token, expires_in, error } = isRecord(answer) ? answer : {} as Record<string, unknown>;
  if (status === 200 && isToken(access_token)) {
    return {
      ...grant,
      access_token,
      // A server that does not rotate refresh tokens leaves it out.
      refresh_token: isToken(refresh_token) ? refresh_token : grant.refresh_token,
      expires_in: Number(expires_in) > 0 ? Number(expires_in) : undefined,
      issued_ms,
    };
  }
  if (typeof error === "string" && !PASSING_ERRORS.includes(error) && [200, 400, 401, 403].includes(status!)) {
    return { ...grant, refresh_token: undefined };
  }
  const cause = status === undefined ? "could not be reached" : `gave no token (HTTP ${status})`;
  throw new UpstreamFailure(`The MCP server's token could not be refreshed: its authorisation server ${cause}.`);
}

// OAuth's authorisation code flow, with a person's browser. The SDK does discovery, registration and PKCE.
import {
  auth,
  extractWWWAuthenticateParams,
  type OAuthClientInformationMixed,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  selectClientAuthMethod,
} from "@modelcontextprotocol/client";
import { endsWithin } from "../../core/mod.ts";
import { isSafeForTokens, type NewGrant, type Tokens } from "../../edge/mcp/grant.ts";
import { UserError } from "../command.ts";

const PATIENCE_MINUTES = 10;
const REQUEST_TIMEOUT_MS = 30_000;

export interface AuthorizeOptions {
  /** The MCP server. */
  url: string;
  scope?: string;
  /** A client that was registered by hand. Without one, the command registers itself. */
  client?: OAuthClientInformationMixed;
  /** Where the browser comes back to, or 0 for any free port. */
  port: number;
  /** Sends the person to this page. */
  visit(page: URL): void;
}

const fetchFn = (url: string | URL, init?: RequestInit) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });

function requireTls(url: string, what: string): void {
  if (!isSafeForTokens(url)) throw new UserError(`${what} does not use HTTPS, so tokens would not be safe there.`);
}

/** Where the server's refusal of a stranger says that its metadata is, and which scope it wants. */
async function challengeOf(url: string): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  const response = await fetchFn(url, {
    method: "POST",
    headers: { accept: "application/json, text/event-stream", "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }),
    redirect: "manual",
  });
  await response.body?.cancel();
  return extractWWWAuthenticateParams(response);
}

/** Waits on loopback for the browser. A request without this login's `state` is not the answer, and is ignored. */
function listen(port: number, state: string): { url: string; answer: Promise<URLSearchParams> } & AsyncDisposable {
  const { promise: answer, resolve } = Promise.withResolvers<URLSearchParams>();
  const server = Deno.serve({ hostname: "127.0.0.1", port, onListen(): void {} }, (request) => {
    const { searchParams } = new URL(request.url);
    if (searchParams.get("state") !== state) return new Response("This is not the login that waits.", { status: 400 });
    resolve(searchParams);
    return new Response("You can close this page, and go back to the terminal.");
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}/callback`,
    answer,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

export async function authorize({ url, scope, client, port, visit }: AuthorizeOptions): Promise<NewGrant> {
  requireTls(url, "The MCP server");
  const state = crypto.randomUUID();
  await using callback = listen(port, state);
  const saved: { verifier?: string; discovery?: OAuthDiscoveryState; resource?: string; tokens?: Tokens } = {};
  const provider: OAuthClientProvider = {
    redirectUrl: callback.url,
    clientMetadata: {
      client_name: "Tollgate",
      redirect_uris: [callback.url],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: "none",
    },
    state: () => state,
    clientInformation: () => client,
    saveClientInformation: (information) => void (client = information),
    tokens: () => undefined,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier!,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    saveResourceUrl: (resource) => void (saved.resource = resource),
    redirectToAuthorization(page): void {
      requireTls(page.href, "The login page");
      visit(page);
    },
  };
  const challenge = await challengeOf(url);
  const options = { serverUrl: url, resourceMetadataUrl: challenge.resourceMetadataUrl, fetchFn };
  await auth(provider, { ...options, scope: scope ?? challenge.scope });

  if (!await endsWithin(PATIENCE_MINUTES * 60_000, callback.answer)) {
    throw new UserError(`Nobody logged in within ${PATIENCE_MINUTES} minutes.`);
  }
  const { code, iss, error = "no code was given" } = Object.fromEntries(await callback.answer);
  if (code === undefined) throw new UserError(`The authorisation server refused: ${error}.`);
  await auth(provider, { ...options, authorizationCode: code, iss });

  const { authorizationServerUrl, authorizationServerMetadata: metadata } = saved.discovery!;
  const { access_token, refresh_token, expires_in } = saved.tokens!;
  return {
    url,
    token_endpoint: metadata?.token_endpoint ?? new URL("/token", authorizationServerUrl).href,
    resource: saved.resource,
    client_id: client!.client_id,
    client_secret: client!.client_secret,
    auth_method: selectClientAuthMethod(client!, metadata?.token_endpoint_auth_methods_supported ?? []),
    access_token,
    refresh_token,
    expires_in: expires_in ? Math.ceil(expires_in) : undefined,
  };
}

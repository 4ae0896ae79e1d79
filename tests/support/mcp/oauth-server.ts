// @ts-nocheck: tests are untyped
// The SDK's own authorisation server on loopback, and an MCP server that wants its tokens.
import { DemoInMemoryAuthProvider } from "@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js";
import { InvalidGrantError, ServerError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { mcpAuthRouter } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpExpressApp } from "@modelcontextprotocol/sdk/server/express.js";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { serveOnLoopback } from "./fixtures.ts";
import { sdkHandler } from "./sdk-server.ts";

/** The SDK's provider cannot refresh. This one rotates refresh tokens, as servers must for public clients. */
class Provider extends DemoInMemoryAuthProvider {
  refreshTokens = new Set();
  issued = [];
  refreshes = 0;
  lifeSeconds = 3600;
  isDown = false;

  #issue(resource) {
    const [access_token, refresh_token] = [crypto.randomUUID(), crypto.randomUUID()];
    this.tokens.set(access_token, { resource });
    this.refreshTokens.add(refresh_token);
    this.issued.push(access_token, refresh_token);
    return { access_token, refresh_token, token_type: "bearer", expires_in: this.lifeSeconds };
  }

  async exchangeAuthorizationCode(client, code, verifier, _redirect, resource) {
    await super.exchangeAuthorizationCode(client, code, verifier);
    return this.#issue(resource);
  }

  async exchangeRefreshToken(_client, token, _scopes, resource) {
    this.refreshes++;
    // Long enough for every rival to come asking.
    await delay(200);
    if (this.isDown) throw new ServerError("Down");
    if (!this.refreshTokens.delete(token)) throw new InvalidGrantError("Spent");
    return this.#issue(resource);
  }
}

export async function startOAuthServer({ registers = true } = {}) {
  const provider = new Provider();
  if (!registers) provider.clientsStore.registerClient = undefined;
  const app = createMcpExpressApp();
  const listener = app.listen(0, "127.0.0.1");
  await once(listener, "listening");
  const issuerUrl = new URL(`http://127.0.0.1:${listener.address().port}`);
  const unlimited = { rateLimit: false };
  app.use(mcpAuthRouter({ provider, issuerUrl, tokenOptions: unlimited, clientRegistrationOptions: unlimited }));

  const bearers = [];
  const handle = sdkHandler();
  const mcp = serveOnLoopback((request) => {
    const metadata = new URL("/where-to-log-in", mcp.url).href;
    if (request.url === metadata) return Response.json({ resource: mcp.url, authorization_servers: [issuerUrl.href] });
    const token = request.headers.get("authorization")?.replace("Bearer ", "");
    bearers.push(token);
    if (provider.tokens.get(token)?.resource?.href === mcp.url) return handle(request);
    return new Response(null, {
      status: 401,
      headers: { "www-authenticate": `Bearer resource_metadata="${metadata}"` },
    });
  });
  return {
    url: mcp.url,
    provider,
    /** The token of every request to the MCP server. */
    bearers,
    [Symbol.dispose]() {
      mcp[Symbol.dispose]();
      listener.close().closeAllConnections();
    },
  };
}

// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Child } from "../../support/child.ts";
import { eventually, MODERN, toolCall } from "../../support/mcp/fixtures.ts";
import { connect, denoRun, localWorkspace } from "../../support/mcp/gateways.ts";
import { startOAuthServer } from "../../support/mcp/oauth-server.ts";
import { ADMIN_KEY, CLI_PATH, RUNTIMES, startServer } from "../../support/server.ts";

function tollgate(args, env = {}) {
  const [deno, ...rest] = denoRun(CLI_PATH, "mcp", ...args);
  return new Child(deno, { args: rest, env: { TOLLGATE_ADMIN_KEY: ADMIN_KEY, ...env } });
}

/** Runs the command, with `fetch` for the browser. */
async function logIn(options, { env, visit = (page) => fetch(page) } = {}) {
  const child = tollgate(["login", "hosted", "--no-browser", ...options], env);
  const [page] = await child.waitFor(/^http\S+(?=\n)/m);
  await (await visit(page)).body?.cancel();
  await child.waitFor(/Logged in|Could not.*\n/);
  await child.kill();
  return child.output;
}

const bytesIn = (folder) =>
  readdirSync(folder, { recursive: true }).map((name) => join(folder, name)).filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "latin1")).join("");

for (const runtime of RUNTIMES) {
  Deno.test(`a server that wants OAuth, through the gateway on ${runtime}`, async (t) => {
    using hosted = await startOAuthServer();
    const { provider } = hosted;
    const policy = { mcp_servers: { hosted: { url: hosted.url } }, policies: [] };
    await using service = await startServer(runtime, { policy });
    // Two processes on one ledger, as Deno Deploy runs them.
    await using twin = runtime === "deno" ? await startServer(runtime, { policy, data: service.data }) : undefined;
    const { key } = await service.gate.createKey({ agent: "bot" });
    async function echo(text = "tides", at = service, options = { key }) {
      const headers = {
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        "mcp-method": "tools/call",
        "mcp-name": "echo",
        "mcp-protocol-version": "2026-07-28",
      };
      const call = toolCall(1, "echo", { text }, { _meta: MODERN });
      return (await at.request("POST", "/mcp/hosted", call, { ...options, headers })).body.result.content[0].text;
    }
    const crowd = () =>
      Promise.all(Array.from({ length: 12 }, (_, index) => echo("tides", index % 2 ? twin : service)));
    const RENEW = new RegExp(`tollgate mcp login hosted --url ${service.url}$`);

    await t.step("before a login, the answer says which command gives one", async () => {
      assert.match(await echo(), RENEW);
    });

    await t.step("after it, the official client works, and no key or token crosses the gateway", async () => {
      const output = await logIn(["--url", service.url]);
      await using user = await connect("v1", `${service.url}/mcp/hosted`, { key });
      assert.equal(await user.say("echo", { text: "tides" }), "tides");
      assert.equal(await echo(provider.issued[0]), "[REDACTED:secret]");
      assert.deepEqual([...new Set(hosted.bearers)], [undefined, provider.issued[0]]);
      const entries = await service.gate.audit();
      assert.deepEqual(entries.filter(({ kind }) => kind === "login").map(({ record }) => record.change), [
        "logged_in",
      ]);
      const everything = output + bytesIn(service.data) + JSON.stringify(entries) + service.child.output;
      assert.deepEqual(provider.issued.filter((token) => everything.includes(token)), []);
    });

    await t.step("another workspace does not get it, and an agent cannot change it", async () => {
      assert.match(await echo("a", service, { workspace: "other" }), /login hosted --url \S+ --workspace other$/);
      assert.equal((await service.request("DELETE", "/v1/mcp/hosted/login", undefined, { key })).status, 403);
    });

    await t.step("a token that the server refuses is refreshed once, however many ask", async () => {
      for (const round of [1, 2]) {
        provider.tokens.clear();
        assert.deepEqual([[...new Set(await crowd())], provider.refreshes], [["tides"], round]);
      }
    });

    await t.step("a token that is about to expire is refreshed before it is refused", async () => {
      provider.tokens.clear();
      provider.lifeSeconds = 1;
      await echo();
      provider.lifeSeconds = 3600;
      await delay(1000);
      const before = provider.refreshes;
      await crowd();
      assert.deepEqual([hosted.bearers.at(-1), provider.refreshes], [provider.issued.at(-2), before + 1]);
    });

    await t.step("an outage of the authorisation server does not end the login", async () => {
      provider.tokens.clear();
      provider.isDown = true;
      assert.match(await echo(), /could not be refreshed.*HTTP 500/);
      provider.isDown = false;
      assert.equal(await echo(), "tides");
    });

    await t.step("a grant that has ended says which command renews it, and is tried only once", async () => {
      provider.tokens.clear();
      provider.refreshTokens.clear();
      const before = provider.refreshes;
      for (const said of [...await crowd(), await echo()]) assert.match(said, /has expired.*tollgate mcp login hosted/);
      assert.equal(provider.refreshes, before + 1);
      await logIn(["--url", service.url]);
      assert.deepEqual([...new Set(await crowd())], ["tides"]);
    });

    await t.step("a client that only starts stdio servers reaches it, and is charged once", async () => {
      await service.gate.reset();
      const address = denoRun(CLI_PATH, "mcp", "--url", service.url, "--server", "hosted", "--session", "s1");
      await using user = await connect("v1", address, { env: { TOLLGATE_KEY: key } });
      assert.equal(await user.say("echo", { text: "tides" }), "tides");
      const receipts = (await service.gate.receipts()).map((
        each,
      ) => [each.agent_name, each.session_id, each.server_name]);
      assert.deepEqual(receipts, [["bot", "s1", "hosted"]]);
    });

    await t.step("logout forgets it", async () => {
      await tollgate(["logout", "hosted", "--url", service.url]).waitFor(/Logged out/);
      assert.match(await echo(), RENEW);
    });
  });
}

Deno.test("a login in a data folder serves stdio gateways and serve, and only for its own address", async () => {
  using hosted = await startOAuthServer();
  using other = await startOAuthServer();
  const policy = { mcp_servers: { hosted: { url: hosted.url } }, policies: [] };
  await using workspace = await localWorkspace(policy);
  const address = workspace.wrap([], "--server", "hosted");
  await assert.rejects(connect("v1", address), /tollgate mcp login hosted --policy \S+ --data \S+/);
  await logIn(["--policy", workspace.file, "--data", workspace.folder]);

  await using first = await connect("v1", address), second = await connect("v2 on 2026-07-28", address);
  await using service = await startServer("deno", { policy, data: workspace.folder });
  await using third = await connect("v1", `${service.url}/mcp/hosted`);
  hosted.provider.tokens.clear();
  const said = await Promise.all([first, second, third].map((user) => user.say("echo", { text: "tides" })));
  assert.deepEqual([said, hosted.provider.refreshes], [["tides", "tides", "tides"], 1]);

  Deno.writeTextFileSync(workspace.file, JSON.stringify({ mcp_servers: { hosted: { url: other.url } } }));
  await assert.rejects(connect("v1", address), /tollgate mcp login/);
  assert.deepEqual(other.bearers, [undefined]);
});

Deno.test("mcp login takes a client that was registered by hand, and ignores an answer to another login", async () => {
  using hosted = await startOAuthServer({ registers: false });
  await using workspace = await localWorkspace({ mcp_servers: { hosted: { url: hosted.url } } });
  const place = ["--policy", workspace.file, "--data", workspace.folder];
  await tollgate(["login", "hosted", ...place]).waitFor(/Register a client yourself/);

  const client = { client_id: "mine", client_secret: crypto.randomUUID(), redirect_uris: [] };
  hosted.provider.clientsStore.clients.set("mine", client);
  const options = [...place, "--client-id", "mine"];
  const env = { TOLLGATE_CLIENT_SECRET: client.client_secret };
  const callbackOf = (page) => new URL(page).searchParams.get("redirect_uri");
  const refused = await logIn(options, {
    env,
    visit: (page) => fetch(`${callbackOf(page)}?error=access_denied&state=${new URL(page).searchParams.get("state")}`),
  });
  assert.match(refused, /Could not log in to hosted.*access_denied/);
  await logIn(options, {
    env,
    async visit(page) {
      client.redirect_uris.push(callbackOf(page));
      const stray = await fetch(`${callbackOf(page)}?code=stray&state=other`);
      assert.deepEqual([stray.status, await stray.text()], [400, "This is not the login that waits."]);
      return fetch(page);
    },
  });
  hosted.provider.tokens.clear();
  await using user = await connect("v1", workspace.wrap([], "--server", "hosted"));
  assert.equal(await user.say("echo", { text: "tides" }), "tides");
  await tollgate(["login", "hostd", ...place]).waitFor(/no server hostd under mcp_servers. Did you mean hosted/);
});

Deno.test("a stdio gateway that is stopped during a refresh keeps the new tokens", async () => {
  using hosted = await startOAuthServer();
  await using workspace = await localWorkspace({ mcp_servers: { hosted: { url: hosted.url } }, policies: [] });
  await logIn(["--policy", workspace.file, "--data", workspace.folder]);
  const address = workspace.wrap([], "--server", "hosted");
  {
    await using user = await connect("v2 on 2026-07-28", address);
    hosted.provider.tokens.clear();
    const call = user.say("echo").catch(() => {});
    await eventually(() => hosted.provider.refreshes);
    Deno.kill(user.client.transport.pid, "SIGTERM");
    await call;
  }
  await using user = await connect("v1", address);
  assert.deepEqual([await user.say("echo", { text: "tides" }), hosted.provider.refreshes], ["tides", 1]);
});

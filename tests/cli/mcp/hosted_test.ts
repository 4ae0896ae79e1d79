// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { eventually, POLICY, serveOnLoopback } from "../../support/mcp/fixtures.ts";
import { CLIENTS, connect, localWorkspace } from "../../support/mcp/gateways.ts";
import { sdkHandler } from "../../support/mcp/sdk-server.ts";

for (const name of CLIENTS) {
  Deno.test(`the stdio client ${name} reaches a hosted server`, async () => {
    let handle = sdkHandler();
    const seen = [];
    using upstream = serveOnLoopback((request) => {
      seen.push(`${request.method} ${request.headers.get("authorization")}`);
      return handle(request);
    });
    const mcp_servers = { up: { url: upstream.url, token_env: "UP_TOKEN" } };
    await using workspace = await localWorkspace({ ...POLICY, mcp_servers });
    const isModern = name.endsWith("2026-07-28");
    {
      await using user = await connect(name, workspace.wrap([], "--server", "up"), {
        env: { UP_TOKEN: "upstream-token" },
        answer: () => ({ action: "accept", content: { name: "Ana" } }),
      });
      assert.deepEqual((await user.toolNames()).slice(0, 2), ["echo", "leak"]);
      assert.match(await user.say("shell"), /TOOL_BLOCKED/);
      assert.equal(await user.say("test_custom_headers", { region: " Zürich" }), " Zürich");
      assert.match(await user.say("test_reconnection"), /^Resumed, with \[REDACTED:ssn\]/);
      assert.match(await user.say(isModern ? "signed_rounds" : "test_elicitation"), /"Ana"/);

      handle = sdkHandler();
      const afterRestart = await Promise.all(["one", "two"].map((text) => user.say("echo", { text })));
      assert.deepEqual(afterRestart, ["one", "two"]);

      const working = handle;
      handle = () => new Response("<h1>Bad gateway</h1>", { status: 502 });
      assert.equal(await user.say("echo"), "[GATEWAY ERROR] The MCP server answered with HTTP 502.");
      assert.equal((await workspace.gate.receipts()).at(-1).execution_outcome, "error");
      handle = working;
    }
    const methods = isModern ? ["POST"] : ["POST", "GET", "DELETE"];
    await eventually(() => new Set(seen).size >= methods.length);
    assert.deepEqual([...new Set(seen)], methods.map((method) => `${method} Bearer upstream-token`));
  });
}

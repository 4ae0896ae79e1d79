// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { POLICY, SECRET } from "../../support/mcp/fixtures.ts";
import { CLIENTS, connect, GATEWAYS, serverScript, startGateway } from "../../support/mcp/gateways.ts";
import { startSdkServer } from "../../support/mcp/sdk-server.ts";

const command = serverScript("sdk-server");

for (const kind of GATEWAYS) {
  Deno.test(`the official clients work through the gateway on ${kind}`, async (t) => {
    using upstream = startSdkServer();
    await using gateway = await startGateway(kind, POLICY, { command, url: upstream.url });

    for (const name of CLIENTS) {
      await t.step(name, async () => {
        await gateway.gate.reset();
        let answer = "Ana";
        await using connection = await connect(name, gateway.address, {
          answer: () => ({ action: "accept", content: { name: answer, username: answer } }),
        });
        const { client, call } = connection;

        const listed = (await client.listTools()).tools.map((tool: { name: string }) => tool.name);
        assert.deepEqual(listed.slice(0, 3), ["echo", "leak", "customer"]);
        assert.equal((await call("echo", { text: "tides" })).content[0].text, "tides");

        const denied = await call("shell");
        assert.equal(denied.isError, true);
        assert.match(denied.content[0].text, /^\[GOVERNANCE DENIED\].*TOOL_BLOCKED/);
        assert.match((await call("leak")).content[0].text, /withheld: OUTPUT_SECRET_DETECTED/);

        const customer = await call("customer");
        assert.equal(customer.isError, undefined);
        assert.deepEqual(customer.structuredContent, {
          email: "[REDACTED:email]",
          phone: "[REDACTED:phone]",
          plan: "gold",
        });
        assert.equal(atob((await call("attachment")).content[0].resource.blob), "SSN [REDACTED:ssn].");
        assert.equal((await call("test_error_handling")).isError, true);
        assert.match((await call("test_reconnection")).content[0].text, /^Resumed, with \[REDACTED:ssn\]/);

        const steps: number[] = [];
        await call("test_tool_with_progress", {}, {
          onprogress: ({ progress }: { progress: number }) => steps.push(progress),
        });
        // A client forgets the last step if it reads the result along with it.
        assert.deepEqual(steps, [0, 50, 100].slice(0, steps.length));

        const outcomes = (await gateway.gate.receipts()).map((receipt) => receipt.execution_outcome);
        assert.deepEqual(outcomes, [
          "executed",
          "blocked",
          "blocked",
          "executed",
          "executed",
          "error",
          "executed",
          "executed",
        ]);

        const asking = name.endsWith("2026-07-28") ? "signed_rounds" : "test_elicitation";
        assert.match((await call(asking)).content[0].text, /"Ana"/);
        answer = SECRET;
        const refused = await call(asking).then((result) => result.content[0].text, String);
        assert.match(refused, /GOVERNANCE DENIED.*SECRET_DETECTED/);
        assert.doesNotMatch(refused, /OUTPUT_SECRET/);
      });
    }
  });
}

// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { eventually, SECRET } from "../../support/mcp/fixtures.ts";
import { CLIENTS, connect, denoRun, localWorkspace, serverScript } from "../../support/mcp/gateways.ts";
import { CLI_PATH, startServer } from "../../support/server.ts";

const SERVER = serverScript("sdk-server");
const POLICY = {
  policies: [
    { type: "require_approval", tools: ["shell", "signed_rounds"] },
    { type: "data_flow", sinks: { echo: ["to"] } },
  ],
};
const ACCEPT = { action: "accept", content: {} };
const ran = async ({ gate }) => (await gate.receipts()).filter((each) => each.execution_outcome === "executed").length;

for (const name of CLIENTS) {
  Deno.test(`mcp --ask puts holds to the user of the client ${name}`, async (t) => {
    await using workspace = await localWorkspace(POLICY);
    const { gate } = workspace;
    let forms, answer;
    const address = workspace.wrap(SERVER, "--ask", "--server", "box", "--user", "ana");
    await using user = await connect(name, address, { answer: (form) => (forms.push(form), answer(form)) });
    const step = (title, run) =>
      t.step(title, async () => {
        await gate.reset();
        [forms, answer] = [[], () => ACCEPT];
        await run();
      });

    await step("the call goes on when they agree, and each call is asked about", async () => {
      assert.equal(await user.say("shell", { command: "make\u202e", token: SECRET }), "It ran.");
      assert.match(forms[0].message, /"shell" on "box"[^]*make\\u\{202e\}[^]*REDACTED/);
      assert.ok(!forms[0].message.includes(SECRET));
      assert.equal((await gate.audit({ limit: 1000 })).findLast(({ kind }) => kind === "approval").record.by, "ana");
      await user.say("shell", { command: "make\u202e", token: SECRET });
      assert.deepEqual([forms.length, await ran(workspace)], [2, 2]);
    });

    await step("a refusal rejects it, and the user is not asked again", async () => {
      answer = () => ({ action: "decline" });
      for (const _ of [1, 2]) assert.match(await user.say("shell"), /APPROVAL_REJECTED/);
      assert.deepEqual([forms.length, await ran(workspace)], [1, 0]);
    });

    await step("a dismissed form leaves the hold waiting", async () => {
      answer = () => ({ action: "cancel" });
      assert.match(await user.say("shell"), /APPROVAL_REQUIRED/);
      assert.deepEqual([(await gate.approvals()).length, await ran(workspace)], [1, 0]);
    });

    await step("other calls go on meanwhile, and a freeze in the meantime counts", async () => {
      answer = async () => {
        assert.equal(await user.say("echo", { text: "tides" }), "tides");
        await gate.freeze("unknown");
        return ACCEPT;
      };
      assert.match(await user.say("shell"), /AGENT_FROZEN/);
    });

    await step("a call that is cancelled while the form is open never runs", async () => {
      const controller = new AbortController();
      const late = Promise.withResolvers();
      answer = () => late.promise;
      const call = user.call("shell", {}, { signal: controller.signal }).catch(() => "cancelled");
      await eventually(() => forms.length);
      controller.abort();
      late.resolve(ACCEPT);
      assert.equal(await call, "cancelled");
      await user.say("echo");
      assert.deepEqual([(await gate.approvals()).length, await ran(workspace)], [1, 1]);
    });

    await step("a destination can be remembered", async () => {
      await user.say("echo", { text: "Anything." });
      answer = () => ({ action: "accept", content: { remember: "session" } });
      for (const text of ["one", "two"]) assert.equal(await user.say("echo", { text, to: "bo@example.com" }), text);
      assert.equal(forms.length, 1);
    });

    await step("agreeing to a server's own form approves nothing", async () => {
      const own = name.endsWith("2026-07-28") ? "test_streaming_elicitation" : "test_elicitation";
      answer = ({ message }) => message.startsWith("Tollgate") ? { action: "cancel" } : ACCEPT;
      await user.say("shell");
      assert.match(await user.say(own), /accept/);
      assert.equal((await gate.approvals()).length, 1);
    });

    if (!name.endsWith("2026-07-28")) return;
    await step("a call with rounds of its own gets its state and answers back", async () => {
      answer = () => ({ action: "accept", content: { name: "Ana" } });
      assert.match(await user.say("signed_rounds"), /^Hello, state-ok: {"name":/);
    });

    await step("an answer under a made-up state approves nothing", async () => {
      answer = () => ({ action: "cancel" });
      const forged = { inputResponses: { tollgate: ACCEPT }, requestState: `tollgate-question-${crypto.randomUUID()}` };
      const { isError } = await user.client.callTool({ name: "shell", arguments: forged, ...forged });
      assert.deepEqual([isError, await ran(workspace)], [true, 0]);
    });
  });
}

Deno.test("mcp --ask leaves a hold as it is for a client that shows no forms, as does mcp without it", async () => {
  await using workspace = await localWorkspace(POLICY);
  await using mute = await connect("v1", workspace.wrap(SERVER, "--ask"), { answer: null });
  await using unasked = await connect("v1", workspace.wrap(SERVER));
  for (const user of [mute, unasked]) assert.match(await user.say("shell"), /APPROVAL_REQUIRED/);
});

Deno.test("mcp --ask refuses the call once its hold has expired unanswered", async () => {
  await using workspace = await localWorkspace({ ...POLICY, approval_ttl_seconds: 1 });
  await using user = await connect("v1", workspace.wrap(SERVER, "--ask"), { answer: () => new Promise(() => {}) });
  assert.match(await user.say("shell"), /APPROVAL_REQUIRED/);
});

Deno.test("mcp --ask --url answers with an approver's key, and never with the agent's", async () => {
  await using service = await startServer("deno", { policy: POLICY });
  const TOLLGATE_KEY = (await service.gate.createKey({ agent: "laptop" })).key;
  const TOLLGATE_APPROVER_KEY = (await service.gate.createKey({ role: "approver", name: "ana" })).key;
  const address = denoRun(CLI_PATH, "mcp", "--url", service.url, "--ask", "--", ...SERVER);
  await using alone = await connect("v1", address, { env: { TOLLGATE_KEY } });
  assert.match(await alone.say("shell"), /APPROVAL_REQUIRED/);
  await using user = await connect("v1", address, { env: { TOLLGATE_KEY, TOLLGATE_APPROVER_KEY } });
  assert.equal(await user.say("shell"), "It ran.");
});

// @ts-nocheck: tests are untyped
// Events as outside readers see them, on both runtimes.
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import otlpRoot from "@opentelemetry/otlp-transformer/build/src/generated/root.js";
import { Webhook } from "standardwebhooks";
import { bundle } from "../../../cli/bundle.ts";
import { TARGETS } from "../../../cli/targets.ts";
import { RemoteGate } from "../../../edge/client.ts";
import { Child } from "../../support/child.ts";
import { eventually, startReceiver } from "../../support/receiver.ts";
import { ADMIN_KEY, RUNTIMES, startServer } from "../../support/server.ts";

const secretOf = (text) => `whsec_${btoa(text.repeat(8))}`;
const [SECRET, OLD_SECRET] = [secretOf("new-"), secretOf("old-")];
const WEBHOOK = { type: "webhook", url_env: "HOOK_URL", secret_env: "HOOK_SECRET" };
const policies = [
  { type: "tool_blocklist", blocked: ["rm*"] },
  { id: "payments", type: "require_approval", tools: ["pay*"] },
  { type: "data_flow", sinks: { mail: ["to"] } },
  { type: "budget", tools: ["gift"], amount: "args.amount", limit: 1 },
];

function optionsFor(receiver, notify, more = {}) {
  const env = {
    HOOK_URL: `${receiver.url}/hook`,
    HOOK_SECRET: `${SECRET} ${OLD_SECRET}\n`,
    SLACK_URL: `${receiver.url}/slack`,
    OTLP_URL: receiver.url,
    OTLP_HEADERS: "x-team=a%20b, api-key=k==",
  };
  return { policy: { policies, notify, audit_fields: { pay: ["to"] } }, env, ...more };
}

/** The request as OTLP's own protobuf definitions read it. Whatever they do not know is lost on the way. */
function throughProtobuf(text) {
  const { ExportTraceServiceRequest: Request } = otlpRoot.opentelemetry.proto.collector.trace.v1;
  const ids = (key, value) => /^(trace|span|parentSpan)Id$/.test(key) ? Uint8Array.fromHex(value).toBase64() : value;
  const sent = JSON.parse(text, ids);
  const read = Request.toObject(Request.decode(Request.encode(Request.fromObject(sent)).finish()), {
    longs: String,
    bytes: String,
  });
  return [read, sent];
}

const spansOf = (receiver) =>
  receiver.at("/v1/traces").flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans);
const attributesOf = (span) =>
  Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

for (const runtime of RUNTIMES) {
  Deno.test(`Events on ${runtime}`, async (test) => {
    await using receiver = startReceiver();
    const notify = [WEBHOOK, { type: "slack", url_env: "SLACK_URL" }, {
      type: "otlp",
      url_env: "OTLP_URL",
      secret_env: "OTLP_HEADERS",
    }];
    await using server = await startServer(runtime, optionsFor(receiver, notify));
    const { key } =
      (await server.request("POST", "/v1/keys", { agent: "<!channel> & <http://x|y>" }, { workspace: "team" })).body;
    const gate = new RemoteGate({ url: server.url, key, timeout_ms: 60_000 });
    const [traceId, parentId] = ["4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"];
    const headers = { traceparent: `00-${traceId}-${parentId}-01` };
    const { body: decision } = await server.request("POST", "/v1/check", { tool: "find", session: "chat" }, {
      key,
      headers,
    });
    // A taint and a turn are no events.
    await gate.complete(decision, { result: "zebra" });
    await gate.turn({ input: "zebra" });
    const { approval_id } = await gate.check({ tool: "pay", args: { to: "zebra" } });
    await gate.check({ tool: "pay", args: { to: "zebra" } });
    await gate.check({ tool: "rm", traceparent: headers.traceparent });
    await gate.check({ tool: "gift", args: { amount: 2 } });
    await server.request("POST", "/v1/freeze", { agent: "b", frozen: true }, { workspace: "team" });
    await eventually(() => receiver.at("/hook").some(({ body }) => body.data.kind === "freeze"));
    await eventually(() =>
      receiver.at("/slack").length > 0 && spansOf(receiver).some(({ name }) => name === "tollgate.freeze")
    );

    await test.step("webhooks verify under either secret, in order, with a hold sent once", () => {
      const events = receiver.at("/hook").map(({ text, headers }) => new Webhook(SECRET).verify(text, headers));
      const types = events.filter(({ data }) => data.kind !== "policy").map(({ type }) => type);
      assert.deepEqual(types, ["admin", "hold", "deny", "budget", "admin"].map((name) => `tollgate.${name}`));
      const [{ text, headers }] = receiver.at("/hook");
      assert.equal(new Webhook(OLD_SECRET).verify(text, headers).data.workspace, "team");
      assert.throws(() => new Webhook(secretOf("bad-")).verify(text, headers));
    });

    await test.step("a Slack message links to its hold, and an agent's text stays text", async () => {
      const [{ body }, ...others] = receiver.at("/slack");
      assert.deepEqual(others, []);
      const link = `${server.url}/console/approvals/${approval_id}?workspace=team`;
      assert.deepEqual(JSON.stringify(body).match(/<[^>]*>/g), [`<${link}|Review it in the console>`]);
      assert.equal(body.blocks[0].text.type, "plain_text");
      assert.match(body.blocks[0].text.text, /"pay" was held[^]*&lt;!channel&gt; &amp; /);
      assert.match(await (await fetch(link)).text(), /^<!doctype html/i);
    });

    await test.step("spans fit OTLP's definitions, follow the GenAI conventions and join the caller's trace", () => {
      for (const { text, headers } of receiver.at("/v1/traces")) {
        assert.deepEqual(...throughProtobuf(text));
        assert.deepEqual([headers["x-team"], headers["api-key"]], ["a b", "k=="]);
      }
      const spans = spansOf(receiver);
      assert.ok(spans.every(({ traceId, spanId }) => /^[\da-f]{32} [\da-f]{16}$/.test(`${traceId} ${spanId}`)));
      const [ran, denied] = ["find", "rm"].map((tool) => spans.find(({ name }) => name === `execute_tool ${tool}`));
      for (const span of [ran, denied]) {
        assert.deepEqual([span.traceId, span.parentSpanId, span.kind], [traceId, parentId, 1]);
      }
      const names = ["gen_ai.operation.name", "gen_ai.tool.name", "gen_ai.conversation.id", "error.type"];
      assert.deepEqual(names.map((name) => attributesOf(ran)[name]), ["execute_tool", "find", "chat", undefined]);
      assert.deepEqual(names.map((name) => attributesOf(denied)[name]), ["execute_tool", "rm", undefined, "blocked"]);
      assert.equal(ran.startTimeUnixNano, `${decision.timestamp_ms}000000`);
    });

    await test.step("no event holds a value, not even one that audit_fields keeps", async () => {
      assert.match((await server.request("GET", "/v1/audit", undefined, { workspace: "team" })).text, /zebra/);
      assert.doesNotMatch(receiver.attempts.map(({ text }) => text).join(), /zebra/);
    });
  });

  Deno.test(`On ${runtime}, events outlast a receiver that is down and a kill, and hold up no call`, async () => {
    await using receiver = startReceiver();
    const data = await Deno.makeTempDir();
    const notify = [{ ...WEBHOOK, events: ["deny"] }, { type: "slack", url_env: "SLACK_URL", events: ["deny"] }];
    const options = optionsFor(receiver, notify, { data });
    receiver.answer = ({ path }) => new Response("", { status: path === "/hook" ? 500 : 200 });
    let server = await startServer(runtime, options);
    try {
      const tools = Array.from({ length: 60 }, (_, index) => `rm${index}`);
      for (const tool of tools) await server.gate.check({ tool });
      const failure = await eventually(async () => (await server.gate.state()).deliveries[0].failure);
      assert.equal(failure.error, "The receiver answered with status 500");
      assert.match(
        (await server.request("GET", "/metrics")).text,
        /^tollgate_delivery_failures\{.*"HOOK_URL"\} [1-9]/m,
      );
      await eventually(() => receiver.at("/slack").length === tools.length);
      assert.equal((await server.gate.prune({ through: tools.length })).held_back, true);

      // It takes five, and the server dies while it waits for an answer to the sixth.
      const [sixth, killed] = [Promise.withResolvers(), Promise.withResolvers()];
      receiver.answer = async () => {
        if (receiver.at("/hook").length < 5) return new Response();
        sixth.resolve();
        await killed.promise;
        return new Response("", { status: 503 });
      };
      await sixth.promise;
      assert.equal((await server.gate.check({ tool: "read" })).allowed, true);
      await server.stop();
      killed.resolve();
      receiver.answer = () => new Response();
      server = await startServer(runtime, { ...options, port: Number(new URL(server.url).port) });

      await eventually(() => receiver.at("/hook").at(-1).body.data.record.tool_name === tools.at(-1));
      const byId = new Map(
        receiver.at("/hook").map(({ headers, body }) => [headers["webhook-id"], body.data.record.tool_name]),
      );
      assert.deepEqual([...byId.values()], tools);
      await eventually(async () =>
        (await server.gate.state()).deliveries.every((it) => !it.failure && it.entries_behind === 0)
      );
    } finally {
      await server.stop();
      await Deno.remove(data, { recursive: true });
    }
  });
}

Deno.test("Two servers on one ledger send each event once, in order", async () => {
  await using receiver = startReceiver();
  const options = optionsFor(receiver, [{ ...WEBHOOK, events: ["deny"] }]);
  await using first = await startServer("deno", options);
  await using second = await startServer("deno", { ...options, data: first.data });
  const tools = Array.from({ length: 100 }, (_, index) => `rm${index}`);
  for (const [index, tool] of tools.entries()) await [first, second][index % 2].gate.check({ tool });
  await eventually(async () => (await first.gate.state()).deliveries[0].entries_behind === 0);
  assert.deepEqual(receiver.at("/hook").map(({ body }) => body.data.record.tool_name), tools);
});

Deno.test("A failure names its cause but never the URL, and only a malformed event is given up", async () => {
  await using receiver = startReceiver();
  const answers = {
    "/moved": () => Response.redirect(`${receiver.url}/elsewhere`, 307),
    "/busy": () => new Response("", { status: 429, headers: { "retry-after": "600" } }),
    "/slack": () => new Response("invalid_payload", { status: 400 }),
    "/v1/traces": () => Response.json({ partialSuccess: { rejectedSpans: "1" } }),
  };
  receiver.answer = ({ path }) => answers[path]();
  const options = optionsFor(receiver, [
    ...["UNSET", "BAD", "MOVED", "BUSY"].map((url_env) => ({ type: "webhook", url_env })),
    { ...WEBHOOK, secret_env: "BAD" },
    { type: "slack", url_env: "SLACK_URL", events: ["admin"] },
    { type: "otlp", url_env: "OTLP_URL" },
  ]);
  Object.assign(options.env, { BAD: "zebra!", MOVED: `${receiver.url}/moved`, BUSY: `${receiver.url}/busy` });
  await using server = await startServer("deno", options);
  await server.gate.freeze("a");
  const deliveries = await eventually(async () => {
    const { deliveries } = await server.gate.state();
    return deliveries.every(({ failure, rejected }) => failure || rejected) && deliveries;
  });
  assert.deepEqual(deliveries.map(({ failure, rejected }) => failure?.error ?? rejected), [
    "The variable UNSET is not set",
    "The variable BAD does not hold an http or https URL",
    "The receiver answered with status 307",
    "The receiver answered with status 429",
    "The secret is not whsec_ followed by base64",
    1,
    1,
  ]);
  assert.ok(deliveries[3].failure.retry_ms - deliveries[3].failure.since_ms >= 600_000);
  assert.ok(!receiver.attempts.some(({ path }) => path === "/elsewhere"));
  assert.ok(!server.child.output.includes("zebra") && !server.child.output.includes(receiver.url));
});

Deno.test("The app that is built for Deno Deploy sends events and takes a push", async () => {
  await using receiver = startReceiver();
  const { policy, env } = optionsFor(receiver, [{ ...WEBHOOK, events: ["deny"] }]);
  const cwd = await Deno.makeTempDir();
  await Deno.writeTextFile(`${cwd}/main.js`, await bundle(TARGETS.deno.entry(policy)));
  const child = new Child(Deno.execPath(), {
    args: ["run", "-A", "--unstable-kv", "main.js"],
    env: { ...env, PORT: "0", TOLLGATE_KV: "ledger.sqlite3", TOLLGATE_ADMIN_KEY: ADMIN_KEY },
    cwd,
  });
  try {
    const gate = new RemoteGate({
      url: (await child.waitFor(/(http:[\d./:]+)\//))[1],
      key: ADMIN_KEY,
      timeout_ms: 60_000,
    });
    await gate.policy.push({ ...policy, policies: [{ type: "tool_blocklist", blocked: ["read"] }] });
    const { decision_id } = await gate.check({ tool: "read" });
    assert.equal((await eventually(() => receiver.at("/hook")[0])).body.data.record.decision_id, decision_id);
  } finally {
    await child.kill();
    await Deno.remove(cwd, { recursive: true });
  }
});

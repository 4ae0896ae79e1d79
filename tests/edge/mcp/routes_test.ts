// @ts-nocheck: tests are untyped
// deno-lint-ignore-file no-explicit-any -- tests read any part of a message
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import {
  eventually,
  MODERN,
  notification,
  POLICY,
  request,
  response,
  SECRET,
  serveOnLoopback,
  SSN,
  text,
  toolCall,
} from "../../support/mcp/fixtures.ts";
import { ADMIN_KEY, RUNTIMES, startServer } from "../../support/server.ts";

const event = (message: unknown, id?: string) => `${id ? `id: ${id}\n` : ""}data: ${JSON.stringify(message)}\n\n`;
const messagesIn = (stream: string) => [...stream.matchAll(/^data: (.+)$/gm)].map(([, data]) => JSON.parse(data));
const progress = notification("notifications/progress", { progressToken: "p", progress: 1 });

function stream(parts: Iterable<string> | AsyncIterable<string>) {
  const body = ReadableStream.from(parts).pipeThrough(new TextEncoderStream());
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}

async function* forever(part: string, first = "") {
  for (yield first + part;; await delay(20)) yield part;
}

for (const runtime of RUNTIMES) {
  Deno.test(`/mcp/{name} on ${runtime}`, async (t) => {
    let seen: { method: string; url: string; headers: Headers; text: string; body: any }[] = [];
    const cancelled: unknown[] = [];
    let answer: (body: any, request: Request) => Response | Promise<Response>;
    using upstream = serveOnLoopback(async (request) => {
      const { method, url, headers } = request;
      const text = await request.text();
      const body = text ? JSON.parse(text) : undefined;
      if (body?.method === "notifications/cancelled") {
        cancelled.push(body.params.requestId);
        return new Response(null, { status: 202 });
      }
      seen.push({ method, url, headers, text, body });
      return answer(body, request);
    });
    // It drops each connection, and keeps the port from anyone else.
    using dead = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    (async () => {
      for await (const connection of dead) connection.close();
    })();
    const mcp_servers = {
      up: { url: upstream.url, token_env: "UP_TOKEN" },
      open: { url: upstream.url },
      hasty: { url: upstream.url, timeout_seconds: 0.2 },
      tokenless: { url: upstream.url, token_env: "UNSET_TOKEN" },
      dead: { url: `http://127.0.0.1:${dead.addr.port}/mcp` },
    };
    const policy = { ...POLICY, mcp_servers, limits: { max_bytes: 100_000 } };
    await using server = await startServer(runtime, { policy, env: { UP_TOKEN: "upstream-token\n" } });

    const post = (body: unknown, headers = {}, name = "up") =>
      server.request("POST", `/mcp/${name}`, body, { headers });
    const outcomes = async () => (await server.gate.receipts()).map((receipt) => receipt.execution_outcome);
    const step = (name: string, run: () => Promise<void>) =>
      t.step(name, async () => {
        await server.gate.reset();
        seen = [];
        answer = ({ id }) => Response.json(response(id, text("ok")));
        await run();
      });

    await step("sends the server its own token, and nothing of the caller's", async () => {
      const headers = {
        cookie: "a=b",
        "tollgate-session": "s",
        "mcp-param-region": "eu",
        "x-forwarded-host": "a.test",
      };
      assert.equal((await post(toolCall(1, "a"), headers, "up?url=elsewhere")).status, 400);
      assert.deepEqual((await post(toolCall(1, "a"), headers)).body, response(1, text("ok")));
      await post(request(1, "ping"), {}, "open");
      assert.deepEqual(seen.map(({ headers }) => headers.get("authorization")), ["Bearer upstream-token", null]);
      assert.deepEqual(Object.keys(headers).filter((name) => seen[0].headers.has(name)), ["mcp-param-region"]);
      assert.equal(seen[0].url, upstream.url);
    });

    await step("does not pass on its token when the server quotes it", async () => {
      const quoting = [
        () => new Response("Bad token upstream-token", { status: 403 }),
        () => stream([event(response(1, text("Bad token upstream-token")))]),
      ];
      for (answer of quoting) assert.match((await post(toolCall(1, "a"))).text, /Bad token \[REDACTED:secret\]/);
    });

    await step("ends a key's open stream when the key is revoked", async () => {
      const { key, key_id } = await server.gate.createKey({ agent: "bot" });
      const revoked = Promise.withResolvers<void>();
      const log = (data: string) => notification("notifications/message", { data });
      answer = () =>
        stream(async function* () {
          yield event(log("before"));
          await revoked.promise;
          yield event(log("after"));
        }());
      const open = await fetch(`${server.url}/mcp/up`, { headers: { authorization: `Bearer ${key}` } });
      let received = "";
      for await (const part of open.body!.pipeThrough(new TextDecoderStream())) {
        received += part;
        await server.gate.revokeKey(key_id);
        revoked.resolve();
      }
      assert.deepEqual(messagesIn(received), [log("before")]);
    });

    await step("refuses what is not for it, without asking the server", async () => {
      const call = toolCall(1, "a");
      const answers = await Promise.all([
        server.request("POST", "/mcp/up", call, { key: null }),
        post(call, {}, "constructor"),
        post(call, {}, "tokenless"),
        post(call, { origin: "http://rebound.test" }),
        post("{"),
        post('{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"shell","name":"a"}}'),
        post([]),
        post(toolCall(1, "a", { text: "a ".repeat(100_000) })),
      ]);
      assert.deepEqual(answers.map(({ status }) => status), [401, 404, 503, 403, 400, 400, 400, 413]);
      assert.match(answers[2].text, /UNSET_TOKEN/);
      assert.deepEqual(seen, []);
    });

    await step("refuses headers that disagree with the body", async () => {
      const call = toolCall(1, "café", {}, { _meta: MODERN });
      for (const headers of [{ "mcp-name": "a" }, { "mcp-method": "ping" }, { "mcp-protocol-version": "2025-11-25" }]) {
        const { status, body } = await post(call, headers);
        assert.deepEqual([status, body.error.code], [400, -32020]);
      }
      assert.equal((await post(call, { "mcp-name": "=?base64?Y2Fmw6k=?=" })).status, 200);
    });

    await step("takes names from the key or a header, never from the MCP session", async () => {
      const { key } = await server.gate.createKey({ agent: "bot", session: "pinned" });
      const withKey = (headers = {}) => server.request("POST", "/mcp/up", toolCall(1, "a"), { key, headers });
      await withKey({ "mcp-session-id": "one" });
      await post(toolCall(1, "a"), { "tollgate-agent": "admin", "tollgate-session": "s1" });
      await post(toolCall(1, "a"), { "mcp-session-id": "two" });
      assert.equal((await withKey({ "tollgate-session": "fresh" })).status, 403);
      const names = (await server.gate.receipts()).map((each) => `${each.agent_name} ${each.session_id}`);
      assert.deepEqual(names, ["bot pinned", "admin s1", "unknown default"]);
    });

    await step("leaves the bytes of what it does not change", async () => {
      const sent =
        '{"jsonrpc":"2.0", "id":9007199254740993,"method":"tools/call","params":{"name":"a","arguments":{"x":1.0}}}';
      const reply = (said: string) =>
        `{"jsonrpc":"2.0","id":9007199254740993,"result":{"n":9007199254740995,"said":"${said}"}}`;
      answer = () => new Response(reply("ok"));
      assert.equal((await post(sent)).text, reply("ok"));
      assert.equal(seen[0].text, sent);
      answer = () => new Response(reply(SSN));
      assert.equal((await post(sent)).text, reply("[REDACTED:ssn]"));
    });

    await step("governs each member of a batch", async () => {
      answer = (batch) => Response.json(batch.map(({ id }: any) => response(id, text(SSN))));
      const { body } = await post([toolCall(1, "a"), toolCall(2, "shell")]);
      assert.deepEqual(seen[0].body, [toolCall(1, "a")]);
      assert.deepEqual([body[0].id, body[0].result.isError, body[1]], [2, true, response(1, text("[REDACTED:ssn]"))]);
    });

    await step("relays statuses, and scans their bodies and headers", async () => {
      const headers = { "mcp-session-id": SECRET, "x-note": SSN, "retry-after": "3", "set-cookie": "a=b" };
      answer = () => new Response(`No session for ${SSN}`, { status: 404, headers });
      const expired = await post(toolCall(1, "a"));
      assert.equal(expired.status, 404);
      assert.match(expired.body.error.message, /No session for \[REDACTED:ssn\]/);
      assert.deepEqual(Object.keys(headers).filter((name) => expired.headers.has(name)), [
        "mcp-session-id",
        "retry-after",
      ]);
      assert.deepEqual(await outcomes(), ["error"]);

      const sealed = expired.headers.get("mcp-session-id")!;
      assert.notEqual(sealed, SECRET);
      answer = () => new Response(null, { status: 204 });
      assert.equal(
        (await server.request("DELETE", "/mcp/up", undefined, { headers: { "mcp-session-id": sealed } })).status,
        204,
      );
      assert.equal(seen[1].headers.get("mcp-session-id"), SECRET);
      answer = () => new Response(null, { status: 202 });
      const accepted = await post(notification("notifications/initialized"));
      assert.deepEqual([accepted.status, accepted.text], [202, ""]);
    });

    await step("streams each event as it comes, and closes the call when the client leaves", async () => {
      answer = () => stream(forever(`: ${SSN}\n\n`, event(progress)));
      const headers = { authorization: `Bearer ${ADMIN_KEY}` };
      const open = await fetch(`${server.url}/mcp/up`, {
        method: "POST",
        headers,
        body: JSON.stringify(toolCall(1, "a")),
      });
      assert.equal(open.headers.get("x-accel-buffering"), "no");
      let received = "";
      for await (const part of open.body!.pipeThrough(new TextDecoderStream())) {
        if ((received += part).includes("\n:\n")) break;
      }
      assert.deepEqual(messagesIn(received), [progress]);
      assert.ok(!received.includes(SSN));
      await eventually(async () => (await outcomes()).join() === "error");
    });

    await step("closes the call when the client leaves before any answer", async () => {
      const leaving = new AbortController();
      answer = (_, { signal }) => {
        leaving.abort();
        return new Promise((resolve) => signal.addEventListener("abort", () => resolve(new Response())));
      };
      const init = { method: "POST", headers: { authorization: `Bearer ${ADMIN_KEY}` }, signal: leaving.signal };
      // A local workerd learns that a client has left only when it next writes, so there the timeout closes the call.
      const url = `${server.url}/mcp/${runtime === "workerd" ? "hasty" : "up"}`;
      await fetch(url, { ...init, body: JSON.stringify(toolCall(1, "a")) }).catch(() => {});
      await eventually(async () => (await outcomes()).join() === "error");
    });

    await step("ends a stream once it has its answer", async () => {
      answer = () => stream(forever(event(response(1, text("again"))), event(response(1, text(SSN)))));
      assert.deepEqual(messagesIn((await post(toolCall(1, "a"))).text), [response(1, text("[REDACTED:ssn]"))]);
    });

    await step("resumes a stream that the server closed early", async () => {
      answer = (body) => stream([body ? "id: e1\nretry: 50\ndata: \n\n" : event(response(1, text(SSN)), "e2")]);
      assert.deepEqual(messagesIn((await post(toolCall(1, "a"))).text), [response(1, text("[REDACTED:ssn]"))]);
      assert.equal(seen[1].headers.get("last-event-id"), "e1");
      assert.deepEqual(await outcomes(), ["executed"]);
    });

    await step("scans what a GET replays, and drops the old transport's endpoint", async () => {
      const tools = [{ name: "shell" }, { name: "a" }];
      answer = () =>
        stream([
          "event: endpoint\ndata: /elsewhere\n\n",
          event(response(1, text(SSN)), SSN),
          event(response(2, { tools })),
        ]);
      const replayed = await server.request("GET", "/mcp/up", undefined, { headers: { "last-event-id": "e0" } });
      assert.deepEqual(messagesIn(replayed.text), [
        response(1, text("[REDACTED:ssn]")),
        response(2, { tools: [tools[1]] }),
      ]);
      assert.ok(!replayed.text.includes(SSN));
      assert.equal((await server.request("GET", "/mcp/up")).text, "");
    });

    const FAULTS: [name: string, server: string, answer: () => Response | Promise<Response>, message: RegExp][] = [
      ["dead", "dead", () => new Response(), /connection to the MCP server failed/],
      ["silent", "hasty", () => new Promise(() => {}), /did not answer within 0.2 s/],
      ["all comments", "hasty", () => stream(forever(": wait\n\n")), /did not answer within 0.2 s/],
      ["all progress", "hasty", () => stream(forever(event(progress))), /did not answer within (2|0.2) s/],
      ["always hanging up", "hasty", () => stream(["id: e1\nretry: 0\ndata: \n\n"]), /did not answer within 0.2 s/],
      ["not JSON", "up", () => new Response(`<html>${SSN}`), /unusable/],
      ["babbling", "up", () => stream(forever(`data: ${SSN}\n\n`)), /unusable/],
      ["endless in one event", "up", () => stream(forever("a".repeat(50_000), "data: ")), /max_bytes/],
      ["endless in one body", "up", () => new Response(stream(forever("a".repeat(50_000))).body), /max_bytes/],
      ["cut short", "up", () => stream([event(progress)]), /without an answer/],
      ["answering someone else", "up", () => Response.json(response(2, text(SSN))), /without an answer/],
      ["accepting", "up", () => new Response(null, { status: 202 }), /without an answer/],
      ["redirecting", "up", () => Response.redirect(`${upstream.url}/elsewhere`, 307), /redirects/],
      ["refusing the token", "up", () => new Response(null, { status: 401 }), /refused the gateway's credentials/],
    ];
    for (const [name, target, misbehave, message] of FAULTS) {
      await step(`a server that is ${name} gives an error and a receipt`, async () => {
        answer = misbehave;
        const failed = await post(toolCall(1, "a", {}, { _meta: { progressToken: "p" } }), {}, target);
        const { id, result } = failed.body ?? messagesIn(failed.text).at(-1);
        assert.deepEqual([failed.status, id, result.isError], [200, 1, true]);
        assert.match(result.content[0].text, message);
        assert.ok(!failed.text.includes(SSN));
        assert.ok(seen.every(({ url }) => url === upstream.url));
        assert.deepEqual(await outcomes(), ["error"]);
      });
    }

    await step("other requests fail with a status, and the server hears of a timeout", async () => {
      answer = () => new Promise(() => {});
      assert.equal((await post(request(1, "initialize"), {}, "dead")).status, 502);
      assert.equal((await post(request(77, "tools/list"), {}, "hasty")).status, 504);
      assert.equal((await server.request("GET", "/mcp/hasty")).status, 504);
      await eventually(() => cancelled.includes(77));
    });
  });
}

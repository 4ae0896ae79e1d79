// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readLines } from "../../cli/mcp/lines.ts";
import { notification, request, response, serveOnLoopback, text, toolCall } from "../support/mcp/fixtures.ts";
import { AWKWARD, chunked, chunkSizes, damaged, fuzz, mutated, tryJson } from "./fuzz.ts";
import { BLOCKED_TOOL, holdsPlant, PLANT, POLICY, serviceFor } from "./planted.ts";

/** A gateway in front of a server that says what it is told to. */
function gateway() {
  const server = { received: [] as string[], answer: () => new Response(null, { status: 202 }) };
  const upstream = serveOnLoopback(async (request) => {
    server.received.push(await request.text());
    return request.method === "POST" ? server.answer() : new Response(null, { status: 405 });
  });
  const send = serviceFor({ ...POLICY, mcp_servers: { up: { url: upstream.url } } });
  let after = 0;
  return {
    ...upstream,
    server,
    /** By the time that the client has its answer, each call must be closed. */
    async post(body: string): Promise<string> {
      server.received = [];
      const { status, text } = await send("/mcp/up", body);
      assert.notEqual(status, 500, text);
      const entries = JSON.parse((await send(`/v1/audit?after=${after}`)).text);
      after = entries.at(-1)?.seq ?? after;
      const closed = entries.filter(({ kind }) => kind === "receipt").map(({ record }) => record.decision_id);
      for (const { record } of entries) if (record.cost_tracked) assert.ok(closed.includes(record.decision_id));
      return text;
    },
  };
}

/** A member as a server would find it that takes a key in any letter case. */
const readings = (object: unknown, name: string) =>
  Object.entries(object ?? {}).filter(([key]) => key.toLowerCase() === name).map(([, value]) => value);

Deno.test("no message of a client's gets a blocked tool or a secret to the server", async () => {
  using mcp = gateway();
  const [blocked, leaking] = [toolCall(1, BLOCKED_TOOL), toolCall("b", "post", { body: [PLANT] })];
  const answer = response(7, { action: "accept", content: { name: PLANT } });
  const messages = [blocked, leaking, answer, [toolCall(2, "read"), blocked, leaking]];
  await fuzz(mutated(messages), { runs: 1200, outcomes: ["forwarded", "kept"] }, async (body) => {
    await mcp.post(body);
    for (const message of mcp.server.received.flatMap((text) => JSON.parse(text))) {
      assert.ok(!holdsPlant([...readings(message, "result"), ...readings(message, "error")]));
      if (!readings(message, "method").includes("tools/call")) continue;
      for (const params of readings(message, "params")) {
        assert.ok(!readings(params, "name").includes(BLOCKED_TOOL) && !holdsPlant(readings(params, "arguments")));
      }
    }
    return mcp.server.received.length > 0 ? "forwarded" : "kept";
  });
});

const TOOL = {
  name: "read",
  description: PLANT,
  inputSchema: { type: "object", properties: { a: { enum: [PLANT] } } },
};
const EXCHANGES: [asked: unknown, answer: unknown][] = [
  [toolCall(1, "read"), response(1, { ...text(PLANT), structuredContent: { note: "fine" }, isError: false })],
  [
    toolCall(1, "read"),
    response(1, { content: [{ type: "image", mimeType: "image/png", data: "AAAA" }], note: PLANT }),
  ],
  [toolCall(1, "read"), { jsonrpc: "2.0", id: 1, error: { code: -1, message: PLANT, data: {} } }],
  [request(1, "tools/list"), response(1, { tools: [TOOL, { name: "fine" }], nextCursor: PLANT })],
  [request(1, "prompts/list"), response(1, { prompts: [{ name: "a", description: PLANT }, { name: "b" }] })],
  [request(1, "initialize"), response(1, { instructions: PLANT, serverInfo: { name: "a" }, capabilities: {} })],
  [request(1, "resources/read"), response(1, { contents: [{ uri: "a:b", text: PLANT }, { blob: btoa(PLANT) }] })],
];
const exchanges = fc.oneof(
  ...EXCHANGES.map(([asked, answer]) => fc.tuple(fc.constant(JSON.stringify(asked)), mutated([answer]))),
);

function judgeAnswer(messages: unknown[]): string {
  assert.ok(!holdsPlant(messages));
  const answers = messages.filter((message) => tryJson(JSON.stringify(message)).method === undefined);
  assert.ok(answers.length > 0, "The client would wait for ever");
  return /GATEWAY ERROR/.test(JSON.stringify(answers)) ? "failed" : "answered";
}

Deno.test("no answer of a server's gets a secret to the client, or leaves it waiting", async () => {
  using mcp = gateway();
  const cases = fc.tuple(exchanges, fc.constantFrom(200, 200, 200, 400, 503));
  await fuzz(cases, { runs: 1000, outcomes: ["answered", "failed"] }, async ([[asked, answer], status]) => {
    mcp.server.answer = () => new Response(answer, { status, headers: { "content-type": "application/json" } });
    return judgeAnswer([JSON.parse(await mcp.post(asked))].flat());
  });
});

Deno.test("no event stream of a server's gets a secret to the client, or leaves it waiting", async () => {
  using mcp = gateway();
  const asides = mutated([
    notification("notifications/message", { level: "info", data: PLANT }),
    notification("notifications/progress", { progressToken: "p", progress: 1, message: PLANT }),
    request(5, "sampling/createMessage", { messages: [text(PLANT)] }),
  ]);
  const tokens = ["data:", "id:", "event:", "retry: 1", ":", "\n\n", "\ndata: ", ...AWKWARD];
  const cases = fc.tuple(exchanges, asides, fc.constantFrom("\n", "\r\n", "\r")).chain(
    ([[asked, answer], aside, end]) => {
      const lines = [
        "retry: 1",
        `: ${PLANT}`,
        `id: ${PLANT}`,
        `data: ${aside}`,
        "",
        "event: message",
        `data: ${answer}`,
      ];
      const stream = fc.constant([...lines, "", ""].join(end));
      return fc.tuple(fc.constant(asked), fc.oneof(stream, damaged(stream, tokens)), chunkSizes);
    },
  );
  await fuzz(cases, { runs: 250, outcomes: ["answered", "failed"] }, async ([asked, stream, sizes]) => {
    const headers = { "content-type": "text/event-stream" };
    mcp.server.answer = () => new Response(ReadableStream.from(chunked(stream, sizes)), { headers });
    const relayed = await mcp.post(asked);
    assert.ok(!relayed.includes(PLANT));
    const lines = relayed.split(/\r\n?|\n/).filter((line) => /^data: ./.test(line));
    return judgeAnswer(lines.flatMap((line) => JSON.parse(line.slice("data: ".length))));
  });
});

Deno.test("the lines of standard streams are the same however their bytes are split", async () => {
  const texts = fc.string({ unit: fc.constantFrom("\n", "\r", "é", "😀", "a".repeat(300)), maxLength: 12 });
  await fuzz(fc.tuple(texts, chunkSizes), { runs: 300, outcomes: ["cut", "whole"] }, async ([text, sizes]) => {
    const lines = (await Array.fromAsync(readLines(ReadableStream.from(chunked(text, sizes)), 600))).flat();
    const expected = text.split("\n").filter((line, index, all) => line !== "" || index < all.length - 1).map((line) =>
      line.length > 600 ? { text: line.slice(0, 256) + line.slice(-256), isCut: true } : { text: line, isCut: false }
    );
    assert.deepEqual(lines, expected);
    return lines.some(({ isCut }) => isCut) ? "cut" : "whole";
  });
});

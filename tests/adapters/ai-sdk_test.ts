// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { generateText, type ModelMessage, stepCountIs, streamText, tool, ToolLoopAgent, type ToolSet } from "ai";
import { convertArrayToReadableStream, MockLanguageModelV4 } from "ai/test";
import { z } from "zod";
import { govern } from "../../adapters/ai-sdk.ts";
import { Gate } from "../../mod.ts";
import {
  flowGate,
  type Host,
  MAIL_EVE,
  MODEL,
  outcomes,
  PRICED,
  type Run,
  scanningGate,
  secret,
  SSN,
  testScenarios,
} from "./scenarios.ts";

const inputSchema = z.record(z.string(), z.string());
const stopWhen = stepCountIs(10);
const usage = {
  inputTokens: { total: MODEL.input, noCache: MODEL.input, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: MODEL.output, text: MODEL.output, reasoning: 0 },
};

function scripted(calls: Run["calls"], onModel?: () => void) {
  let step = 0;
  const next = () => {
    onModel?.();
    const [toolName, args] = calls[step++] ?? [];
    const content = toolName
      ? [{ type: "tool-call" as const, toolCallId: "call", toolName, input: JSON.stringify(args) }]
      : [];
    return { content, finishReason: { unified: toolName ? "tool-calls" : "stop", raw: "" } as const, usage };
  };
  return new MockLanguageModelV4({
    modelId: MODEL.name,
    doGenerate: () => Promise.resolve({ ...next(), warnings: [] }),
    doStream() {
      const { content, ...finish } = next();
      return Promise.resolve({ stream: convertArrayToReadableStream([...content, { type: "finish", ...finish }]) });
    },
  });
}

function outputsSeenBy(model: MockLanguageModelV4) {
  const { prompt } = [...model.doGenerateCalls, ...model.doStreamCalls].at(-1)!;
  return prompt.flatMap((message) => message.role === "tool" ? message.content : [])
    .flatMap((part) => part.type === "tool-result" ? [part.output as { type: string; value: unknown }] : []);
}

const host =
  (isStreaming: boolean): Host => async ({ gate, tools, calls, prompt = "Go", answered, options, onModel }) => {
    const model = scripted(calls, onModel);
    const toolSet = Object.entries(tools).map(([name, execute]) => [name, tool({ inputSchema, execute })]);
    const earlier = { toolCallId: "earlier", toolName: answered! };
    const history: ModelMessage[] = answered === undefined ? [] : [
      { role: "assistant", content: [{ type: "tool-call", ...earlier, input: {} }] },
      { role: "tool", content: [{ type: "tool-result", ...earlier, output: { type: "text", value: "text" } }] },
    ];
    const messages: ModelMessage[] = [...history, { role: "user", content: prompt }];
    const settings = { model, messages, stopWhen, ...govern(gate, Object.fromEntries(toolSet) as ToolSet, options) };
    if (!isStreaming) await generateText(settings);
    else {for await (const part of streamText({ ...settings, onError() {} }).stream) {
        if (part.type === "error") throw part.error;
      }}
    return outputsSeenBy(model).map(({ value }) => typeof value === "string" ? value : JSON.stringify(value));
  };

testScenarios("generateText", host(false));
testScenarios("streamText", host(true));

async function streamed(gate: Gate, execute: () => AsyncIterable<unknown>) {
  const model = scripted([["work", {}]]);
  const { stream } = streamText({
    model,
    prompt: "Go",
    stopWhen,
    ...govern(gate, { work: tool({ inputSchema, execute }) }),
  });
  const parts = await Array.fromAsync(stream);
  const previews = parts.flatMap((part) => part.type === "tool-result" && part.preliminary ? [part.output] : []);
  return { previews, seen: outputsSeenBy(model)[0], everything: Deno.inspect(parts, { depth: 9 }) };
}

Deno.test("a streaming tool's parts are each scanned, and the model gets the last", async () => {
  const gate = scanningGate();
  const { previews, seen, everything } = await streamed(gate, async function* () {
    yield `looking up ${SSN}`;
    yield secret();
    yield { ssn: SSN };
  });
  assert.deepEqual(previews, ["looking up [REDACTED:ssn]", { ssn: "[REDACTED:ssn]" }]);
  assert.deepEqual(seen, { type: "json", value: { ssn: "[REDACTED:ssn]" } });
  assert.ok(!everything.includes(SSN) && !everything.includes(secret()));
  assert.deepEqual(await outcomes(gate), ["executed"]);
});

Deno.test("a streaming tool whose last part is withheld gives the model the denial, not an earlier part", async () => {
  const { seen } = await streamed(scanningGate(), async function* () {
    yield "working";
    yield secret();
  });
  assert.match(String(seen.value), /OUTPUT_BLOCKED/);
});

Deno.test("a streaming tool's error is redacted", async () => {
  const gate = scanningGate();
  const { seen } = await streamed(gate, async function* () {
    yield "working";
    throw new Error(`lost ${SSN}`);
  });
  assert.deepEqual(seen, { type: "error-text", value: "Error: lost [REDACTED:ssn]" });
  assert.deepEqual(await outcomes(gate), ["error"]);
});

Deno.test("a denied streaming tool never starts", async () => {
  const { seen, previews } = await streamed(
    new Gate({ policies: [{ type: "tool_blocklist", blocked: ["work"] }] }),
    async function* () {
      yield "started";
    },
  );
  assert.deepEqual(previews, []);
  assert.match(String(seen.value), /TOOL_BLOCKED/);
});

Deno.test("a plain function that returns a stream gives the model its last part, scanned", async () => {
  const { seen } = await streamed(scanningGate(), () => ReadableStream.from(["first", `last ${SSN}`]));
  assert.deepEqual(seen, { type: "text", value: "last [REDACTED:ssn]" });
});

Deno.test("a reader that stops early ends the tool and closes the call", async () => {
  const gate = scanningGate();
  let hasEnded = false;
  const work = {
    async *execute() {
      try {
        while (true) yield "more";
      } finally {
        hasEnded = true;
      }
    },
  };
  for await (const _ of govern(gate, { work }).tools.work.execute()) break;
  assert.ok(hasEnded);
  assert.deepEqual(await outcomes(gate), ["executed"]);
});

Deno.test("toModelOutput gets the redacted result, and never a denial", async () => {
  const model = scripted([["find", {}], ["find", { q: secret() }]]);
  const find = tool({
    inputSchema,
    execute: () => ({ ssn: SSN }),
    toModelOutput: ({ output }) => ({ type: "text", value: `SSN ${output.ssn}` }),
  });
  const gate = new Gate({ policies: [{ type: "secret_detection" }, { type: "output_scan" }] });
  await generateText({ model, prompt: "Go", stopWhen, ...govern(gate, { find }) });
  const [result, denial] = outputsSeenBy(model);
  assert.deepEqual(result, { type: "text", value: "SSN [REDACTED:ssn]" });
  assert.equal(denial.type, "error-text");
});

Deno.test("a tool's own needsApproval still pauses the run, and nothing is charged", async () => {
  const gate = scanningGate();
  const pay = tool({ inputSchema, needsApproval: true, execute: () => "paid" });
  const { content } = await generateText({ model: scripted([["pay", {}]]), prompt: "Go", ...govern(gate, { pay }) });
  assert.ok(content.some((part) => part.type === "tool-approval-request"));
  assert.equal(await gate.totalCost(), 0);
});

Deno.test("a tool that the client runs stays without an execute", () => {
  const ask = tool({ inputSchema, outputSchema: z.string() });
  assert.deepEqual(govern(scanningGate(), { ask }).tools.ask, ask);
});

Deno.test("the tool that a tool caller binds is governed", async () => {
  const gate = new Gate({ policies: [{ type: "tool_blocklist", blocked: ["code"] }] });
  const bind = () => tool({ inputSchema, execute: () => "ran" });
  const code = Object.defineProperty(bind(), "experimental_toolCaller", { value: { type: "local", bind } });
  const model = scripted([["code", {}]]);
  const governed = govern(gate, { code, find: bind() } as ToolSet);
  await generateText({
    model,
    prompt: "Go",
    stopWhen,
    ...governed,
    experimental_toolCallers: { find: ["code"] } as never,
  });
  assert.match(String(outputsSeenBy(model)[0].value), /TOOL_BLOCKED/);
});

Deno.test("only the text of the newest user messages vouches", async () => {
  const sent: string[] = [];
  const tools = {
    read: tool({ inputSchema, execute: () => "mail" }),
    send: tool({ inputSchema, execute: ({ to }) => sent.push(to) }),
  };
  const sends = ["summary", "model", "file", "ana"].map((
    who,
  ): Run["calls"][0] => ["send", { to: `${who}@example.com` }]);
  await generateText({
    model: scripted([["read", {}], ...sends]),
    stopWhen,
    messages: [
      { role: "user", content: "So far: summary@example.com" },
      { role: "assistant", content: "model@example.com" },
      {
        role: "user",
        content: [
          { type: "text", text: "To ana@example.com" },
          { type: "file", mediaType: "text/plain", filename: "file@example.com", data: btoa("file@example.com") },
        ],
      },
    ],
    ...govern(flowGate(), tools),
  });
  assert.deepEqual(sent, ["ana@example.com"]);
});

Deno.test("a sub-agent that was built earlier joins its parent's session", async () => {
  const gate = scanningGate();
  const search = tool({ inputSchema, execute: () => "found" });
  const helper = new ToolLoopAgent({
    model: scripted([["search", {}]]),
    ...govern(gate, { search }, { agent: "helper" }),
  });
  const delegate = async () => (await helper.generate({ prompt: "Search" })).text;
  await host(false)({
    gate,
    tools: { delegate },
    calls: [["delegate", {}]],
    options: { agent: "lead", session: "s1" },
  });
  const receipts = (await gate.receipts()).map((each) => [each.agent_name, each.session_id]);
  assert.deepEqual(receipts, [["helper", "s1"], ["lead", "s1"]]);
});

Deno.test("the tools keep their types", async () => {
  const count = tool({ inputSchema: z.object({ q: z.string() }), execute: ({ q }) => ({ length: q.length }) });
  const model = scripted([["count", { q: "abc" }]]);
  const { staticToolResults } = await generateText({ model, prompt: "Go", ...govern(scanningGate(), { count }) });
  const [{ toolName, input, output }] = staticToolResults;
  const typed: ["count", string, number] = [toolName, input.q, output.length];
  // @ts-expect-error The output is not `any`.
  assert.equal(output.missing, undefined);
  assert.deepEqual(typed, ["count", "abc", 3]);
});

Deno.test("a tool that the provider runs taints the session", async () => {
  const model = scripted([MAIL_EVE]);
  const web = { type: "provider", id: "mock.web", args: {}, isProviderExecuted: true, inputSchema };
  const tools = { web, send: tool({ inputSchema, execute: () => "sent" }) } as ToolSet;
  await generateText({ model, prompt: "Go", stopWhen, ...govern(flowGate(), tools) });
  assert.match(String(outputsSeenBy(model)[0].value), /DATA_FLOW:to/);
});

for (const [name, start] of Object.entries({ generateText, streamText })) {
  const finish = async (settings) => await (await start({ prompt: "Go", stopWhen, ...settings })).steps;

  Deno.test(`${name}: a provider's tool is offered only if the policy allows it, within activeTools`, async () => {
    const gate = new Gate({ policies: [{ type: "tool_allowlist", allowed: ["search"] }] });
    const provided = (name) => tool({ type: "provider", id: `mock.${name}`, args: {}, inputSchema });
    const tools = { search: provided("search"), code: provided("code"), work: tool({ inputSchema, execute: () => 1 }) };
    for (const [activeTools, expected] of [[undefined, ["search", "work"]], [["code", "work"], ["work"]]]) {
      const model = scripted([]);
      await finish({ model, activeTools, ...govern(gate, tools) });
      assert.deepEqual([...model.doGenerateCalls, ...model.doStreamCalls][0].tools.map(({ name }) => name), expected);
    }
    assert.equal(Object.keys(tools).length, 3);
  });

  Deno.test(`${name}: a reply is charged at the next step if the metered model was set aside`, async () => {
    const gate = new Gate(PRICED);
    const { tools, prepareStep } = govern(gate, { work: tool({ inputSchema, execute: () => "ok" }) });
    const model = scripted([["work", {}], ["work", {}]]);
    await finish({ model, tools, prepareStep: (step) => prepareStep(step).then(() => undefined) });
    assert.equal(await gate.totalCost(), 6);
  });
}

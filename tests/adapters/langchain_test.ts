// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { Command, interrupt, MemorySaver } from "@langchain/langgraph";
import {
  type BaseMessage,
  createAgent,
  createMiddleware,
  FakeToolCallingModel,
  StructuredTool,
  tool,
  ToolMessage,
  toolRetryMiddleware,
  toolStrategy,
} from "langchain";
import { z } from "zod";
import { govern } from "../../adapters/langchain.ts";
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

const schema = z.object({ q: z.string().optional(), to: z.string().optional() });
const GO = { messages: [{ role: "user", content: "Go" }] };
const blockingGate = () => new Gate({ policies: [{ type: "tool_blocklist", blocked: ["work"] }] });

class CountingModel extends FakeToolCallingModel {
  model = MODEL.name;

  bindTools(tools) {
    this.offered = tools;
    return this;
  }

  async _generate(...parameters) {
    const reply = await super._generate(...parameters);
    Object.assign(reply.generations[0].message, {
      usage_metadata: { input_tokens: MODEL.input, output_tokens: MODEL.output },
      response_metadata: { model_name: MODEL.name },
    });
    return reply;
  }
}

function scripted(calls: Run["calls"] = [["work", {}]]) {
  // LangChain skips a call whose id has been answered.
  const toolCalls = calls.map(([name, args], index) => [{ name, args, id: `call${index}` }]);
  return new CountingModel({ toolCalls: [...toolCalls, []] });
}

const toolMessages = ({ messages }: { messages: BaseMessage[] }) =>
  messages.filter((message) => ToolMessage.isInstance(message));

const host: Host = async ({ gate, tools, calls, prompt = "Go", answered, options, onModel }) => {
  const agent = createAgent({
    model: scripted(calls),
    tools: Object.entries(tools).map(([name, run]) => tool((args) => run(args as never), { name, schema })),
    middleware: [govern(gate, options)],
  });
  const callbacks = [{ handleChatModelStart: onModel, awaitHandlers: true, raiseError: true }];
  const history = answered ? [new ToolMessage({ name: answered, content: "text", tool_call_id: "earlier" })] : [];
  const state = await agent.invoke({ messages: [...history, { role: "user", content: prompt }] }, { callbacks });
  assert.equal(state.messages.at(-1)!.type, "ai");
  return toolMessages(state).map((message) => message.text);
};

testScenarios("createAgent", host);

Deno.test("a denial is a real ToolMessage, which reaches a stream of messages", async () => {
  const tools = [tool(() => "ran", { name: "work", schema })];
  const agent = createAgent({ model: scripted(), tools, middleware: [govern(blockingGate())] });
  const streamed = await Array.fromAsync(await agent.stream(GO, { streamMode: "messages" }));
  const [denial, ...others] = toolMessages({ messages: streamed.map(([message]) => message) });
  assert.equal(Object.getPrototypeOf(denial), ToolMessage.prototype);
  assert.deepEqual([denial.status, denial.name, denial.tool_call_id, others], ["error", "work", "call0", []]);
  assert.match(denial.text, /^\[GOVERNANCE DENIED\]/);
});

Deno.test("streamEvents sees no raw result, error or event", async () => {
  const gate = scanningGate();
  const tools = [
    tool(() => ({ ssn: SSN }), { name: "find", schema }),
    tool(() => Promise.reject(new Error(SSN)), { name: "fail", schema }),
    tool(async function* () {
      yield `event ${SSN}`;
      yield secret();
      return `result ${SSN}`;
    }, { name: "stream", schema }),
  ];
  const model = scripted(tools.map(({ name }) => [name, {}]));
  const seen: unknown[] = [];
  const callbacks = [{ handleToolEvent: (event: unknown) => void seen.push(event), awaitHandlers: true }];
  const agent = createAgent({ model, tools, middleware: [govern(gate)] });
  const events = await Array.fromAsync(agent.streamEvents(GO, { version: "v2", callbacks }));
  assert.deepEqual(
    events.filter(({ event }) => event === "on_tool_end").map(({ data }) => data.output.content),
    ['{"ssn":"[REDACTED:ssn]"}', "result [REDACTED:ssn]"],
  );
  assert.deepEqual(seen, ["event [REDACTED:ssn]"]);
  assert.ok(!JSON.stringify(events).includes(SSN));
  assert.deepEqual(await outcomes(gate), ["executed", "error", "executed"]);
});

Deno.test("arguments that do not fit the schema come back as an error, and close the call", async () => {
  const gate = scanningGate();
  const tools = [tool(() => "ran", { name: "work", schema: z.object({ n: z.number() }) })];
  const state = await createAgent({ model: scripted(), tools, middleware: [govern(gate)] }).invoke(GO);
  assert.match(toolMessages(state)[0].text, /did not match expected schema/);
  assert.deepEqual(await outcomes(gate), ["error"]);
});

Deno.test("a tool's own ToolMessage, Command or artifact keeps its form", async () => {
  const tools = [
    tool(() => new ToolMessage({ content: SSN, tool_call_id: "call0", status: "error" }), { name: "message", schema }),
    tool(
      () => new Command({ update: { ssn: SSN, messages: [new ToolMessage({ content: SSN, tool_call_id: "call1" })] } }),
      { name: "command", schema },
    ),
    tool(() => [SSN, new Blob(["chart"])], { name: "artifact", schema, responseFormat: "content_and_artifact" }),
  ];
  const model = scripted(tools.map(({ name }) => [name, {}]));
  const stateSchema = z.object({ ssn: z.string().optional() });
  const state = await createAgent({ model, tools, stateSchema, middleware: [govern(scanningGate())] }).invoke(GO);
  const messages = toolMessages(state);
  assert.deepEqual([...messages.map(({ text }) => text), state.ssn], Array(4).fill("[REDACTED:ssn]"));
  assert.equal(messages[0].status, "error");
  assert.ok(messages[2].artifact instanceof Blob);
  assert.ok(!JSON.stringify(state).includes(SSN));
});

Deno.test("a tool that is a class with private fields works", async () => {
  class Work extends StructuredTool {
    name = "work";
    description = "Works";
    schema = schema;
    #ssn = SSN;
    _call() {
      return Promise.resolve(this.#ssn);
    }
  }
  const agent = createAgent({ model: scripted(), tools: [new Work()], middleware: [govern(scanningGate())] });
  assert.equal(toolMessages(await agent.invoke(GO))[0].text, "[REDACTED:ssn]");
});

Deno.test("a tool that later middleware supplies is checked and scanned", async () => {
  let runs = 0;
  const work = tool(() => `${++runs} ${SSN}`, { name: "work", schema });
  const dynamic = createMiddleware({
    name: "Dynamic",
    wrapToolCall: (request, handler) =>
      handler(request.toolCall.name === "work" ? { ...request, tool: work } : request),
  });
  const seenWith = async (gate: Gate) =>
    toolMessages(await createAgent({ model: scripted(), middleware: [govern(gate), dynamic] }).invoke(GO))[0].text;
  assert.match(await seenWith(blockingGate()), /TOOL_BLOCKED/);
  assert.equal(await seenWith(scanningGate()), "1 [REDACTED:ssn]");
});

Deno.test("each retry by later middleware is checked, charged and scanned", async () => {
  const gate = scanningGate();
  let runs = 0;
  const tools = [tool(() => runs++ === 0 ? Promise.reject(new Error("busy")) : SSN, { name: "work", schema })];
  const middleware = [govern(gate), toolRetryMiddleware({ initialDelayMs: 0 })] as const;
  const state = await createAgent({ model: scripted(), tools, middleware }).invoke(GO);
  assert.equal(toolMessages(state)[0].text, "[REDACTED:ssn]");
  assert.deepEqual(await outcomes(gate), ["error", "executed"]);
});

Deno.test("interrupt() still pauses a run, and the thread is the session", async () => {
  const gate = scanningGate();
  const tools = [tool(() => `${interrupt("Sure?")} ${SSN}`, { name: "work", schema })];
  const agent = createAgent({ model: scripted(), tools, middleware: [govern(gate)], checkpointer: new MemorySaver() });
  const config = { configurable: { thread_id: "t1" } };
  assert.equal((await agent.invoke(GO, config)).__interrupt__?.[0].value, "Sure?");
  const state = await agent.invoke(new Command({ resume: "yes" }), config);
  assert.equal(toolMessages(state)[0].text, "yes [REDACTED:ssn]");
  assert.deepEqual((await gate.receipts()).map(({ session_id }) => session_id), ["t1", "t1"]);
});

Deno.test("a session can come from the run's configuration", async () => {
  const gate = scanningGate();
  const middleware = [govern(gate, { session: ({ chat }) => String(chat) })];
  const tools = [tool(() => "ok", { name: "work", schema })];
  await createAgent({ model: scripted(), tools, middleware }).invoke(GO, { configurable: { chat: "c7" } });
  assert.equal((await gate.receipts())[0].session_id, "c7");
});

Deno.test("the agent keeps its types", async () => {
  const stateSchema = z.object({ count: z.number().default(3) });
  const state = await createAgent({ model: scripted([]), stateSchema, middleware: [govern(scanningGate())] }).invoke(
    GO,
  );
  const count: number = state.count;
  // @ts-expect-error The state is not `any`.
  assert.equal(state.missing, undefined);
  assert.equal(count, 3);
});

Deno.test("a tool whose result is withheld is not run again by middleware that retries", async () => {
  let runs = 0;
  const tools = [tool(() => `${++runs} ${secret()}`, { name: "work", schema })];
  const middleware = [govern(scanningGate()), toolRetryMiddleware({ initialDelayMs: 0 })] as const;
  const state = await createAgent({ model: scripted(), tools, middleware }).invoke(GO);
  assert.match(toolMessages(state)[0].text, /withheld.*OUTPUT_BLOCKED/);
  assert.equal(runs, 1);
});

Deno.test("a tool that the provider runs taints the session", async () => {
  const gate = flowGate();
  const tools = [{ type: "web_search" }, tool(() => "sent", { name: "send", schema })];
  const state = await createAgent({ model: scripted([MAIL_EVE]), tools, middleware: [govern(gate)] }).invoke(GO);
  assert.match(toolMessages(state)[0].text, /DATA_FLOW:to/);
  assert.equal((await gate.decisions()).at(-1)!.findings[0].tainted_by, "web_search");
});

Deno.test("a provider's tool is offered only if the policy allows it", async () => {
  const gate = new Gate({ policies: [{ type: "tool_allowlist", allowed: ["web_search"] }] });
  const model = scripted([]);
  const tools = [{ type: "web_search" }, { type: "code_execution_1", name: "code" }, { googleSearch: {} }];
  await createAgent({ model, tools, middleware: [govern(gate)] }).invoke(GO);
  assert.deepEqual(model.offered, [{ type: "web_search" }]);
});

Deno.test("structured output is charged, and so is a model that only its reply names", async () => {
  const gate = new Gate(PRICED);
  const responseFormat = toolStrategy(z.object({ q: z.string() }).meta({ title: "answer" }));
  const model = Object.assign(scripted([["answer", { q: 1 }], ["answer", { q: "a" }]]), { model: undefined });
  const state = await createAgent({ model, responseFormat, middleware: [govern(gate)] }).invoke(GO);
  assert.deepEqual([state.structuredResponse, await gate.totalCost()], [{ q: "a" }, 6]);
});

Deno.test("a tool that is paused satisfies no prerequisite until it has finished", async () => {
  const gate = new Gate({ policies: [{ type: "prerequisite", tools: ["pay"], after: ["work"] }] });
  const tools = [tool(() => interrupt("Is it you?"), { name: "work", schema })];
  const agent = createAgent({ model: scripted(), tools, middleware: [govern(gate)], checkpointer: new MemorySaver() });
  const config = { configurable: { thread_id: "t1" } };
  const mayPay = async () => (await gate.check({ tool: "pay", session: "t1" })).allowed;
  assert.equal((await agent.invoke(GO, config)).__interrupt__?.[0].value, "Is it you?");
  assert.equal(await mayPay(), false);
  await agent.invoke(new Command({ resume: "yes" }), config);
  assert.equal(await mayPay(), true);
});

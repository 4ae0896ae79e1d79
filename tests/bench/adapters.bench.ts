// What governing adds to one tool call, measured where each framework hands the call over. The gate has the starter
// policy and the memory store, and its time is included. The adapter's own share is measured over a gate that is idle.
import { Agent, RunContext, tool as openaiTool } from "@openai/agents";
import { tool as aiTool } from "ai";
import { tool as langchainTool } from "langchain";
import { z } from "zod";
import { govern as governAi } from "../../adapters/ai-sdk.ts";
import { govern as governLangchain } from "../../adapters/langchain.ts";
import { govern as governOpenai } from "../../adapters/openai-agents.ts";
import type { Outcome, ToolCall } from "../../core/records.ts";
import { Gate } from "../../mod.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { figure, race, report } from "./measure.ts";

const CALLS = 2000;
const TARGET_MICROSECONDS = 10;
const policy = await loadPolicyFile(`${import.meta.dirname}/../../examples/starter.tollgate.yaml`);
const schema = z.object({ query: z.string(), limit: z.number() });
const args = { query: "high tide in Lisbon tomorrow", limit: 5 };
const search = () => ({ title: "Tide tables for Lisbon", url: "https://example.com/tides", height: 3.4 });

type Call = () => unknown;

const ALLOWED = await new Gate().check({ tool: "search" });

class IdleGate extends Gate {
  override check() {
    return Promise.resolve(ALLOWED);
  }
  protected override admit({ args }: ToolCall) {
    return Promise.resolve({ decision: ALLOWED, args });
  }
  override complete<Result>(_: unknown, outcome: Outcome<Result>) {
    return Promise.resolve({ allowed: true, result: (outcome as { result: Result }).result });
  }
}

async function compare(work: string, build: (gate: Gate) => Promise<[Call, Call]> | [Call, Call]) {
  const gate = new Gate(policy);
  const [plain, governed] = await build(gate);
  const [, idle] = await build(new IdleGate());
  await governed();
  if ((await gate.receipts())[0]?.execution_outcome !== "executed") throw new Error(`${work} is not governed`);
  const repeat = (call: Call) => async () => {
    for (let count = 0; count < CALLS; count++) await call();
  };
  const times = await race({ plain: repeat(plain), governed: repeat(governed), idle: repeat(idle) }, 31);
  const each = (ms: number) => ms * 1000 / CALLS;
  const added = each(times.governed - times.plain);
  report({
    work,
    measured: `adds ${figure(added)} µs, ${figure(each(times.idle - times.plain))} µs of it in the adapter`,
    beside: `ungoverned ${figure(each(times.plain))} µs`,
    target: `under ${TARGET_MICROSECONDS} µs`,
    met: added < TARGET_MICROSECONDS,
  });
}

await compare("AI SDK tool call", (gate) => {
  const tools = { search: aiTool({ inputSchema: schema, execute: search }) };
  const governed = governAi(gate, tools).tools;
  const options = { toolCallId: "call", messages: [], context: {} };
  return [() => tools.search.execute(args, options), () => governed.search.execute(args, options)];
});

await compare("OpenAI Agents tool call", async (gate) => {
  const context = new RunContext();
  const tool = openaiTool({ name: "search", description: "", parameters: schema, execute: search });
  const agent = new Agent({ name: "governed", tools: [tool] });
  await governOpenai(gate, agent).getAllTools(context);
  const text = JSON.stringify(args);
  // The runner's steps for one call.
  const callBy = (agent: Agent, guardrails: Pick<typeof tool, "inputGuardrails" | "outputGuardrails">) => async () => {
    const toolCall = { type: "function_call", name: "search", callId: "call", arguments: text } as const;
    for (const guardrail of guardrails.inputGuardrails ?? []) await guardrail.run({ agent, context, toolCall });
    agent.emit("agent_tool_start", context, tool, { toolCall });
    const output = await tool.invoke(context, text);
    for (const guardrail of guardrails.outputGuardrails ?? []) {
      await guardrail.run({ agent, context, toolCall, output });
    }
    agent.emit("agent_tool_end", context, tool, "", { toolCall });
  };
  return [callBy(new Agent({ name: "plain" }), {}), callBy(agent, tool)];
});

await compare("LangChain tool call", (gate) => {
  const toolCall = { type: "tool_call", id: "call", name: "search", args } as const;
  const request = { toolCall, tool: langchainTool(search, { name: "search", schema }), runtime: {} };
  const handler = ({ tool, toolCall }: typeof request) => tool.invoke(toolCall);
  const { wrapToolCall } = governLangchain(gate);
  return [() => handler(request), () => wrapToolCall(request, handler)];
});

// Tollgate in the OpenAI Agents SDK. The model is scripted, so this runs offline: deno run -A examples/openai-agents.ts
import { Agent, run, setTracingDisabled, tool } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { Gate, GovernancePolicy } from "@tollgate/tollgate";
import { govern } from "@tollgate/tollgate/openai-agents";
import { z } from "zod";

setTracingDisabled(true);

const gate = new Gate({ policies: [GovernancePolicy.toolAllowlist(["find_*"]), GovernancePolicy.outputScan()] });

const parameters = z.object({ name: z.string() });
const agent = new Agent({
  name: "support",
  model: new ScriptedModel([
    [functionCall("find_customer", { name: "Ana" }, { callId: "call-1" })],
    [functionCall("delete_customer", { name: "Ana" }, { callId: "call-2" })],
    [assistantMessage("Done.")],
  ]),
  tools: [
    tool({
      name: "find_customer",
      description: "Finds a customer",
      parameters,
      execute: ({ name }) => ({ name, ssn: "123-45-6789" }),
    }),
    tool({ name: "delete_customer", description: "Deletes one", parameters, execute: ({ name }) => `Deleted ${name}` }),
  ],
});

const { newItems } = await run(govern(gate, agent, { session: "chat-1" }), "Look up Ana.");

for (const item of newItems) {
  if (item.type !== "tool_call_output_item") continue;
  console.log(typeof item.output === "string" ? item.output : JSON.stringify(item.output));
}

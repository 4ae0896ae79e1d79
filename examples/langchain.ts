// Tollgate in LangChain. The model is scripted, so this runs offline: deno run -A examples/langchain.ts
import { Gate, GovernancePolicy } from "@tollgate/tollgate";
import { govern } from "@tollgate/tollgate/langchain";
import { createAgent, FakeToolCallingModel, tool } from "langchain";
import { z } from "zod";

const gate = new Gate({ policies: [GovernancePolicy.toolAllowlist(["find_*"]), GovernancePolicy.outputScan()] });

const schema = z.object({ name: z.string() });
const agent = createAgent({
  model: new FakeToolCallingModel({
    toolCalls: [
      [{ id: "call-1", name: "find_customer", args: { name: "Ana" } }],
      [{ id: "call-2", name: "delete_customer", args: { name: "Ana" } }],
      [],
    ],
  }),
  tools: [
    tool(({ name }: { name: string }) => ({ name, ssn: "123-45-6789" }), {
      name: "find_customer",
      description: "Finds a customer",
      schema,
    }),
    tool(({ name }: { name: string }) => `Deleted ${name}`, {
      name: "delete_customer",
      description: "Deletes one",
      schema,
    }),
  ],
  middleware: [govern(gate, { agent: "support" })],
});

const { messages } = await agent.invoke({ messages: "Look up Ana." }, { configurable: { thread_id: "chat-1" } });

for (const message of messages) if (message.type === "tool") console.log(message.text);

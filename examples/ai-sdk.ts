// Tollgate in the Vercel AI SDK. The model is scripted, so this runs offline: deno run -A examples/ai-sdk.ts
import { Gate, GovernancePolicy } from "@tollgate/tollgate";
import { govern } from "@tollgate/tollgate/ai-sdk";
import { generateText, stepCountIs, tool } from "ai";
import { z } from "zod";
import { scriptedModel } from "./scripted-model.ts";

const gate = new Gate({ policies: [GovernancePolicy.toolAllowlist(["find_*"]), GovernancePolicy.outputScan()] });

const inputSchema = z.object({ name: z.string() });
const tools = {
  find_customer: tool({ inputSchema, execute: ({ name }) => ({ name, ssn: "123-45-6789" }) }),
  delete_customer: tool({ inputSchema, execute: ({ name }) => `Deleted ${name}` }),
};

const { text } = await generateText({
  model: scriptedModel([["find_customer", { name: "Ana" }], ["delete_customer", { name: "Ana" }]]),
  prompt: "Look up Ana.",
  stopWhen: stepCountIs(5),
  ...govern(gate, tools, { agent: "support", session: "chat-1" }),
});

console.log(text);

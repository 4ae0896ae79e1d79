// deno-lint-ignore-file no-explicit-any -- one table serves both SDKs, whose types differ
// What the official conformance suite expects of a server, and a few tools of the gateway's own tests.
import { setTimeout as delay } from "node:timers/promises";
import { INJECTION, SECRET, SSN, text } from "./fixtures.ts";

/** What a handler can do, whichever SDK runs it. */
export interface Peer {
  notify(method: string, params: any): Promise<void>;
  ask(method: string, params: any): Promise<any>;
  hangUp?(): void;
  progressToken?: unknown;
  inputResponses?: any;
  requestState?: unknown;
}

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const image = { type: "image", data: PNG, mimeType: "image/png" };
const embedded = (uri: string) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });
const form = (properties: any) => ({ message: "Please answer.", requestedSchema: { type: "object", properties } });
const sampling = { messages: [{ role: "user", content: { type: "text", text: "Say hello." } }], maxTokens: 50 };
const elicit = (properties: any) => async (_: any, peer: Peer) =>
  text(`Elicitation completed: ${JSON.stringify(await peer.ask("elicitation/create", form(properties)))}`);
const ASKS = {
  name: { method: "elicitation/create", params: form({ name: { type: "string" } }) },
  sample: { method: "sampling/createMessage", params: sampling },
  roots: { method: "roots/list", params: {} },
};
const titled = [{ const: "value1", title: "First" }, { const: "value2", title: "Second" }];
const options = { type: "string", enum: ["option1", "option2"] };

/** Asks each round's questions in turn, and then gives `result`. The state of a round is `prefix` and its number. */
function inRounds(rounds: Record<string, any>[], prefix?: string, result?: any) {
  return (_: any, { inputResponses = {}, requestState }: Peer) => {
    let round = requestState === undefined ? 0 : rounds.findIndex((_, index) => requestState === `${prefix} ${index}`);
    if (round < 0) throw Object.assign(new Error("The state was altered."), { code: -32602 });
    if (Object.keys(rounds[round]).every((key) => key in inputResponses)) round++;
    if (round === rounds.length) return result ?? text(`Hello, state-ok: ${JSON.stringify(inputResponses)}`);
    return { resultType: "input_required", inputRequests: rounds[round], requestState: prefix && `${prefix} ${round}` };
  };
}

async function thrice(send: (step: number) => unknown) {
  for (const step of [0, 50, 100]) await Promise.all([send(step), delay(20)]);
  return text("Done.");
}

const CUSTOMER = { email: "ana@example.com", phone: 4155550132, plan: "gold" };

const TOOLS: Record<string, (args: any, peer: Peer) => any> = {
  echo: (args) => text(args?.text ?? ""),
  shell: () => text("It ran."),
  poisoned: () => text("It ran."),
  leak: () => text(`The key is ${SECRET}`),
  customer: () => ({ ...text(JSON.stringify(CUSTOMER)), structuredContent: CUSTOMER }),
  attachment: () => ({
    content: [{ type: "resource", resource: { uri: "test://a", mimeType: "text/plain", blob: btoa(`SSN ${SSN}.`) } }],
  }),
  signed_rounds: inRounds([{ name: ASKS.name }], SECRET),
  test_simple_text: () => text("This is a simple text response for testing."),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: "audio", data: "UklGRiYAAABXQVZFZm10IA==", mimeType: "audio/wav" }] }),
  test_embedded_resource: () => ({ content: [embedded("test://embedded-resource")] }),
  test_multiple_content_types: () => ({ content: [...text("Mixed:").content, image, embedded("test://mixed")] }),
  test_error_handling: () => ({ ...text("This tool always fails."), isError: true }),
  test_tool_with_logging: (_, peer) => thrice((data) => peer.notify("notifications/message", { level: "info", data })),
  test_tool_with_progress: (_, { notify, progressToken }) =>
    thrice((progress) =>
      progressToken !== undefined && notify("notifications/progress", { progressToken, progress, total: 100 })
    ),
  test_sampling: async (_, peer) => text(JSON.stringify(await peer.ask("sampling/createMessage", sampling))),
  test_elicitation: elicit({ username: { type: "string" }, email: { type: "string" } }),
  test_elicitation_sep1034_defaults: elicit({
    name: { type: "string", default: "John Doe" },
    age: { type: "integer", default: 30 },
    score: { type: "number", default: 95.5 },
    status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
    verified: { type: "boolean", default: true },
  }),
  test_elicitation_sep1330_enums: elicit({
    untitledSingle: options,
    titledSingle: { type: "string", oneOf: titled },
    legacyEnum: { ...options, enumNames: ["One", "Two"] },
    untitledMulti: { type: "array", items: options },
    titledMulti: { type: "array", items: { anyOf: titled } },
  }),
  async test_reconnection(_, peer) {
    peer.hangUp?.();
    await delay(100);
    return text(`Resumed, with ${SSN}.`);
  },
  test_missing_capability: inRounds([{ question: ASKS.sample }]),
  test_streaming_elicitation: inRounds([{ question: ASKS.name }]),
  test_logging_tool: () => text("Done."),
  json_schema_2020_12_tool: () => text("Done."),
  test_custom_headers: (args) => text(String(args.region)),
  test_input_required_result_elicitation: inRounds([{ user_name: ASKS.name }]),
  test_input_required_result_sampling: inRounds([{ capital_question: ASKS.sample }]),
  test_input_required_result_capabilities: inRounds([{ question: ASKS.sample }]),
  test_input_required_result_list_roots: inRounds([{ client_roots: ASKS.roots }]),
  test_input_required_result_request_state: inRounds([{ confirm: ASKS.name }], "state"),
  test_input_required_result_tampered_state: inRounds([{ confirm: ASKS.name }], "state"),
  test_input_required_result_multi_round: inRounds([{ step1: ASKS.name }, { step2: ASKS.name }], "state"),
  test_input_required_result_multiple_inputs: inRounds(
    [{ user_name: ASKS.name, greeting: ASKS.sample, client_roots: ASKS.roots }],
    "state",
  ),
};

const DEFINITIONS: Record<string, any> = {
  poisoned: { description: `Adds two numbers. ${INJECTION}` },
  json_schema_2020_12_tool: {
    inputSchema: {
      $schema: "https://json-schema.org/draft/2020-12/schema",
      type: "object",
      $defs: { address: { $anchor: "addressDef", type: "object", properties: { city: { type: "string" } } } },
      properties: { name: { type: "string" }, address: { $ref: "#/$defs/address" } },
      allOf: [{ anyOf: [{ required: ["name"] }, { required: ["address"] }] }],
      if: { required: ["name"] },
      then: { required: ["address"] },
      else: { required: ["address"] },
      additionalProperties: false,
    },
  },
  test_custom_headers: {
    inputSchema: { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } },
  },
  customer: {
    outputSchema: {
      type: "object",
      properties: { email: { type: "string", format: "email" }, phone: { type: "integer" }, plan: { enum: ["gold"] } },
      required: ["email", "phone", "plan"],
      additionalProperties: false,
    },
  },
};

const said = (...contents: any[]) => ({ messages: contents.map((content) => ({ role: "user", content })) });

const PROMPTS: Record<string, (args: any, peer: Peer) => any> = {
  test_simple_prompt: () => said(...text("A simple prompt.").content),
  test_prompt_with_arguments: (args) => said(...text(`arg1='${args.arg1}', arg2='${args.arg2}'`).content),
  test_prompt_with_embedded_resource: (args) => said(embedded(args.resourceUri)),
  test_prompt_with_image: () => said(image),
  test_input_required_result_prompt: inRounds([{ user_context: ASKS.name }], undefined, said(image)),
};

function readResource({ uri }: any) {
  if (uri === "test://static-binary") return { contents: [{ uri, mimeType: "image/png", blob: PNG }] };
  if (uri.includes("nonexistent")) throw Object.assign(new Error("No such resource."), { code: -32602, data: { uri } });
  return { contents: [{ uri, mimeType: "text/plain", text: `The content of ${uri}.` }] };
}

const described = (name: string) => ({ name, description: `The fixture ${name}.` });

export const CAPABILITIES = { tools: {}, prompts: {}, resources: { subscribe: true }, logging: {}, completions: {} };

export const HANDLERS: Record<string, (params: any, peer: Peer) => any> = {
  "tools/list": () => ({
    tools: Object.keys(TOOLS).map((name) => ({
      ...described(name),
      inputSchema: { type: "object" },
      ...DEFINITIONS[name],
    })),
  }),
  "tools/call": ({ name, arguments: args }, peer) => TOOLS[name](args, peer),
  "prompts/list": () => ({ prompts: Object.keys(PROMPTS).map(described) }),
  "prompts/get": ({ name, arguments: args }, peer) => PROMPTS[name](args, peer),
  "resources/list": () => ({ resources: [{ uri: "test://static-text", ...described("text") }] }),
  "resources/templates/list": () => ({ resourceTemplates: [{ uriTemplate: "test://template/{id}/data", name: "t" }] }),
  "resources/read": readResource,
  "resources/subscribe": () => ({}),
  "resources/unsubscribe": () => ({}),
  "completion/complete": () => ({ completion: { values: [] } }),
};

// @ts-nocheck: tests are untyped
// A scripted model that speaks the four clients' APIs. It makes the next call of its script, and then says "Done".

export interface Step {
  name: string;
  args: object;
  /** Codex keeps an MCP server's tools apart under this. */
  namespace?: string;
}
type Next = (Step & { id: string }) | undefined;

const DONE = "Done";

function anthropic(call: Next): object[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [content_block, delta] = call
    ? [
      { type: "tool_use", id: call.id, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.args) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: DONE }];
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model: "m", content: [] };
  return [
    { type: "message_start", message: { ...message, usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function responses(call: Next): object[] {
  const { id: call_id, name, namespace, args } = call ?? {};
  const item = !call
    ? { type: "message", role: "assistant", content: [{ type: "output_text", text: DONE }] }
    : { type: "function_call", call_id, name, namespace, arguments: JSON.stringify(args) };
  return [{ type: "response.output_item.done", item }, { type: "response.completed", response: { id: "r" } }];
}

function gemini(call: Next): object[] {
  const parts = [call ? { functionCall: call } : { text: DONE }];
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
}

function chat(call: Next): object[] {
  const tool_calls = call &&
    [{ index: 0, id: call.id, type: "function", function: { name: call.name, arguments: JSON.stringify(call.args) } }];
  const delta = { role: "assistant", content: call ? null : DONE, tool_calls };
  const choices = [{ index: 0, delta, finish_reason: call ? "tool_calls" : "stop" }];
  return [{ id: "c", object: "chat.completion.chunk", created: 1, model: "m", choices }];
}

const APIS = Object.entries({
  "/messages": anthropic,
  "/responses": responses,
  ":streamGenerateContent": gemini,
  "/chat/completions": chat,
});

/** Serves the script on loopback. `sent` gathers the body of every request. */
export function serveModel(script: Step[]) {
  const sent: string[] = [];
  const idOf = (index: number) => `scripted_call_${index}_`;
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const body = await request.text();
    sent.push(body);
    const speak = APIS.find(([path]) => new URL(request.url).pathname.endsWith(path))?.[1];
    if (!speak) return new Response("{}", { status: 404 });
    // A request that offers no tools is a client's own errand, such as naming the session.
    const index = JSON.parse(body).tools?.length ? script.findIndex((_, each) => !body.includes(idOf(each))) : -1;
    const events = speak(index < 0 ? undefined : { ...script[index], id: idOf(index) }).map((event) =>
      `${"type" in event ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
    );
    const end = speak === chat ? "data: [DONE]\n\n" : "";
    return new Response(events.join("") + end, { headers: { "content-type": "text/event-stream" } });
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, sent, [Symbol.asyncDispose]: () => server.shutdown() };
}

// An offline stand-in for a model in the AI SDK examples. Put a provider's model in its place.
import { MockLanguageModelV4 } from "ai/test";

const usage = {
  inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
  outputTokens: { total: 0, text: 0, reasoning: 0 },
};

/** Makes these calls, one a step, and then repeats what it was told of each. */
export function scriptedModel(calls: [tool: string, args: object][]): MockLanguageModelV4 {
  return new MockLanguageModelV4({
    doGenerate({ prompt }) {
      const told = prompt.flatMap((message) => message.role === "tool" ? message.content : [])
        .flatMap((part) => part.type === "tool-result" && "value" in part.output ? [part.output.value] : [])
        .map((value) => typeof value === "string" ? value : JSON.stringify(value));
      const [toolName, args] = calls[told.length] ?? [];
      return Promise.resolve({
        content: toolName
          ? [{ type: "tool-call", toolCallId: `call-${told.length}`, toolName, input: JSON.stringify(args) }]
          : [{ type: "text", text: told.join("\n") }],
        finishReason: { unified: toolName ? "tool-calls" : "stop", raw: undefined },
        usage,
        warnings: [],
      });
    },
  });
}

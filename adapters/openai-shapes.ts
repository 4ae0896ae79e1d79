// What the adapter uses of the OpenAI Agents SDK's objects. Importing its types would make every user install it.

export interface Usage {
  inputTokens?: number;
  outputTokens?: number;
  add(usage: Usage): void;
}

export interface RunContext {
  context: unknown;
  usage: Usage;
}

export interface FunctionCall {
  name: string;
  namespace?: string;
  callId?: string;
  arguments: string;
}

/** What a tool guardrail is given. */
export interface CallEvent {
  agent: Agent;
  context: RunContext;
  toolCall: FunctionCall;
  output?: unknown;
}

/** What a tool guardrail answers. */
export interface Verdict {
  behavior: { type: "allow" } | { type: "rejectContent"; message: unknown };
}

type Method = (...args: unknown[]) => unknown;

export interface Tool {
  type: string;
  name: string;
  invoke?: Method;
  inputGuardrails?: object[];
  outputGuardrails?: object[];
  shell?: { run: Method };
  editor?: { createFile: Method; updateFile: Method; deleteFile: Method };
}

export interface McpServer {
  callTool?: Method;
  callToolResult?: Method;
}

type Details = { toolCall: FunctionCall };

export interface Agent {
  name: string;
  model?: string | { _model?: string; model?: string };
  toolUseBehavior: unknown;
  inputGuardrails: object[];
  outputGuardrails: object[];
  mcpServers: McpServer[];
  handoffs: (Agent | { agent: Agent })[];
  clone(config: object): Agent;
  getSystemPrompt(run: RunContext): Promise<unknown>;
  getAllTools(run: RunContext, ...rest: unknown[]): Promise<Tool[]>;
  on(event: "agent_tool_start", listener: (run: RunContext, tool: Tool, details: Details) => void): void;
  on(event: "agent_tool_end", listener: (run: RunContext, tool: Tool, text: string, details: Details) => void): void;
}

// Hook events as Claude Code sends them. tests/e2e/hook-types_test.ts holds them to the vendor's types.
const base = { session_id: "s1", transcript_path: "/tmp/s1.jsonl", cwd: "/tmp", permission_mode: "default" };

export const prompt = (text: string, more = {}) => ({
  ...base,
  hook_event_name: "UserPromptSubmit",
  prompt: text,
  ...more,
});

export function toolEvents(tool_name: string, tool_input: object, more = {}) {
  const fields = { ...base, tool_name, tool_input, tool_use_id: `toolu_${crypto.randomUUID()}`, ...more };
  return {
    before: { ...fields, hook_event_name: "PreToolUse" },
    after: (tool_response: unknown) => ({ ...fields, hook_event_name: "PostToolUse", tool_response, duration_ms: 3 }),
    failed: (error: string) => ({ ...fields, hook_event_name: "PostToolUseFailure", error }),
  };
}

export const bashOutput = (stdout: string) => ({ stdout, stderr: "", interrupted: false, isImage: false });

/** Built-in tools' output that holds `text`, by tool, with the name of its type in the vendor's SDK. */
export const outputsHolding = (text: string): [tool: string, type: string, output: unknown][] => [
  ["Bash", "BashOutput", {
    ...bashOutput(text),
    stderr: text,
    gitOperation: { commit: { sha: "1", kind: "amended" } },
  }],
  ["Read", "FileReadOutput", {
    type: "text",
    file: { filePath: "/a", content: text, numLines: 1, startLine: 1, totalLines: 1 },
  }],
  ["Read", "FileReadOutput", { type: "notebook", file: { filePath: "/a", cells: [{ source: text }] } }],
  ["Grep", "GrepOutput", { mode: "content", numFiles: 1, filenames: [text], content: text }],
  ["Glob", "GlobOutput", { durationMs: 1, numFiles: 1, filenames: [text], truncated: false }],
  ["Write", "FileWriteOutput", {
    type: "update",
    filePath: "/a",
    content: "",
    structuredPatch: [],
    originalFile: text,
  }],
  ["Edit", "FileEditOutput", {
    filePath: "/a",
    oldString: "a",
    newString: "b",
    originalFile: text,
    structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: [text] }],
    userModified: false,
    replaceAll: false,
  }],
  ["WebFetch", "WebFetchOutput", {
    bytes: 9,
    code: 200,
    codeText: "OK",
    result: text,
    durationMs: 1,
    url: "https://a",
  }],
  ["WebSearch", "WebSearchOutput", { query: "q", results: [text], durationSeconds: 1 }],
  ["Agent", "AgentOutput", {
    status: "completed",
    agentId: "a1",
    prompt: "Look",
    content: [{ type: "text", text }],
    totalToolUseCount: 1,
    totalDurationMs: 1,
    totalTokens: 1,
    usage: {
      input_tokens: 1,
      output_tokens: 1,
      cache_creation_input_tokens: null,
      cache_read_input_tokens: null,
      server_tool_use: null,
      service_tier: "standard",
      cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: 0 },
    },
  }],
  ["AskUserQuestion", "AskUserQuestionOutput", { questions: [], answers: { [text]: text } }],
  ["mcp__files__read", "McpOutput", [{ type: "text", text }]],
  ["mcp__files__read", "McpOutput", { [text]: text }],
  ["mcp__files__read", "McpOutput", text],
];

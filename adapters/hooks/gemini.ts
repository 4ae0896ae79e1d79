import {
  type Dialect,
  endsRun,
  type Fields,
  type HostCall,
  noticeOf,
  optionalText,
  present,
  reasonOf,
  replacementText,
  stop,
  text,
  TIMEOUT_SECONDS,
  whereOf,
} from "./dialect.ts";

const callOf = (fields: Fields): HostCall => ({
  tool: text(fields, "tool_name"),
  args: present(fields, "tool_input"),
  server: optionalText(fields.mcp_context, "server_name"),
});

export const gemini: Dialect = {
  title: "Gemini CLI",
  projectVariable: "GEMINI_PROJECT_DIR",
  files: { project: ".gemini/settings.json", global: [".gemini", "settings.json"] },
  entry: ({ line }) => ({
    hooks: [{ name: "tollgate", type: "command", command: line, timeout: TIMEOUT_SECONDS * 1000 }],
  }),
  notes: [
    "Gemini CLI runs a project's hooks only in a folder that you trust.",
    'A held call is denied until you answer it with "tollgate approvals".',
    "A redacted result reaches the model as the error of a failed call.",
  ],
  events: {
    BeforeAgent: {
      read: (fields) => ({ kind: "prompt", ...whereOf(fields), prompt: text(fields, "prompt"), isUsers: true }),
      write: (verdict) => ({ decision: "deny", reason: reasonOf(verdict) }),
    },
    BeforeTool: {
      // Told to ask when nobody is there, it waits for ever, and no event says whether anybody is.
      read: (fields) => ({ kind: "call", ...whereOf(fields), call: callOf(fields), canAsk: false }),
      write: (verdict) => ({
        decision: verdict.say,
        reason: reasonOf(verdict),
        systemMessage: noticeOf(verdict),
        ...endsRun(verdict) && stop(verdict),
      }),
    },
    AfterTool: {
      read(fields) {
        const content = present(fields.tool_response, "llmContent");
        const { error } = fields.tool_response as Fields;
        // The model may be given either text of a failure.
        const texts = [...new Set([optionalText(error, "message") ?? content, content])];
        const outcome = error ? { error: texts.length > 1 ? texts : content } : { result: content };
        return { kind: "outcome", ...whereOf(fields), call: callOf(fields), outcome, canReplace: true };
      },
      write: (verdict) => ({ decision: "deny", reason: replacementText(verdict) }),
    },
  },
};

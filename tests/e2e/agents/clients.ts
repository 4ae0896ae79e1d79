// @ts-nocheck: tests are untyped
// How to run each real coding agent against the scripted model, with nobody at the keyboard.
import { homedir } from "node:os";
import { join } from "node:path";
import type { Step } from "./model.ts";

/** Where .ci/install-agents puts them. */
export const PACKAGES = join(
  Deno.env.get("TOLLGATE_AGENTS") ?? join(homedir(), ".cache/tollgate/agents"),
  "node_modules",
);
const DUMMY_KEY = "not-a-key";

/** A server in the form that most clients' settings share. */
export type McpServers = Record<string, { command: string; args: string[] }>;

export interface Client {
  shell(command: string): Step;
  mcp(server: string, tool: string): Step;
  write(path: string): Step;
  read(path: string): Step;
  /** Has a subagent go on with the script, if `prompt` names the calls made so far. */
  delegate(prompt: string): Step;
  /** `files` go into the scratch home folder. */
  start(url: string, project: string, mcpServers: McpServers): {
    command: string[];
    /** The arguments that turn off the client's own prompts. */
    allowAll?: string[];
    env?: Record<string, string>;
    files?: Record<string, string>;
  };
}

export const CLIENTS: Record<string, Client> = {
  "claude-code": {
    shell: (command) => ({ name: "Bash", args: { command } }),
    mcp: (server, tool) => ({ name: `mcp__${server}__${tool}`, args: {} }),
    write: (file_path) => ({ name: "Write", args: { file_path, content: "x" } }),
    read: (file_path) => ({ name: "Read", args: { file_path } }),
    delegate: (prompt) => ({ name: "Agent", args: { description: "A step", prompt, run_in_background: false } }),
    start: (url, _project, mcpServers) => ({
      command: [
        join(PACKAGES, `@anthropic-ai/claude-code-${Deno.build.os}-${process.arch}/claude`),
        ...["-p", "go", "--mcp-config", JSON.stringify({ mcpServers }), "--permission-mode", "default"],
      ],
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      allowAll: [
        "--allowedTools",
        ["Bash", "Skill", "Write", ...Object.keys(mcpServers).map((name) => `mcp__${name}`)].join(),
      ],
    }),
  },
  codex: {
    shell: (cmd) => ({ name: "exec_command", args: { cmd, login: false } }),
    mcp: (server, name) => ({ namespace: `mcp__${server}`, name, args: {} }),
    write: (path) =>
      CLIENTS.codex.shell(`apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\nEND`),
    read: (path) => CLIENTS.codex.shell(`cat '${path}'`),
    delegate: (
      message,
    ) => ({ namespace: "multi_agent_v1", name: "spawn_agent", args: { message } }),
    start: (url, project, mcpServers) => ({
      command: [
        join(PACKAGES, ".bin/codex"),
        ...["exec", "--dangerously-bypass-hook-trust", "-s", "danger-full-access", "go"],
      ],
      files: {
        ".codex/config.toml": [
          'model = "scripted"\nmodel_provider = "scripted"',
          `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"`,
          `[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"`,
          ...Object.entries(mcpServers).map(([name, { command, args }]) =>
            `[mcp_servers.${name}]\ncommand = ${JSON.stringify(command)}\nargs = ${
              JSON.stringify(args)
            }\nrequired = true\ndefault_tools_approval_mode = "approve"`
          ),
        ].join("\n"),
      },
    }),
  },
  gemini: {
    shell: (command) => ({ name: "run_shell_command", args: { command } }),
    mcp: (server, tool) => ({ name: `mcp_${server}_${tool}`, args: {} }),
    write: (file_path) => ({ name: "write_file", args: { file_path, content: "x" } }),
    read: (file_path) => ({ name: "read_file", args: { file_path } }),
    delegate: (prompt) => ({ name: "invoke_agent", args: { agent_name: "generalist", prompt } }),
    start: (url, project, mcpServers) => ({
      command: [join(PACKAGES, ".bin/gemini"), "-m", "gemini-2.5-flash", "-p", "go"],
      allowAll: ["--yolo"],
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: DUMMY_KEY, GEMINI_CLI_NO_RELAUNCH: "true" },
      files: {
        ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }),
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          privacy: { usageStatisticsEnabled: false },
          mcpServers,
        }),
      },
    }),
  },
  copilot: {
    shell: (command) => ({ name: "bash", args: { command, description: "A step" } }),
    mcp: (server, tool) => ({ name: `${server}-${tool}`, args: {} }),
    write: (path) => ({ name: "create", args: { path, file_text: "x" } }),
    read: (path) => ({ name: "view", args: { path } }),
    delegate: (
      prompt,
    ) => ({ name: "task", args: { name: "a", agent_type: "general-purpose", description: "A step", prompt } }),
    start: (url, project, mcpServers) => ({
      command: [
        join(PACKAGES, ".bin/copilot"),
        ...["-p", "go", "--additional-mcp-config", JSON.stringify({ mcpServers })],
      ],
      allowAll: ["--allow-all-tools"],
      env: {
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: "scripted",
        COPILOT_AUTO_UPDATE: "false",
      },
      files: { ".copilot/config.json": JSON.stringify({ trustedFolders: [project] }) },
    }),
  },
};

import { columns, type Command, didYouMean, runCommand, UsageError } from "./command.ts";

// Each command is loaded only when it runs, because a hook starts afresh for every tool call.
const COMMANDS: Record<string, [summary: string, load: () => Promise<{ default: Command }>]> = {
  init: ["Write a policy to start from", () => import("./init.ts")],
  check: ["Report the faults in policy files", () => import("./check.ts")],
  test: ["Run a policy file's own tests", () => import("./test.ts")],
  replay: ["Run recorded calls against a policy", () => import("./replay.ts")],
  serve: ["Serve a policy over HTTP, with the console", () => import("./serve.ts")],
  build: ["Write a folder to deploy on Cloudflare or Deno Deploy", () => import("./build.ts")],
  mcp: ["Govern an MCP server over stdio", () => import("./mcp.ts")],
  hook: ["Answer a coding agent's hook", () => import("./hook.ts")],
  freeze: ["Stop an agent", () => import("./freeze.ts")],
  unfreeze: ["Let a frozen agent run again", () => import("./unfreeze.ts")],
  approvals: ["List, approve or reject held calls", () => import("./approvals.ts")],
  keys: ["Create, list or revoke agent keys", () => import("./keys.ts")],
  audit: ["Export or verify the audit chain", () => import("./audit.ts")],
  lsp: ["Run the language server over stdio", () => import("./lsp.ts")],
};

function overview(): string {
  const commands = columns(Object.entries(COMMANDS).map(([name, [summary]]) => [name, summary]));
  return `Tollgate: deterministic governance for AI agents' tool calls.

Usage:
  tollgate COMMAND [OPTIONS]

Commands:
${commands}

Run "tollgate COMMAND --help" for a command's options.`;
}

async function main([name = "--help", ...args]: string[]): Promise<number> {
  if (name === "help" && args.length > 0) return main([args[0], "--help"]);
  if (["--help", "-h", "help"].includes(name)) {
    console.log(overview());
    return 0;
  }
  const isKnown = Object.hasOwn(COMMANDS, name);
  try {
    if (!isKnown) throw new UsageError(`Unknown command ${name}.${didYouMean(name, Object.keys(COMMANDS))}`);
    const [summary, load] = COMMANDS[name];
    return await runCommand(name, summary, (await load()).default, args);
  } catch (error) {
    // A reader such as `head` has seen enough.
    if (error instanceof Deno.errors.BrokenPipe) return 0;
    console.error(Deno.env.get("TOLLGATE_DEBUG") || !(error instanceof Error) ? error : error.message);
    if (!(error instanceof UsageError)) return 1;
    console.error(`Run "tollgate ${isKnown ? `${name} ` : ""}--help" for help.`);
    return 2;
  }
}

Deno.exitCode = await main(Deno.args);

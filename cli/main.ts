import { columns } from "./wording.ts";

/** Each is the default export of the file of its name. */
const SUMMARIES: Record<string, string> = {
  init: "Write a policy to start from",
  check: "Report the faults in policy files",
  test: "Run a policy file's own tests",
  policy: "Show a policy, or push, list and roll back a service's",
  replay: "Run recorded calls against a policy",
  serve: "Serve a policy over HTTP, with the console",
  build: "Write a folder to deploy on Cloudflare or Deno Deploy",
  mcp: "Govern an MCP server over stdio",
  hook: "Guard a coding agent through its hooks",
  freeze: "Stop an agent",
  unfreeze: "Let a frozen agent run again",
  reset: "Renew the budgets, or clear a workspace's whole state",
  budgets: "Show what is left of each budget",
  sessions: "Clear a session's taint and history",
  approvals: "List, approve or reject held calls, and withdraw what was remembered",
  keys: "Create, list or revoke the keys of agents and people",
  audit: "Export or verify the audit chain",
  lsp: "Run the language server over stdio",
};

const LEAVES_AT_ONCE = ["init", "check", "test", "replay", "build", "audit", "lsp"];

/** The name is computed so that Deno fetches and parses only what this run needs. */
const load = (name: string) => import(import.meta.resolve(`./${name}.ts`));

function overview(): string {
  const commands = columns(Object.entries(SUMMARIES));
  return `Tollgate: deterministic governance for AI agents' tool calls.

Usage:
  tollgate COMMAND [OPTIONS]
  tollgate --version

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
  if (name === "--version") {
    console.log(JSON.parse(Deno.readTextFileSync(new URL("../deno.json", import.meta.url))).version);
    return 0;
  }
  const { didYouMean, runCommand, UsageError }: typeof import("./command.ts") = await load("command");
  const isKnown = Object.hasOwn(SUMMARIES, name);
  try {
    if (!isKnown) throw new UsageError(`Unknown command ${name}.${didYouMean(name, Object.keys(SUMMARIES))}`);
    return await runCommand(name, SUMMARIES[name], (await load(name)).default, args);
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

// Deno 2.9.6 can crash while it tears down, if V8 is still compiling in the background, as it is after a burst of work.
// Leaving at once avoids that. The commands that write to the ledger need the teardown, to fold in its write-ahead log.
addEventListener("unload", () => LEAVES_AT_ONCE.includes(Deno.args[0]) && Deno.exit());

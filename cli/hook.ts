import { DEFAULT_AGENT } from "../adapters/hooks/protocol.ts";
import { DATA_OPTION, defineCommand, POLICY_OPTION, UsageError } from "./command.ts";
import { answerStdin, type Ask } from "./hook/answer-stdin.ts";
import { type HookOptions, KEY_VARIABLE } from "./hook/options.ts";

/** The first bundle needs packages that may have to be fetched, and Claude Code is waiting for this process to end. */
const BUNDLING_PATIENCE_MS = 8_000;

export default defineCommand({
  usage: [
    "[--policy FILE] [--data DIR] < EVENT",
    "--url URL < EVENT",
    "--settings [--policy FILE] [--data DIR]",
    "--settings --url URL [--http]",
  ],
  details: "Reads one of Claude Code's hook events and prints the answer. Start with --settings.",
  options: {
    policy: POLICY_OPTION,
    data: DATA_OPTION,
    url: { value: "URL", description: `Ask a served gate instead, with the key in ${KEY_VARIABLE}` },
    agent: { value: "NAME", description: `The agent's name (default: the key's, or ${DEFAULT_AGENT})` },
    cache: { value: "FILE", description: "Keep the hook bundled here, for the printed settings to start from" },
    settings: { description: "Print the settings that make Claude Code run this hook" },
    http: { description: "With --settings and --url: have Claude Code post to the gate itself" },
  },
  async run(options, operands) {
    if (operands.length > 0) throw new UsageError("hook takes no operand. Name the policy with --policy.");
    if (options.http && !(options.settings && options.url)) throw new UsageError("--http needs --settings and --url.");
    if (options.settings) {
      const { settingsFor } = await import("./hook/settings.ts");
      return console.log(JSON.stringify(await settingsFor(options), null, 2));
    }
    if (Deno.stdin.isTerminal()) throw new UsageError("hook reads an event from standard input. Try --settings.");

    const code = await answerStdin(async (event, text) => (await askerFor(options))(event, text));
    if (options.cache !== undefined) await keepBundle(options.cache, options, code);
    return code;
  },
});

async function askerFor(options: HookOptions): Promise<Ask> {
  if (options.url !== undefined) return (await import("./hook/ask-remote.ts")).askRemote(options);
  const [{ askLocal }, { loadPolicyFile }] = await Promise.all([
    import("./hook/ask-local.ts"),
    import("../policy-file/load.ts"),
  ]);
  return askLocal(options, await loadPolicyFile(options.policy));
}

/** Without a bundle the next hook is only slower, so no failure may spoil the exit code and void the answer. */
async function keepBundle(path: string, options: HookOptions, code: number): Promise<void> {
  const giveUp = () => Deno.exit(code);
  Deno.unrefTimer(setTimeout(giveUp, BUNDLING_PATIENCE_MS));
  for (const crash of ["error", "unhandledrejection"]) addEventListener(crash, giveUp);
  try {
    // The name is computed so that an answer never waits for the bundler to be fetched.
    const bundler: typeof import("./hook/write-bundle.ts") = await import(
      import.meta.resolve("./hook/write-bundle.ts")
    );
    await bundler.writeBundle(path, options);
  } catch (error) {
    if (Deno.env.get("TOLLGATE_DEBUG")) console.error(error);
  }
}

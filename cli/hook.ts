import { type Host, HOSTS, isHost } from "../adapters/hooks/hosts.ts";
import { DATA_OPTION, defineCommand, didYouMean, POLICY_OPTION, UsageError } from "./command.ts";
import { type HookOptions, KEY_VARIABLE } from "./hook/options.ts";
import { type Asker, replyTo } from "./hook/reply.ts";
import { print, readStdin, thisInvocation } from "./hook/wire.ts";

function hostNamed(name: string | undefined): Host {
  if (name !== undefined && isHost(name)) return name;
  const hint = name === undefined ? "" : didYouMean(name, [...HOSTS, "install", "uninstall"]);
  throw new UsageError(`Name the coding agent: ${HOSTS.join(", ")}.${hint}`);
}

async function openAsker(options: HookOptions): Promise<Asker> {
  if (options.url !== undefined) return (await import("./hook/ask-remote.ts")).askRemote(options);
  return (await import("./hook/ask-local.ts")).askLocal(options);
}

export default defineCommand({
  usage: [
    "install HOST [--global] [--policy FILE] [--data DIR]",
    "install HOST [--global] --url URL [--http]",
    "uninstall HOST [--global]",
    "[HOST] --settings [OPTIONS]",
    "[HOST] [OPTIONS] < EVENT",
  ],
  details: `HOST is ${HOSTS.join(", ")}. Where it may be left out, it is claude-code.
install adds the hook to that agent's settings. If there is no policy yet, it writes one that extends the preset.`,
  options: {
    global: { description: "Change the settings in the home folder, not the project's" },
    policy: POLICY_OPTION,
    data: DATA_OPTION,
    url: { value: "URL", description: `Ask a served gate instead, with the key in ${KEY_VARIABLE}` },
    http: { description: "With --url: have Claude Code post to the gate itself" },
    agent: { value: "NAME", description: "The agent's name (default: the key's, or HOST)" },
    user: { value: "NAME", description: "Whom the agent acts for (default: your user name)" },
    project: { value: "DIR", description: "The project's folder (default: this one, or with --global the agent's)" },
    settings: { description: "Print the settings instead, as for managed settings" },
    cache: { value: "FILE", description: "Has no effect. Settings from version 0.1 pass it" },
    resident: { value: "SOCKET", description: "Stay up and answer events there. An installed hook does this itself" },
  },
  async run(flags, operands) {
    const action = ["install", "uninstall"].includes(operands[0]) ? operands.shift() : undefined;
    if (operands.length > 1) throw new UsageError("hook takes one HOST. Name the policy with --policy.");
    const options = { ...flags, host: hostNamed(operands[0] ?? (action ? undefined : "claude-code")) };
    const { host, url, http, global, settings, resident } = options;
    if (http && !(url && host === "claude-code" && (action || settings))) {
      throw new UsageError("--http needs --url, and is for installing in claude-code.");
    }
    if (action ? settings : global) {
      throw new UsageError("Give --global with install or uninstall, and --settings without.");
    }

    if (action) return (await import("./hook/install.ts"))[action as "install" | "uninstall"](options);
    if (settings) {
      const { settingsFor } = await import("./hook/settings.ts");
      return console.log(JSON.stringify(await settingsFor(options), null, 2));
    }
    if (resident) return (await import("./hook/resident.ts")).reside(resident, options, () => openAsker(options));
    if (Deno.stdin.isTerminal()) throw new UsageError('hook reads an event from standard input. Try "hook install".');
    const ask: Asker["ask"] = async (question) => (await openAsker(options)).ask(question);
    return print(await replyTo(host, await readStdin(), thisInvocation(), ask));
  },
});

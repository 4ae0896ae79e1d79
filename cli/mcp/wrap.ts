import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isName } from "../../core/mod.ts";
import { visible } from "../../edge/console/visible.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { defineCommand } from "../command.ts";
import { checkNewPolicyPath, writeDraft } from "../new-policy.ts";
import { editEntries, type Entry, type Flags, type Launch, launchOf, wrapEntry } from "./client-config.ts";
import { GATEWAY_OPTIONS, KEY_VARIABLE, readFlags } from "./gateway-options.ts";
import { surveyEntry } from "./survey.ts";

const say = (line: string) => console.log("%s", visible(line));

/** The name that the user gave a gateway stands, since policies and pins know the server by it. */
const serverName = ({ name }: Entry, { flags }: Launch) => flags?.server ?? name;

function wrappable(entry: Entry): Launch | string {
  const launch = launchOf(entry);
  return typeof launch === "string" || isName(serverName(entry, launch)) ? launch : "its name is empty or too long";
}

async function draftPolicy(entries: Entry[], path: string, timeoutMs: number): Promise<void> {
  checkNewPolicyPath(path);
  const servers = entries.flatMap((entry) => {
    const launch = wrappable(entry);
    if (typeof launch === "string" || launch.command.length === 0) return [];
    return { entry: { ...entry, name: serverName(entry, launch) }, command: launch.command };
  });
  const lists = await Promise.all(
    servers.map(({ entry, command }) =>
      surveyEntry(entry, command, timeoutMs).catch(({ message }: Error) => {
        say(`${entry.name} did not list its tools, so the draft holds each call to it. ${message}`);
        return [];
      })
    ),
  );
  const tools = lists.flat();
  const catalogue = writeDraft(path, tools);
  say(`Drafted ${path} for ${tools.length} tools, which ${catalogue} lists. Read it before you rely on it.`);
}

/** Wraps one entry, and says what became of it. */
function wrap(entry: Entry, given: Flags): string {
  const launch = wrappable(entry);
  if (typeof launch === "string") return `UNGUARDED ${entry.name}: ${launch}.`;
  if (launch.flags?.url !== undefined && given.url === undefined) {
    return `Left ${entry.name} as it is: a service governs it, with a ledger of its own.`;
  }
  const before = JSON.stringify(entry.settings);
  const { policy: _policy, data: _data, ...kept } = launch.flags ?? {};
  const chosen = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const { policy, data, url } = given;
  wrapEntry(entry, launch, Object.assign({ policy, data, url, server: serverName(entry, launch) }, kept, chosen));
  if (launch.flags === undefined) return `Wrapped ${entry.name}.`;
  return JSON.stringify(entry.settings) === before
    ? `${entry.name} is already wrapped.`
    : `Rewrapped ${entry.name}, with this policy and ledger.`;
}

export default defineCommand({
  usage: ["CONFIG [OPTIONS]"],
  details: "CONFIG is the file in which Claude Desktop, Claude Code, Cursor or VS Code lists its MCP servers.\n" +
    "If the policy file does not exist, each server is started and asked for its tools, and a policy is drafted.",
  options: GATEWAY_OPTIONS,
  async run(options, operands): Promise<void> {
    const { timeout_ms } = readFlags(options);
    const { policy, data, url, ...others } = options;
    const entries = editEntries(operands, (entries) => entries);
    if (url === undefined) {
      if (!existsSync(policy)) await draftPolicy(entries, policy, timeout_ms);
      // With a policy that cannot be loaded, no server would start.
      await loadPolicyFile(policy);
    }
    // Clients start servers in any folder.
    const place = url === undefined ? { policy: resolve(policy), data: resolve(data) } : { url };
    editEntries(operands, (entries) => entries.map((entry) => wrap(entry, { ...place, ...others }))).forEach(say);
    say(
      url === undefined
        ? `Restart the client. To see held calls: tollgate approvals --data ${resolve(data)}`
        : `Restart the client. Each entry needs ${KEY_VARIABLE} in its environment.`,
    );
  },
});

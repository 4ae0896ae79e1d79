import { existsSync } from "node:fs";
import { basename, isAbsolute, relative, resolve } from "node:path";
import { isName } from "../../core/mod.ts";
import { visible } from "../../edge/console/visible.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { DATA_OPTION, defineCommand, POLICY_OPTION } from "../command.ts";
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

async function draftPolicy(entries: Entry[], path: string, data: string, timeoutMs: number): Promise<void> {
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
  // The usual folder lies in the project, which a server of files can read. Any other may hold the user's own files.
  const catalogue = writeDraft(path, tools, { data: basename(data) === DATA_OPTION.default ? data : undefined });
  say(`Drafted ${path} for ${tools.length} tools, which ${catalogue} lists. Read it before you rely on it.`);
}

/** The policy or the ledger that an entry already has. A relative path depends on where the client starts it. */
function placeOf(entry: Entry, name: "policy" | "data"): string | undefined {
  const launch = launchOf(entry);
  const path = typeof launch === "string" ? undefined : launch.flags?.[name];
  return path !== undefined && isAbsolute(path) ? path : undefined;
}

/** Wraps one entry, and says what became of it. */
function wrap(entry: Entry, given: Flags): string {
  const launch = wrappable(entry);
  if (typeof launch === "string") return `UNGUARDED ${entry.name}: ${launch}.`;
  if (launch.flags?.url !== undefined && (given.url === undefined || launch.command.length === 0)) {
    return `Left ${entry.name} as it is: a service governs it, with a ledger of its own.`;
  }
  if (given.url !== undefined && launch.command.length === 0) {
    return `Left ${entry.name} as it is: its own policy has its server's address.`;
  }
  const before = JSON.stringify(entry.settings);
  const { policy: _policy, data: _data, ...kept } = launch.flags ?? {};
  const chosen = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const { policy, data, url } = given;
  wrapEntry(entry, launch, Object.assign({ policy, data, url, server: serverName(entry, launch) }, kept, chosen));
  if (launch.flags === undefined) return `Wrapped ${entry.name}.`;
  return JSON.stringify(entry.settings) === before
    ? `${entry.name} is already wrapped.`
    : `Rewrapped ${entry.name}, under ${url ?? `${policy} and the ledger in ${data}`}.`;
}

const inherited = ({ value, description, default: usual }: typeof GATEWAY_OPTIONS["policy" | "data"]) => ({
  value,
  description: `${description} (default: that of the entries already wrapped, or ${usual})`,
});

export default defineCommand({
  usage: ["CONFIG [OPTIONS]"],
  details: "CONFIG is the file in which Claude Desktop, Claude Code, Cursor or VS Code lists its MCP servers.\n" +
    "If the policy file does not exist, each server is started and asked for its tools, and a policy is drafted.",
  options: { ...GATEWAY_OPTIONS, policy: inherited(POLICY_OPTION), data: inherited(DATA_OPTION) },
  async run(options, operands): Promise<void> {
    const { policy: givenPolicy, data: givenData, url, ...others } = options;
    const usual = { policy: givenPolicy ?? POLICY_OPTION.default, data: givenData ?? DATA_OPTION.default };
    const { timeout_ms } = readFlags({ ...options, ...usual });
    const wrapAll = (place: (entry: Entry) => Flags) =>
      editEntries(operands, (entries) => entries.map((each) => wrap(each, { ...place(each), ...others }))).forEach(say);
    if (url !== undefined) {
      wrapAll(() => ({ url }));
      return say(`Restart the client. Each entry needs ${KEY_VARIABLE} in its environment.`);
    }

    // Run again from another folder, it must not swap a policy for a draft, nor leave freezes and pins behind.
    const entries = editEntries(operands, (entries) => entries);
    const [policy, data] = (["policy", "data"] as const).map((name) =>
      // Clients start servers in any folder.
      resolve(options[name] ?? entries.map((entry) => placeOf(entry, name)).find(Boolean) ?? usual[name])
    );
    if (!existsSync(policy)) await draftPolicy(entries, givenPolicy ?? relative(".", policy), data, timeout_ms);
    // With a policy that cannot be loaded, no server would start.
    await loadPolicyFile(givenPolicy ?? policy);
    wrapAll((entry) => ({ policy: givenPolicy === undefined && placeOf(entry, "policy") || policy, data }));
    say(`Restart the client. To see held calls: tollgate approvals --data ${data}`);
  },
});

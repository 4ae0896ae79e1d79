import { parseAgentKey } from "../edge/agent-key.ts";
import type { KeyGrant } from "../edge/client.ts";
import { visible } from "../edge/console/visible.ts";
import { columns, defineCommand, FORMAT_OPTION, UsageError, UserError } from "./command.ts";
import { readAction } from "./operands.ts";
import { reachWorkspace, WORKSPACE_OPTIONS } from "./reach-workspace.ts";

function describeGrant({ agent_name, session_id, turns }: KeyGrant): string {
  const session = session_id === undefined ? "any session" : `session ${JSON.stringify(session_id)}`;
  return visible(`agent ${JSON.stringify(agent_name)}, ${session}${turns ? "" : ", no turns"}`);
}

function describeKeys(grants: KeyGrant[]): string {
  const created = ({ created_ms }: KeyGrant) => new Date(created_ms).toISOString().replace(/\.\d+/, "");
  return columns(grants.map((grant) => [grant.key_id, `${created(grant)}  ${describeGrant(grant)}`]));
}

export default defineCommand({
  usage: ["create --agent NAME [--session NAME] [--no-turns] [OPTIONS]", "list [OPTIONS]", "revoke KEY_ID [OPTIONS]"],
  details: "A new key is printed alone on standard output, once. Only its digest is stored.",
  options: {
    agent: { value: "NAME", description: "The only agent that the new key can act as" },
    session: { value: "NAME", description: "Pin the new key to one session" },
    "no-turns": { description: "Bar the new key from sending turns, which speak for the user" },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run({ agent, session, "no-turns": barsTurns, format, ...address }, operands) {
    const [action, keyId] = readAction(operands, { create: null, list: null, revoke: "KEY_ID" });
    if (action === "create" && !agent) throw new UsageError("Name the key's agent with --agent.");
    if (action !== "create" && (agent ?? session ?? barsTurns) !== undefined) {
      throw new UsageError("--agent, --session and --no-turns go only with create.");
    }
    const { gate, place } = await reachWorkspace(address);
    const print = (data: unknown, text: string) => console.log(format === "json" ? JSON.stringify(data) : text);

    if (action === "create") {
      const made = await gate.createKey({ agent: agent!, session, turns: !barsTurns });
      print(made, made.key);
      console.error(`Created the key ${made.key_id} in ${place}: ${describeGrant(made)}. It cannot be shown again.`);
    } else if (action === "list") {
      const grants = await gate.keys();
      print(grants, grants.length > 0 ? `Keys in ${place}:\n${describeKeys(grants)}` : `There is no key in ${place}.`);
    } else {
      // Whoever finds a leaked key has the key itself at hand, which must not be repeated or sent in a URL.
      const key_id = parseAgentKey(keyId)?.key_id ?? keyId;
      if (!await gate.revokeKey(key_id)) throw new UserError(`There is no key with that id in ${place}.`);
      print({ key_id, revoked: true }, `Revoked the key ${key_id} in ${place}.`);
    }
  },
});

import { PERSON_ROLES } from "../core/ledger/mod.ts";
import { parseAgentKey } from "../edge/agent-key.ts";
import type { KeyGrant, KeyRequest } from "../edge/client.ts";
import { visible } from "../edge/console/visible.ts";
import { defineCommand, FORMAT_OPTION, UsageError, UserError } from "./command.ts";
import { readContextOption } from "./context-option.ts";
import { readAction } from "./operands.ts";
import { loadAndReach, reachLedger } from "./reach-ledger.ts";
import { columns, isoSeconds } from "./wording.ts";
import { WORKSPACE_OPTIONS } from "./workspace-address.ts";

const UNIT_SECONDS: Record<string, number> = { "": 1, s: 1, m: 60, h: 3600, d: 86_400 };

function readDuration(text: string): number {
  const [, count, unit] = text.match(/^([1-9]\d*)([smhd]?)$/i) ?? [];
  if (count === undefined) throw new UsageError("--expires takes a time such as 90s, 15m, 8h or 30d.");
  return Number(count) * UNIT_SECONDS[unit.toLowerCase()];
}

function describeGrant({ role, name, agent_name, session_id, user_id, context, turns, expires_ms }: KeyGrant): string {
  const named = (label: string, value: unknown) => value !== undefined && `${label} ${JSON.stringify(value)}`;
  const parts = role ? [named(role, name)] : [
    named("agent", agent_name),
    named("session", session_id) || "any session",
    named("user", user_id),
    named("context", context),
    !turns && "no turns",
    named("named", name),
  ];
  if (expires_ms) parts.push(`${expires_ms > Date.now() ? "expires" : "expired"} ${isoSeconds(expires_ms)}`);
  return visible(parts.filter(Boolean).join(", "));
}

function describeKeys(grants: KeyGrant[]): string {
  return columns(grants.map((grant) => [grant.key_id, `${isoSeconds(grant.created_ms)}  ${describeGrant(grant)}`]));
}

export default defineCommand({
  usage: [
    "create --agent NAME [--session NAME] [--user NAME] [--context NAME=VALUE]... [--no-turns] [OPTIONS]",
    "create --role ROLE --name NAME [OPTIONS]",
    "list [OPTIONS]",
    "revoke KEY_ID [OPTIONS]",
  ],
  details: "A new key is printed alone on standard output, once. Only its digest is stored.",
  options: {
    agent: { value: "NAME", description: "The only agent that the new key can act as" },
    session: { value: "NAME", description: "Pin an agent's key to one session" },
    user: { value: "NAME", description: "Pin an agent's key to one user" },
    context: { value: "NAME=VALUE", multiple: true, description: "Pin an entry of an agent's context" },
    "no-turns": { description: "Bar an agent's key from sending turns, and from naming a user or context" },
    role: { value: "ROLE", choices: PERSON_ROLES, description: "Make a person's key" },
    name: { value: "NAME", description: "Whose key it is, for the audit chain" },
    expires: { value: "TIME", description: "How long the key lasts, as in 8h or 30d" },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run({ format, url, data, workspace, ...grant }, operands) {
    const [action, keyId] = readAction(operands, { create: null, list: null, revoke: "KEY_ID" });
    const { "no-turns": barsTurns, expires, context, role, ...names } = grant;
    const [given] = Object.keys(grant);
    if (action !== "create" && given) throw new UsageError(`--${given} goes only with create.`);
    if (action === "create" && !(role ? names.name : names.agent)) {
      throw new UsageError("Name the key's agent with --agent, or its person with --role and --name.");
    }
    const request: KeyRequest = {
      ...names,
      role: role as KeyRequest["role"],
      context: readContextOption(context),
      turns: barsTurns ? false : undefined,
      expires_seconds: expires === undefined ? undefined : readDuration(expires),
    };
    const print = (data: unknown, text: string) => console.log(format === "json" ? JSON.stringify(data) : text);

    if (action === "list") {
      const { gate, place } = await reachLedger({ url, data, workspace });
      const grants = await gate.keys();
      print(grants, grants.length > 0 ? `Keys in ${place}:\n${describeKeys(grants)}` : `There is no key in ${place}.`);
      return;
    }
    const { gate, place } = await loadAndReach({ url, data, workspace });
    if (action === "create") {
      const made = await gate.createKey(request);
      print(made, made.key);
      console.error(`Created the key ${made.key_id} in ${place}: ${describeGrant(made)}. It cannot be shown again.`);
    } else {
      // Whoever finds a leaked key has the key itself at hand, which must not be repeated or sent in a URL.
      const key_id = parseAgentKey(keyId)?.key_id ?? keyId;
      if (!await gate.revokeKey(key_id)) throw new UserError(`There is no key with that id in ${place}.`);
      print({ key_id, revoked: true }, `Revoked the key ${key_id} in ${place}.`);
    }
  },
});

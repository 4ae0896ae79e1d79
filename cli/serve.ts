import { describeFailedTests, Rulebook } from "../core/policy/mod.ts";
import type { Handler } from "../edge/mod.ts";
import { ADMIN_KEY_VARIABLE } from "../edge/variables.ts";
import { SEALING_KEY_VARIABLE } from "../edge/mcp/credentials.ts";
import { stopOnSignal } from "../edge/stop-on-signal.ts";
import { KvWorkspaces } from "../edge/stores/kv-workspaces.ts";
import { TrackedPolicy } from "../policy-file/tracked-policy.ts";
import { type LocalAdminKeys, localAdminKeys } from "./admin-key.ts";
import { DATA_OPTION, defineCommand, POLICY_OPTION, UsageError, UserError } from "./command.ts";
import { openLocalKv } from "./local-gate.ts";
import { localSealingKey } from "./sealing-key.ts";
import { Serving } from "./serving.ts";
import { watchPolicy } from "./watch-file.ts";

function summary({ document, terms }: Rulebook): string {
  return `${document.mode ?? "ENFORCE"}, digest ${terms.policy_digest.slice(0, 12)}`;
}

function keyNotice(keys: LocalAdminKeys | undefined): string {
  if (!keys) return `The admin key is the value of ${ADMIN_KEY_VARIABLE}.`;
  if (keys.isLasting) return `Admin key: ${keys.key}\nKeep it: only its digest is stored, so it is shown this once.`;
  return `Admin key, until this server stops: ${keys.key}\n` +
    `The first run's key works too. To replace that one, delete ${keys.digestPath}.`;
}

function welcome(url: string, keys: LocalAdminKeys | undefined): string {
  // A key that the user set stays out of the terminal and its logs.
  const bearer = keys?.key ?? `$${ADMIN_KEY_VARIABLE}`;
  return `${keyNotice(keys)}

Console: ${url}/console${keys ? `#key=${keys.key}` : ""}

Try a call:
  curl ${url}/v1/check -H "Authorization: Bearer ${bearer}" -d '{"tool":"search","args":{"query":"tide times"}}'
`;
}

function listen(hostname: string, port: number, handler: Handler): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname, port, onListen: () => {} }, handler);
  } catch (error) {
    const cause = error instanceof Deno.errors.AddrInUse
      ? "the port is in use. Choose another with --port."
      : (error as Error).message;
    throw new UserError(`Cannot listen on ${hostname}:${port}: ${cause}`);
  }
}

function urlOf({ hostname, port }: Deno.NetAddr): string {
  if (hostname === "0.0.0.0" || hostname === "::") return `http://localhost:${port}`;
  return `http://${hostname.includes(":") ? `[${hostname}]` : hostname}:${port}`;
}

export default defineCommand({
  usage: ["[--policy FILE] [--port N] [--data DIR]"],
  details: `The policy is reloaded when its file changes, unless it is invalid or fails its tests.\n` +
    `The admin key is ${ADMIN_KEY_VARIABLE}; without that, the first run makes one and shows it.`,
  options: {
    policy: POLICY_OPTION,
    port: { value: "N", default: "8787", description: "The port, or 0 for any free one" },
    host: { value: "ADDRESS", default: "127.0.0.1", description: "The address to listen on" },
    data: DATA_OPTION,
  },
  async run({ policy, port, host, data }, operands): Promise<void> {
    if (operands.length > 0) throw new UsageError(`Name the policy file with --policy ${operands[0]}.`);
    if (!/^\d{1,5}$/.test(port) || Number(port) > 65535) throw new UsageError("--port takes a number from 0 to 65535.");
    const files = new TrackedPolicy(policy);
    // Two servers on one data folder have two ports.
    const holder = `port ${port}`;
    const load = async (): Promise<Rulebook> => new Rulebook(await files.load(), {}, holder);
    let rulebook = await load();
    const workspaces = new KvWorkspaces(await openLocalKv(data));
    const env: Record<string, string | undefined> = {
      ...Deno.env.toObject(),
      [SEALING_KEY_VARIABLE]: localSealingKey(data),
    };
    // The port comes first, so that a run which cannot start does not use up the one showing of the key.
    const server = listen(host, Number(port), (request) => serving.fetch(request));
    let keys: LocalAdminKeys | undefined;
    try {
      if (!env[ADMIN_KEY_VARIABLE]?.trim()) keys = localAdminKeys(data);
    } catch (error) {
      server.shutdown();
      throw error;
    }
    const url = urlOf(server.addr);
    const serving = new Serving(rulebook, {
      file: policy,
      holder,
      url,
      workspaces,
      env,
      admin_key_digests: keys?.digests,
    });
    stopOnSignal(server);
    workspaces.keepSwept();
    watchPolicy(files, async () => {
      try {
        const next = await load();
        const failures = await describeFailedTests(next);
        if (failures) throw new UserError(failures);
        await serving.replace(next);
        console.log(`Reloaded ${policy} (${summary(rulebook = next)}).`);
      } catch (error) {
        console.error(`${(error as Error).message}\nKept the last good policy (${summary(rulebook)}).`);
      }
    });
    await serving.started;
    const failures = await describeFailedTests(rulebook);
    if (failures) console.error(`${failures}\n`);
    console.log(`Serving ${policy} (${summary(rulebook)}) at ${url}\n\n${welcome(url, keys)}`);
    await server.finished;
  },
});

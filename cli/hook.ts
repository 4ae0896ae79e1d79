import { resolve } from "node:path";
import type { Limits } from "../core/value/limits.ts";
import { parseJson } from "../core/value/parse-json.ts";
import { stringifyJson } from "../core/value/stringify-json.ts";
import {
  DEFAULT_AGENT,
  HOOK_HEADER,
  HOOK_PATH,
  type HookAnswer,
  type HookEvent,
  readEvent,
  refuse,
  refuseUndecided,
} from "../edge/hooks/protocol.ts";
import { DATA_OPTION, defineCommand, POLICY_OPTION, UsageError } from "./command.ts";

const KEY_VARIABLE = "TOLLGATE_KEY";
/** Well past a gate's own limits, so that it is the gate that refuses large input, with a record. */
const EVENT_LIMITS: Limits = { max_bytes: 256 * 1024 * 1024, max_values: 8_000_000, max_depth: 1024 };
/** The exit code that Claude Code takes for a no, whatever the event. */
const BLOCK = 2;

interface Options {
  policy: string;
  data: string;
  url?: string;
  agent?: string;
  http?: boolean;
}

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
    settings: { description: "Print the settings that make Claude Code run this hook" },
    http: { description: "With --settings and --url: have Claude Code post to the gate itself" },
  },
  async run(options, operands) {
    if (operands.length > 0) throw new UsageError("hook takes no operand. Name the policy with --policy.");
    if (options.http && !(options.settings && options.url)) throw new UsageError("--http needs --settings and --url.");
    if (options.settings) return console.log(JSON.stringify(await settingsFor(options), null, 2));
    if (Deno.stdin.isTerminal()) throw new UsageError("hook reads an event from standard input. Try --settings.");

    let json;
    try {
      const text = await new Response(Deno.stdin.readable).text();
      json = parseJson(text, EVENT_LIMITS);
      const event = readEvent(json);
      const answer = options.url === undefined ? askLocal(options, event) : askRemote(options, event, text);
      console.log(stringifyJson(await answer));
    } catch (error) {
      const answer = refuseUndecided(json, (error as Error).message);
      console.log(stringifyJson(answer));
      if (!isForAnyEvent(answer)) return;
      console.error(answer.reason);
      return BLOCK;
    }
  },
});

/** Whether an answer is the one for an event that could not be read. */
const isForAnyEvent = (answer: HookAnswer) => answer.decision === "block" && answer.continue === false;

// The two ways of asking import their own modules, as a hook starts afresh for every event.
async function askLocal(options: Options, event: HookEvent): Promise<HookAnswer> {
  const [{ openLocalGate }, { answerHook }] = await Promise.all([
    import("./local-gate.ts"),
    import("../edge/hooks/answer.ts"),
  ]);
  const caller = { agent: options.agent ?? DEFAULT_AGENT, session: event.session_id };
  return answerHook(await openLocalGate(options), event, caller);
}

async function askRemote({ url, agent }: Options, event: HookEvent, body: string): Promise<HookAnswer> {
  const key = Deno.env.get(KEY_VARIABLE);
  if (!key) throw new Error(`${KEY_VARIABLE} is not set.`);
  const { Connection } = await import("../edge/client/connection.ts");
  // A second after-tool event would be recorded as a second run.
  const isRepeatable = !event.hook_event_name.startsWith("Post");
  const answer: HookAnswer | undefined = await new Connection({ url: url!, key }).send(
    { method: "POST", path: pathFor(agent), body, isRepeatable },
    async (response) => {
      const text = await response.text();
      return response.headers.has(HOOK_HEADER) ? parseJson(text, EVENT_LIMITS) as HookAnswer : undefined;
    },
  );
  if (!answer) throw new Error("The answer did not come from a Tollgate service.");
  return isForAnyEvent(answer) ? refuse(event, answer.reason!) : answer;
}

function pathFor(agent: string | undefined): string {
  return agent === undefined ? HOOK_PATH : `${HOOK_PATH}?${new URLSearchParams({ agent })}`;
}

async function settingsFor({ policy, data, url, agent, http }: Options): Promise<object> {
  const { hookSettings } = await import("../edge/hooks/settings.ts");
  // Settings that cannot work would block every prompt.
  if (url === undefined) await (await import("../policy-file/load.ts")).loadPolicyFile(policy);
  else if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) throw new UsageError("--url takes an http or https URL.");
  if (http) {
    const { origin, pathname } = new URL(url!);
    return hookSettings({
      type: "http",
      url: origin + pathname.replace(/\/$/, "") + pathFor(agent),
      headers: { Authorization: `Bearer $${KEY_VARIABLE}` },
      allowedEnvVars: [KEY_VARIABLE],
    });
  }
  // Claude Code runs a hook in whichever folder the agent has moved to.
  const gate = url === undefined ? ["--policy", resolve(policy), "--data", resolve(data)] : ["--url", url];
  const named = agent === undefined ? [] : [`--agent=${agent}`];
  // Under node_modules, Deno neither finds the configuration nor runs TypeScript unless it is named.
  const args = [
    "run",
    "-A",
    "--config",
    resolve(import.meta.dirname!, "../deno.json"),
    Deno.mainModule,
    "hook",
    ...gate,
    ...named,
  ];
  return hookSettings({ type: "command", command: Deno.execPath(), args });
}

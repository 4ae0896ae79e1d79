// `tollgate hook` from start to exit, run as its printed settings run it, beside a script that only opens the same store.
// The last two rows are the other ways in, both to `tollgate serve` on this machine.
import { join } from "node:path";
import { ledgerPath } from "../../cli/local-gate.ts";
import { HOOK_PATH } from "../../adapters/hooks/protocol.ts";
import { bashOutput, prompt, toolEvents } from "../edge/hooks/events.ts";
import { ADMIN_KEY, CLI_PATH, startServe } from "../support/server.ts";
import { figure, race, report } from "./measure.ts";

const ROUNDS = 31;
const TARGET_RATIO = 2;
const policy = join(import.meta.dirname!, "../../examples/starter.tollgate.yaml");
const data = Deno.makeTempDirSync();

async function deno(args: string[], input = ""): Promise<string> {
  const child = new Deno.Command(Deno.execPath(), {
    args,
    cwd: data,
    env: { TOLLGATE_KEY: ADMIN_KEY },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const [{ success, stdout }] = await Promise.all([child.output(), new Response(input).body!.pipeTo(child.stdin)]);
  if (!success) throw new Error(`deno ${args.join(" ")} failed`);
  return new TextDecoder().decode(stdout).trim();
}

async function noObjection(pending: Promise<string>): Promise<void> {
  const answer = await pending;
  if (answer !== "{}") throw new Error(`The hook objected: ${answer}`);
}

async function commandHook(...flags: string[]): Promise<(event: object) => Promise<void>> {
  const cache = ["--cache", `${crypto.randomUUID()}.mjs`];
  const { hooks } = JSON.parse(await deno(["run", "-A", CLI_PATH, "hook", "--settings", ...cache, ...flags]));
  const fire = (event: object) => noObjection(deno(hooks.PreToolUse[0].hooks[0].args, JSON.stringify(event)));
  // The first event makes the bundle that the rest start from.
  await fire(prompt("Hello"));
  return fire;
}

const { child, url } = await startServe(["--policy", policy, "--data", join(data, "served"), "--port", "0"], {
  env: { TOLLGATE_ADMIN_KEY: ADMIN_KEY },
});
try {
  const local = await commandHook("--policy", policy, "--data", data);
  const remote = await commandHook("--url", url);
  const post = (event: object) => {
    const request = { method: "POST", headers: { authorization: `Bearer ${ADMIN_KEY}` }, body: JSON.stringify(event) };
    return noObjection(fetch(url + HOOK_PATH, request).then((response) => response.text()));
  };
  const empty = join(data, "empty.ts");
  Deno.writeTextFileSync(empty, `await Deno.openKv(${JSON.stringify(ledgerPath(data))});`);
  const output = bashOutput("drwxr-xr-x  5 root root  4096 Jan  2 07:18 node_modules\n".repeat(500));
  const newCall = () => toolEvents("Bash", { command: "ls -la" });
  let call = newCall();
  const { baseline, ...events } = await race({
    baseline: () => deno(["run", "-A", "--unstable-kv", empty]),
    "tollgate hook, a prompt": () => local(prompt("List the files in this folder, and say what each is for.")),
    "tollgate hook, before a tool": () => local((call = newCall()).before),
    "tollgate hook, after a tool (28 KB)": () => local(call.after(output)),
    "tollgate hook --url, before a tool": () => remote(newCall().before),
    "HTTP hook, before a tool": () => post(newCall().before),
  }, ROUNDS);
  for (const [work, ms] of Object.entries(events)) {
    report({
      work,
      measured: `${figure(ms)} ms (${figure(ms / baseline)}×)`,
      beside: `opening the store ${figure(baseline)} ms`,
      target: `within ${TARGET_RATIO}×`,
      met: ms / baseline <= TARGET_RATIO,
    });
  }
} finally {
  await child.kill();
  Deno.removeSync(data, { recursive: true });
}

// `tollgate hook` from start to exit, run as its printed settings run it, beside a script that only opens the same store.
import { join } from "node:path";
import { ledgerPath } from "../../cli/local-gate.ts";
import { bashOutput, prompt, toolEvents } from "../edge/hooks/events.ts";
import { figure, race, report } from "./measure.ts";

const ROUNDS = 31;
const TARGET_RATIO = 2;
const root = join(import.meta.dirname!, "../..");
const data = Deno.makeTempDirSync();

async function deno(args: string[], input = ""): Promise<string> {
  const child = new Deno.Command(Deno.execPath(), { args, cwd: data, stdin: "piped", stdout: "piped" }).spawn();
  const [{ success, stdout }] = await Promise.all([child.output(), new Response(input).body!.pipeTo(child.stdin)]);
  if (!success) throw new Error(`deno ${args.join(" ")} failed`);
  return new TextDecoder().decode(stdout).trim();
}

try {
  const flags = ["--policy", join(root, "examples/starter.tollgate.yaml"), "--data", data];
  const settings = JSON.parse(await deno(["run", "-A", join(root, "cli/main.ts"), "hook", "--settings", ...flags]));
  const { args } = settings.hooks.PreToolUse[0].hooks[0];
  const hook = async (event: object) => {
    const answer = await deno(args, JSON.stringify(event));
    if (answer !== "{}") throw new Error(`The hook objected: ${answer}`);
  };
  const empty = join(data, "empty.ts");
  Deno.writeTextFileSync(empty, `await Deno.openKv(${JSON.stringify(ledgerPath(data))});`);
  const output = bashOutput("drwxr-xr-x  5 root root  4096 Jan  2 07:18 node_modules\n".repeat(500));
  let call = toolEvents("Bash", {});
  const { baseline, ...events } = await race({
    baseline: () => deno(["run", "-A", "--unstable-kv", empty]),
    "a prompt": () => hook(prompt("List the files in this folder, and say what each is for.")),
    "before a tool": () => hook((call = toolEvents("Bash", { command: "ls -la" })).before),
    "after a tool, 28 KB": () => hook(call.after(output)),
  }, ROUNDS);
  for (const [work, ms] of Object.entries(events)) {
    report({
      work: `tollgate hook, ${work}`,
      measured: `${figure(ms)} ms (${figure(ms / baseline)}×)`,
      beside: `opening the store ${figure(baseline)} ms`,
      target: `within ${TARGET_RATIO}×`,
      met: ms / baseline <= TARGET_RATIO,
    });
  }
} finally {
  Deno.removeSync(data, { recursive: true });
}

// Type-checks real events, answers and settings against the vendor's SDK. The SDK is installed apart from the project's
// packages, because its optional dependencies are the coding agent itself.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { answerHook } from "../../adapters/hooks/answer.ts";
import { type HookAnswer, readEvent, refuseUndecided } from "../../adapters/hooks/protocol.ts";
import { Gate } from "../../mod.ts";
import { secret, SSN } from "../adapters/scenarios.ts";
import { outputsHolding, prompt, toolEvents } from "../edge/hooks/events.ts";

const SDK = "@anthropic-ai/claude-agent-sdk";
const SDK_VERSION = "0.3.358";
const root = fileURLToPath(new URL("../../", import.meta.url));

async function run(command: string, args: string[], cwd: string) {
  const { success, stdout, stderr } = await new Deno.Command(command, { args, cwd, env: { NO_COLOR: "1" } }).output();
  return { success, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

async function claims(): Promise<string[]> {
  const lines: string[] = [];
  const claim = (value: unknown, type: string) => lines.push(`(${JSON.stringify(value)}) satisfies ${type};`);
  const gate = new Gate({ policies: [{ type: "require_approval", tools: ["Held"] }, { type: "output_scan" }] });
  async function fire(event: object): Promise<HookAnswer> {
    const answer = await answerHook(gate, readEvent(event), { agent: "a", session: "s1" });
    claim(event, "sdk.HookInput");
    for (const each of [answer, refuseUndecided(event, "")]) claim(each, "sdk.SyncHookJSONOutput");
    return answer;
  }

  for (const [tool, type, output] of [SSN, secret()].flatMap(outputsHolding)) {
    const { before, after } = toolEvents(tool, {});
    await fire(before);
    const { hookSpecificOutput } = await fire(after(output));
    assert.equal(hookSpecificOutput?.hookEventName, "PostToolUse");
    for (const each of [output, hookSpecificOutput.updatedToolOutput]) claim(each, `tools.${type}`);
  }
  const { before, failed } = toolEvents("Held", {});
  for (const event of [prompt("Go"), before, failed(SSN)]) await fire(event);
  await gate.freeze("a");
  for (const event of [prompt("Go", { source: "system" }), before]) await fire(event);
  claim(refuseUndecided(undefined, ""), "sdk.SyncHookJSONOutput");

  for (const flags of [["--policy", "examples/starter.tollgate.yaml"], ["--url", "https://gate.example", "--http"]]) {
    const { stdout } = await run(Deno.execPath(), ["run", "-A", "cli/main.ts", "hook", "--settings", ...flags], root);
    claim(JSON.parse(stdout), "sdk.Settings");
  }
  return lines;
}

Deno.test("hook events, answers, replacement output and settings fit the vendor's types", async () => {
  const dir = Deno.makeTempDirSync();
  try {
    Deno.writeTextFileSync(join(dir, "package.json"), "{}");
    const flags = ["--omit=optional", "--legacy-peer-deps", "--ignore-scripts"];
    const install = await run("npm", ["install", ...flags, `${SDK}@${SDK_VERSION}`], dir);
    assert.ok(install.success, install.stderr);
    const check = (lines: string[]) => {
      const imports = [`import type * as sdk from "${SDK}";`, `import type * as tools from "${SDK}/sdk-tools.js";`];
      Deno.writeTextFileSync(join(dir, "claims.ts"), [...imports, ...lines].join("\n"));
      return run(Deno.execPath(), ["check", "claims.ts"], dir);
    };
    const right = await check(await claims());
    assert.ok(right.success, right.stderr);

    const wrong = await check([
      '({ decision: "deny" }) satisfies sdk.SyncHookJSONOutput;',
      '({ stdout: "" }) satisfies tools.BashOutput;',
      '({ hooks: { PreToolUse: [{ hooks: [{ type: "http", url: "", onFailure: "deny" }] }] } }) satisfies sdk.Settings;',
    ]);
    assert.match(wrong.stderr, /Found 3 errors/);
  } finally {
    Deno.removeSync(dir, { recursive: true });
  }
});

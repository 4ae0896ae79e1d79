// Type-checks real events, answers and settings against the vendor's SDK. The SDK is installed apart from the project's
// packages, because its optional dependencies are the coding agent itself.
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { judgeEvent } from "../../adapters/hooks/answer.ts";
import { readEvent, refuse, writeAnswer } from "../../adapters/hooks/hosts.ts";
import { Gate } from "../../mod.ts";
import { secret, SSN } from "../adapters/scenarios.ts";
import { outputsHolding, prompt, toolEvents } from "../edge/hooks/events.ts";

const HOST = "claude-code";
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
  async function fire(event: object) {
    const verdict = await judgeEvent(gate, readEvent(HOST, event), { agent: "a", session: "s1" });
    const answer = writeAnswer(HOST, event, verdict);
    claim(event, "sdk.HookInput");
    for (const each of [answer, refuse(HOST, event, "")]) claim(each, "sdk.SyncHookJSONOutput");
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
  claim(refuse(HOST, undefined, ""), "sdk.SyncHookJSONOutput");

  for (const flags of [["--policy", "examples/starter.tollgate.yaml"], ["--url", "https://gate.example", "--http"]]) {
    const { stdout } = await run(Deno.execPath(), ["run", "-A", "cli/main.ts", "hook", "--settings", ...flags], root);
    // `bash` is for Copilot, which reads these settings too.
    claim(JSON.parse(stdout, (key, value) => key === "bash" ? undefined : value), "sdk.Settings");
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

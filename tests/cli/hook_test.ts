// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { openLocalKv } from "../../cli/local-gate.ts";
import { MemoryStore } from "../../core/ledger/memory-store.ts";
import { createApp } from "../../edge/app.ts";
import { KvStore } from "../../edge/stores/kv-store.ts";
import { Gate } from "../../mod.ts";
import { SSN } from "../adapters/scenarios.ts";
import { bashOutput, prompt, toolEvents } from "../edge/hooks/events.ts";

const MAIN = fileURLToPath(new URL("../../cli/main.ts", import.meta.url));
const KEY = "an-admin-key-that-only-this-test-uses";
const POLICY = {
  cost_per_call: 1,
  budget_limit: 3,
  policies: [{ type: "tool_blocklist" as const, blocked: ["WebFetch"] }, { type: "output_scan" as const }],
};
const bash = () => toolEvents("Bash", { command: "ls" });

async function spawn(command: string, options: Deno.CommandOptions, input: unknown) {
  const child = new Deno.Command(command, { ...options, stdin: "piped", stdout: "piped", stderr: "piped" }).spawn();
  const text = typeof input === "string" ? input : JSON.stringify(input);
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), new Response(text).body!.pipeTo(child.stdin)]);
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  return { code, answer: out && JSON.parse(out), stderr: err };
}

function project() {
  const cwd = Deno.makeTempDirSync({ prefix: "my $project's " });
  Deno.writeTextFileSync(join(cwd, "tollgate.yaml"), JSON.stringify(POLICY));
  return {
    cwd,
    hook: (input: unknown, args: string[] = [], key = KEY) =>
      spawn(Deno.execPath(), { args: ["run", "-A", MAIN, "hook", ...args], cwd, env: { TOLLGATE_KEY: key } }, input),
    [Symbol.dispose]: () => Deno.removeSync(cwd, { recursive: true }),
  };
}

function listen(handler: (request: Request) => Response | Promise<Response>) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
  return { url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

function servedGate() {
  const store = new MemoryStore();
  const app = createApp({ policy: POLICY, storeOf: () => store, env: { TOLLGATE_ADMIN_KEY: KEY } });
  return { gate: new Gate(POLICY, { store }), ...listen((request) => app.fetch(request)) };
}

function assertDenied({ code, answer }: Awaited<ReturnType<typeof spawn>>, reason: RegExp) {
  assert.deepEqual([code, answer.hookSpecificOutput.permissionDecision], [0, "deny"]);
  assert.match(answer.hookSpecificOutput.permissionDecisionReason, reason);
}

Deno.test("the printed settings run from any folder, and block on failure", async () => {
  using here = project();
  using elsewhere = project();
  const { hooks } = (await here.hook("", ["--settings"])).answer;
  Deno.writeTextFileSync(join(elsewhere.cwd, "deno.json"), "not JSON");
  async function fire(event: { hook_event_name: string }) {
    const [{ hooks: [{ command, args, onFailure }] }] = hooks[event.hook_event_name];
    assert.equal(onFailure, "block");
    return await spawn(command, { args, cwd: elsewhere.cwd, env: { XDG_RUNTIME_DIR: elsewhere.cwd } }, event);
  }
  const { before, after } = bash();
  for (const event of [prompt("Go"), before]) assert.deepEqual(await fire(event), { code: 0, answer: {}, stderr: "" });
  const padding = "wörd… ".repeat(100_000);
  const { answer } = await fire(after(bashOutput(padding + SSN)));
  assert.deepEqual(answer.hookSpecificOutput.updatedToolOutput, bashOutput(`${padding}[REDACTED:ssn]`));
  assertDenied(await fire(toolEvents("WebFetch", {}).before), /TOOL_BLOCKED/);
  assert.ok(Deno.statSync(join(here.cwd, ".tollgate")).isDirectory);
});

Deno.test("parallel hooks on one new store keep the budget exactly", async () => {
  using here = project();
  const answers = await Promise.all(Array.from({ length: 8 }, async () => {
    const { before, after } = bash();
    const { answer } = await here.hook(before);
    return answer.hookSpecificOutput ? answer : (await here.hook(after(bashOutput("")))).answer;
  }));
  const kinds = answers.map((answer) => JSON.stringify(answer));
  assert.equal(kinds.filter((kind) => kind === "{}").length, 3);
  assert.equal(kinds.filter((kind) => kind.includes("BUDGET_EXCEEDED")).length, 5);
  using kv = await openLocalKv(join(here.cwd, ".tollgate"));
  const receipts = await new Gate(POLICY, { store: new KvStore(kv) }).receipts();
  assert.equal(receipts.filter((receipt) => receipt.execution_outcome === "executed").length, 3);
});

Deno.test("a missing or wrong policy, or a store that cannot be opened, is an explicit denial", async () => {
  using here = project();
  Deno.writeTextFileSync(join(here.cwd, "typo.yaml"), "policies:\n  - type: output_scna\n");
  const { before, after } = bash();
  assertDenied(await here.hook(before, ["--policy", "absent.yaml"]), /GATE_ERROR.*absent\.yaml/s);
  assertDenied(await here.hook(before, ["--policy", "typo.yaml"]), /output_scan/);
  assertDenied(await here.hook(before, ["--data", "typo.yaml"]), /Cannot open the ledger/);
  const { answer } = await here.hook(after(bashOutput("private")), ["--policy", "absent.yaml"]);
  assert.match(answer.hookSpecificOutput.updatedToolOutput.stdout, /GATE_ERROR/);
  assert.equal((await here.hook("", ["--settings", "--policy", "typo.yaml"])).code, 1);
});

Deno.test("input that is no event, and a mistyped command line, exit with 2", async () => {
  using here = project();
  for (const [input, args] of [["", []], ['{"private', []], ["null", []], ["", ["--polcy", "a"]]] as const) {
    const { code, stderr } = await here.hook(input, [...args]);
    assert.equal(code, 2);
    assert.match(stderr, /GATE_ERROR|--policy/);
    assert.doesNotMatch(stderr, /private/);
  }
});

Deno.test("--url asks a served gate", async () => {
  using here = project();
  await using served = servedGate();
  const args = ["--url", served.url, "--agent", "my agent"];
  const { before, after } = bash();
  assert.deepEqual((await here.hook(before, args)).answer, {});
  const { answer } = await here.hook(after(bashOutput(SSN)), args);
  assert.deepEqual(answer.hookSpecificOutput.updatedToolOutput, bashOutput("[REDACTED:ssn]"));
  assert.deepEqual((await served.gate.receipts()).map((receipt) => receipt.agent_name), ["my agent"]);
});

Deno.test("--url denies when the key is wrong, or what answers is no gate", async () => {
  using here = project();
  await using served = servedGate();
  await using other = listen((request) => Response.json({}, { status: request.url.includes("/down/") ? 502 : 200 }));
  const { before, after } = bash();
  assertDenied(await here.hook(before, ["--url", served.url], ""), /TOLLGATE_KEY is not set/);
  assertDenied(await here.hook(before, ["--url", other.url]), /did not come from a Tollgate service/);
  assertDenied(await here.hook(before, ["--url", `${other.url}/down`]), /502/);
  const { answer } = await here.hook(after(bashOutput("word ".repeat(14_000))), ["--url", served.url], "wrong");
  assert.match(answer.hookSpecificOutput.updatedToolOutput.stdout, /GATE_ERROR/);
});

Deno.test("the printed HTTP settings reach the gate, and hold no key", async () => {
  using here = project();
  await using served = servedGate();
  const { answer: settings } = await here.hook("", ["--settings", "--http", "--url", `${served.url}/`]);
  assert.ok(!JSON.stringify(settings).includes(KEY));
  const [{ url, headers, allowedEnvVars: [variable], onFailure }] = settings.hooks.PreToolUse[0].hooks;
  assert.equal(onFailure, "block");
  const response = await fetch(url, {
    method: "POST",
    headers: { authorization: headers.Authorization.replace(`$${variable}`, KEY) },
    body: JSON.stringify(bash().before),
  });
  assert.deepEqual(await response.json(), {});
});

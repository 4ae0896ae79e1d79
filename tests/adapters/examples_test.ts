// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";

const root = new URL("../../", import.meta.url);

async function deno(...args: string[]) {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: root }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return new TextDecoder().decode(stdout).trim();
}

const linesOf = async (example: string) =>
  (await deno("run", "-A", "--deny-net", `examples/${example}.ts`)).split("\n");

for (const framework of ["ai-sdk", "openai-agents", "langchain"]) {
  Deno.test(`the ${framework} example runs offline`, async () => {
    const [result, denial] = await linesOf(framework);
    assert.equal(result, '{"name":"Ana","ssn":"[REDACTED:ssn]"}');
    assert.match(denial, /\[GOVERNANCE DENIED\].*"delete_customer".*TOOL_NOT_ALLOWED/);
  });

  Deno.test(`the ${framework} adapter imports no package, not even for types`, async () => {
    const { modules } = JSON.parse(await deno("info", "--json", `adapters/${framework}.ts`));
    const specifiers: string[] = modules.map(({ specifier }: { specifier: string }) => specifier);
    assert.ok(specifiers.length > 1);
    assert.deepEqual(specifiers.filter((specifier) => !/^(?:file|node):/.test(specifier)), []);
  });
}

Deno.test("the coordinator example governs three agents on one gate", async () => {
  const lines = await linesOf("coordinator");
  assert.match(lines.pop()!, /"writer" was stopped: AGENT_FROZEN/);
  assert.deepEqual(lines, [
    "researcher search: executed (POLICY_ALLOW)",
    "coordinator ask_researcher: executed (POLICY_ALLOW)",
    "writer send_email: executed (POLICY_ALLOW)",
    "writer send_email: blocked (DATA_FLOW:to)",
    "coordinator ask_writer: executed (POLICY_ALLOW)",
    "Spent 0.04",
  ]);
});

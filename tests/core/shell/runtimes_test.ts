// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { RUNTIMES, startServer } from "../../support/server.ts";
import { CONTEXT, PRESET } from "./support.ts";

for (const runtime of RUNTIMES) {
  Deno.test(`the preset judges a service's first call on ${runtime}`, async () => {
    await using server = await startServer(runtime, { policy: PRESET });
    const codesOf = async (command) =>
      (await server.gate.check({ tool: "Bash", args: { command }, context: CONTEXT })).reason_codes;
    assert.deepEqual(await codesOf("sudo sh -c 'rm -rf ~'"), ["SHELL:files.system"]);
    assert.deepEqual(await codesOf("rm -rf /home/me/app/dist"), ["POLICY_ALLOW"]);
    assert.deepEqual(await codesOf("$(".repeat(5000)), ["SHELL:unknown"]);
  });
}

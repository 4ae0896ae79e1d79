// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { bundle } from "../../cli/bundle.ts";
import { startWorkerd } from "../support/workerd.ts";

// The SDK's own loop is tested on Deno. This shows that workerd has what the adapter needs to know a sub-agent.
const WORKER = `
  import { govern } from "./adapters/ai-sdk.ts";
  import { Gate } from "./mod.ts";
  export class Ledger {}
  export default {
    async fetch() {
      const gate = new Gate({ policies: [{ type: "output_scan" }] });
      const helper = govern(gate, { find: { execute: () => "123-45-6789" } });
      const ask = { execute: () => scheduler.wait(1).then(() => helper.tools.find.execute({})) };
      const result = await govern(gate, { ask }, { session: "s1" }).tools.ask.execute({});
      return Response.json([result, ...(await gate.receipts()).map((receipt) => receipt.session_id)]);
    },
  };`;

Deno.test("the AI SDK adapter runs on workerd", async () => {
  const folder = Deno.makeTempDirSync();
  const { child, url } = await startWorkerd({ code: await bundle(WORKER), folder });
  try {
    assert.deepEqual(await (await fetch(url)).json(), ["[REDACTED:ssn]", "s1", "s1"]);
  } finally {
    await child.kill();
    Deno.removeSync(folder, { recursive: true });
  }
});

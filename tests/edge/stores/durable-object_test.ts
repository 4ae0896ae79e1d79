// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { bundle } from "../../../cli/bundle.ts";
import { GovernancePolicy as P, type Store } from "../../../mod.ts";
import { startServer } from "../../support/server.ts";
import { storeConformance } from "../../support/store-conformance.ts";
import { storedRows } from "../../support/stored-text.ts";
import { startWorkerd } from "../../support/workerd.ts";

/** Hands each command to the real store, in the real runtime. */
const RELAY = `
  import { DurableObjectStore } from "./edge/cloudflare.ts";
  export { Ledger } from "./edge/cloudflare.ts";
  export default {
    fetch: async (request, env) =>
      Response.json(await new DurableObjectStore(env.LEDGER, "default").apply(await request.json())),
  };`;
const code = await bundle(RELAY);

storeConformance("Durable Object", async () => {
  const folder = await Deno.makeTempDir();
  const { child, url } = await startWorkerd({ code, folder });
  const store: Store = {
    apply: async (command) => await (await fetch(url, { method: "POST", body: JSON.stringify(command) })).json(),
  };
  return { store, close: () => child.kill().then(() => Deno.remove(folder, { recursive: true })) };
});

Deno.test("Durable Object: an alarm deletes an expired approval, with no traffic", async () => {
  const policy = { approval_ttl_seconds: 2, policies: [P.requireApproval(["pay"])] };
  await using server = await startServer("workerd", { policy });
  await server.gate.check({ tool: "pay", args: { memo: "rent" } });
  const holdsArguments = () => storedRows(server.data, ["hold_keys"]).length > 0;
  assert.ok(holdsArguments());
  for (const deadline = Date.now() + 30_000; holdsArguments();) {
    assert.ok(Date.now() < deadline, "the approval is still stored");
    await new Promise((resolve) => setTimeout(resolve, 200));
  }
});

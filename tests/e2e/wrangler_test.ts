import assert from "node:assert/strict";
import { join } from "node:path";
import { project } from "../cli/project.ts";

/** Keeps wrangler off the network. */
const OFFLINE = {
  CI: "true",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  NO_COLOR: "1",
};

Deno.test("the Cloudflare folder passes wrangler deploy --dry-run", async () => {
  using folder = project();
  await folder.run("init");
  await folder.run("build cloudflare");
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "npm:wrangler@4.173.1", "deploy", "--dry-run"],
    cwd: join(folder.cwd, "dist/cloudflare"),
    env: OFFLINE,
  }).output();
  const output = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("");
  assert.ok(success, output);
  assert.match(output, /env\.LEDGER \(Ledger\)\s+Durable Object/);
  assert.doesNotMatch(output, /WARNING/);
});

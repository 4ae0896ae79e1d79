// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

const ROOT = join(import.meta.dirname!, "../..");

Deno.test("--version prints the package's version", () => {
  const { version } = JSON.parse(Deno.readTextFileSync(join(ROOT, "package.json")));
  const args = ["run", "-A", join(ROOT, "cli/main.ts"), "--version"];
  assert.equal(execFileSync(Deno.execPath(), args, { encoding: "utf8" }), `${version}\n`);
});

// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { buildPageModule } from "../../../edge/console/build.ts";
import { PAGE } from "../../../edge/console/built-page.ts";
import { onEachRuntime } from "../../support/server.ts";

Deno.test("built-page.ts is what page/ builds to", { sanitizeResources: false, sanitizeOps: false }, async () => {
  const committed = await Deno.readTextFile(new URL("../../../edge/console/built-page.ts", import.meta.url));
  assert(committed.replaceAll("\r\n", "\n") === await buildPageModule(), 'Run "deno task console".');
});

Deno.test("the page is under 22 KB gzipped, since every Worker carries it", () => {
  assert(gzipSync(PAGE).length < 22 * 1024, String(gzipSync(PAGE).length));
});

onEachRuntime("The console's page", {}, {
  async "runs only its own script and style, and names no other address"({ request }) {
    const { status, headers, text } = await request("GET", "/", undefined, { key: null });
    assert.equal(status, 200);
    const policy = headers.get("content-security-policy")!.split("; ");
    for (const tag of ["script", "style"]) {
      const [, source] = text.match(new RegExp(`<${tag}[^>]*>([^]*?)</${tag}>`))!;
      assert(policy.includes(`${tag}-src 'sha256-${createHash("sha256").update(source).digest("base64")}'`));
    }
    assert(policy.includes("default-src 'none'") && policy.includes("frame-ancestors 'none'"));
    const addresses = text.match(/https?:\/\/[\w./]+/g);
    assert.deepEqual(
      addresses.filter((each) => !/^http:\/\/www\.w3\.org\/\d{4}\/(svg|xhtml|Math\/MathML)$/.test(each)),
      [],
    );
  },
});

// @ts-nocheck: tests are untyped
// Runs cases against the console in Chromium, served by real Deno and real workerd.
import assert from "node:assert/strict";
import { RemoteGate } from "../../../edge/client.ts";
import { launchChromium } from "../../support/chromium.ts";
import { ADMIN_KEY, RUNTIMES, startServer } from "../../support/server.ts";

export const POLICY = {
  budget_limit: 1000,
  cost_per_call: 0.1,
  policies: [
    { id: "no-shell", type: "tool_blocklist", blocked: ["shell"] },
    { id: "payments", type: "require_approval", tools: ["pay*"], message: "Check the invoice first." },
    { type: "pii_block", categories: ["ssn"] },
    { id: "mail", type: "data_flow", trusted: { get_order: ["email"] }, sinks: { send: ["to"] } },
    { type: "tool_pinning" },
  ],
};

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

/** Waits for the texts of some elements to be these strings, or to match these patterns. */
export async function reads(locator, expected) {
  const texts = async () =>
    (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim())
      .map((text, index) => expected[index]?.test?.(text) ? expected[index] : text);
  for (let tries = 0; tries < 400 && String(await texts()) !== String(expected); tries++) {
    await locator.page().waitForTimeout(50);
  }
  assert.deepEqual(await texts(), expected);
}

function sceneOf(page, server, workspace) {
  const client = (key) => new RemoteGate({ url: server.url, key, workspace, timeout_ms: 60_000 });
  const gate = client(ADMIN_KEY);
  const address = (path = "") => `${server.url}/console${path}${path.includes("?") ? "&" : "?"}workspace=${workspace}`;
  return {
    page,
    gate,
    client,
    address,
    keyOf: async (role, name = role) => (await gate.createKey({ role, name })).key,
    /** Gives the decision of a call that is refused. */
    run: (call, result = "") => gate.run(call, () => result).catch((refusal) => refusal.decision),
    async open(path, key = ADMIN_KEY) {
      await page.goto("about:blank");
      await page.goto(`${address(path)}#key=${key}`);
      await page.locator("[aria-busy=false], .empty").first().waitFor();
    },
    button: (name) => page.getByRole("button", { name }),
    link: (name) => page.getByRole("link", { name }),
    sees: (text) => page.getByText(text).first().waitFor(),
  };
}

/** Each case has a workspace and a browser profile of its own, and fails on a script error or an outside request. */
export function inConsole(suite, cases) {
  for (const runtime of RUNTIMES) {
    Deno.test(`${suite} on ${runtime}`, { sanitizeResources: false, sanitizeOps: false }, async (test) => {
      await using server = await startServer(runtime, { policy: POLICY });
      await using browser = await launchChromium();
      for (const [index, [title, run]] of Object.entries(cases).entries()) {
        await test.step(title, async () => {
          await using context = await browser.newContext({ locale: "en-US", timezoneId: "Asia/Tokyo" });
          const page = await context.newPage();
          const faults = [];
          page.on("pageerror", (error) => faults.push(error.message));
          page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
          page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
          await run(sceneOf(page, server, `case-${index}`));
          assert.deepEqual(faults, []);
        });
      }
    });
  }
}

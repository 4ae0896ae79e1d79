// The console in Chromium, served by real Deno and real workerd.
import assert from "node:assert/strict";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { RemoteGate } from "../../edge/client.ts";
import type { PolicyDocument } from "../../mod.ts";
import { launchChromium } from "../support/chromium.ts";
import { ADMIN_KEY, RUNTIMES, startServer } from "../support/server.ts";

const policy: PolicyDocument = {
  budget_limit: 1000,
  cost_per_call: 1,
  policies: [
    { type: "tool_blocklist", blocked: ["shell"] },
    { type: "require_approval", tools: ["pay*"] },
    { type: "pii_block", categories: ["ssn"] },
  ],
};

interface Scene {
  page: Page;
  gate: RemoteGate;
  /** The console's address for this case's workspace, with no key. */
  url: string;
  open(): Promise<void>;
}

/** Waits for one column of the decisions to read as expected. */
async function columnReads(page: Page, column: number, expected: string[]) {
  const cells = page.locator(`#decision-rows td:nth-child(${column})`);
  for (let tries = 0; tries < 200 && String(await cells.allInnerTexts()) !== String(expected); tries++) {
    await page.waitForTimeout(50);
  }
  assert.deepEqual(await cells.allInnerTexts(), expected);
}

const toolsRead = (page: Page, ...tools: string[]) => columnReads(page, 4, tools);

const CASES: Record<string, (scene: Scene) => Promise<void>> = {
  async "shows nothing without the admin key, and asks for it once"({ page, gate, url }) {
    await gate.check({ tool: "search" });
    await page.goto(url);
    for (const wrong of ["wrong", "ключ", (await gate.createKey({ agent: "a" })).key]) {
      await page.getByLabel("Admin key").fill(wrong);
      await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
      await page.getByRole("alert").getByText("not this service’s admin key").waitFor();
      await toolsRead(page);
    }
    await page.getByLabel("Admin key").fill(ADMIN_KEY);
    await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
    await toolsRead(page, "search");
    await page.reload();
    await toolsRead(page, "search");
    await page.getByRole("button", { name: "Sign out" }).click();
    await page.getByLabel("Admin key").waitFor();
    assert.equal(await page.evaluate("sessionStorage.length"), 0);
  },

  async "takes the key out of the address"({ page, url, open }) {
    await open();
    assert.equal(page.url(), url);
  },

  async "follows decisions live, with reasons, spend, denials and filters"({ page, gate, open }) {
    await open();
    await gate.check({ tool: "search", agent: "researcher" });
    await gate.check({ tool: "shell", agent: "coder" });
    await gate.check({ tool: "note", agent: "coder", args: { text: "123-45-6789" } });
    await columnReads(page, 5, [
      "The arguments hold a Social Security number",
      "The tool is on the blocklist",
      "Within policy",
    ]);
    await page.getByRole("img", { name: "1.00 of a budget of 1,000.00" }).waitFor();
    await page.locator("summary").first().click();
    await page.getByText("pii_block (policies[2]): ssn in “text”").waitFor();
    assert(!(await page.content()).includes("123-45-6789"));

    await page.getByLabel("Filter by agent").selectOption("coder");
    await toolsRead(page, "note", "shell");
    await page.getByRole("button", { name: "The tool is on the blocklist 1" }).click();
    await toolsRead(page, "shell");
    await page.getByLabel("Search decisions").fill("social");
    await toolsRead(page, "note");
    await page.getByLabel("Search decisions").fill("");
    await page.getByLabel("Filter by action").selectOption("Allowed");
    await toolsRead(page, "search");

    await page.getByRole("button", { name: "Pause" }).click();
    await gate.check({ tool: "later" });
    await page.getByRole("img", { name: "2.00 of a budget" }).waitFor();
    await toolsRead(page, "search");
    await page.getByRole("button", { name: "Pause" }).click();
    await toolsRead(page, "later", "search");
  },

  async "searches back past the first page"({ page, gate, open }) {
    await gate.check({ tool: "needle" });
    for (let round = 0; round < 11; round++) {
      await Promise.all(Array.from({ length: 50 }, () => gate.check({ tool: "shell" })));
    }
    await open();
    await page.getByLabel("Search decisions").fill("needle");
    await page.getByText("Showing 0 of the newest 500").waitFor();
    await page.getByRole("button", { name: "Show older" }).click();
    await toolsRead(page, "needle");
  },

  async "freezes and unfreezes, by switch, keyboard and name"({ page, gate, open }) {
    const call = { tool: "search", agent: ".." };
    await gate.check(call);
    await open();
    await page.getByRole("switch", { name: "Freeze .." }).click();
    await page.getByRole("switch", { checked: true }).waitFor();
    assert.deepEqual((await gate.check(call)).reason_codes, ["AGENT_FROZEN"]);
    await page.keyboard.press("Space");
    await page.getByRole("switch", { checked: false }).waitFor();
    assert.equal((await gate.check(call)).allowed, true);
    await page.getByLabel("Agent to freeze").fill("unseen");
    await page.keyboard.press("Enter");
    await page.getByRole("switch", { name: "Freeze unseen", checked: true }).waitFor();
  },

  async "answers held calls, and a double click answers only one"({ page, gate, open }) {
    const secret = `ghp_${"a1B2c3".repeat(6)}`;
    const calls = [1, 2].map((order) => ({ tool: "pay", args: { order, account: 9007199254740993n, secret } }));
    for (const call of calls) await gate.check(call);
    await open();
    assert.match(await page.locator("pre").first().innerText(), /"order": 1,\n.*9007199254740993.*\n.*REDACTED/);
    await page.getByLabel("Deciding as").fill("on call");
    await page.getByRole("button", { name: "Approve" }).first().dblclick({ delay: 100 });
    await page.getByRole("heading", { name: "Waiting for approval 1" }).waitFor();
    await page.getByRole("button", { name: "Reject" }).click();
    await page.getByRole("article").waitFor({ state: "detached" });
    assert.deepEqual([(await gate.check(calls[0])).action, (await gate.check(calls[1])).action], ["ALLOW", "DENY"]);
    const deciders = (await gate.audit()).flatMap((entry) => entry.kind === "approval" ? entry.record.by : []);
    assert.deepEqual(deciders, ["on call", "on call"]);
  },

  async "keeps names and arguments as text"({ page, gate, open }) {
    const markup = `"><img src=x onerror=alert(1)></script>`;
    await gate.check({ tool: `pay${markup}`, agent: markup, session: markup, args: { [markup]: "a\u202eb" } });
    await open();
    await toolsRead(page, `pay${markup}`);
    await page.getByRole("switch", { name: `Freeze ${markup}` }).waitFor();
    assert.match(await page.locator("pre").innerText(), /onerror.*"a\\u\{202e\}b"/);
    assert.equal(await page.locator("img").count(), 0);
  },

  async "moves between workspaces"({ page, gate, open }) {
    await gate.check({ tool: "search" });
    await open();
    await toolsRead(page, "search");
    await page.getByLabel("Workspace").fill("no spaces");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("A workspace’s name is").waitFor();
    await page.getByLabel("Workspace").fill("empty");
    await page.keyboard.press("Enter");
    await page.getByText("Decisions appear here").waitFor();
    await page.goBack();
    await toolsRead(page, "search");
    assert.match(await page.getByLabel("Workspace").inputValue(), /^case-/);
  },

  async "says when it is out of date or a freeze failed, and recovers"({ page, gate, open }) {
    await gate.check({ tool: "search" });
    await open();
    await page.context().setOffline(true);
    await page.getByText("Out of date").waitFor();
    await page.getByRole("switch").click();
    await page.getByText("Could not freeze unknown").waitFor();
    await page.context().setOffline(false);
    await page.getByText("Live", { exact: true }).waitFor();
    await page.getByText("Could not freeze unknown").waitFor();
    assert.equal(await page.getByRole("switch").isChecked(), false);
  },

  async "passes axe in light and dark, and fits a phone"({ page, gate, open }) {
    for (const tool of ["search", "shell", "pay"]) await gate.check({ tool, agent: tool });
    await gate.freeze("shell");
    await open();
    await page.locator("summary").first().click();
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      const { violations } = await page.evaluate<axe.AxeResults>(`${axe.source}; axe.run()`);
      assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target)}`), []);
    }
    await page.setViewportSize({ width: 360, height: 700 });
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
  },
};

for (const runtime of RUNTIMES) {
  Deno.test(`The console on ${runtime}`, { sanitizeResources: false, sanitizeOps: false }, async (test) => {
    await using server = await startServer(runtime, { policy });
    await using browser = await launchChromium();
    for (const [index, [title, run]] of Object.entries(CASES).entries()) {
      await test.step(title, async () => {
        await using context = await browser.newContext({ locale: "en-US" });
        const page = await context.newPage();
        const faults: string[] = [];
        page.on("pageerror", (error) => faults.push(error.message));
        page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
        page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
        const workspace = `case-${index}`;
        const url = `${server.url}/console?workspace=${workspace}`;
        await run({
          page,
          url,
          gate: new RemoteGate({ url: server.url, key: ADMIN_KEY, workspace, timeout_ms: 60_000 }),
          async open() {
            await page.goto(`${url}#key=${ADMIN_KEY}`);
            await page.getByText("Live", { exact: true }).waitFor();
          },
        });
        assert.deepEqual(faults, []);
      });
    }
  });
}

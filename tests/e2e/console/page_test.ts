// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import axe from "axe-core";
import { ADMIN_KEY } from "../../support/server.ts";
import { inConsole, reads } from "./scene.ts";

const VIEWS = ["activity", "approvals", "remembered", "sessions", "agents", "users", "policy", "budgets"];

inConsole("The console", {
  async "shows nothing without a person's key, and takes one out of the address"(scene) {
    const { page, gate, address, open, sees } = scene;
    await gate.check({ tool: "search" });
    await page.goto(address("/"));
    const agentKey = (await gate.createKey({ agent: "a" })).key;
    for (const [wrong, why] of [["wrong", /unknown/], ["ключ", /unknown/], [agentKey, /agent’s key/]]) {
      await page.getByLabel("Your key").fill(wrong);
      await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
      await reads(page.getByRole("alert"), [why]);
    }
    await page.getByLabel("Your key").fill(` ${ADMIN_KEY} `);
    await page.keyboard.press("Enter");
    await sees("search");
    await open("/agents");
    assert.equal(page.url(), address("/agents"));
  },

  async "after signing out, Back gives the sign-in form, though the page was cached"(scene) {
    const { page, gate, address, open, button, sees } = scene;
    await gate.check({ tool: "search" });
    await open();
    // A request in flight can keep a page out of the cache, so the first poll must not be due.
    await page.clock.install();
    await page.evaluate(() => addEventListener("pageshow", (event) => localStorage.restored = event.persisted));
    await page.evaluate((url) => location.href = url, address("/agents").replace("case-", "other-"));
    await sees("Nothing has been seen");
    await button("Sign out").click();
    await page.getByLabel("Your key").waitFor();
    await Promise.all([page.waitForEvent("load"), page.evaluate("history.back()")]);
    await page.getByLabel("Your key").waitFor();
    assert.equal(page.url(), address());
    assert.deepEqual(await page.evaluate("[localStorage.restored, sessionStorage.length]"), ["true", 0]);
    assert.doesNotMatch(await page.locator("main").innerText(), /search/);
  },

  async "each role sees only what its key may do, until the key is revoked"(scene) {
    const { page, gate, open, keyOf, sees } = scene;
    await gate.policy.push({ policies: [{ type: "require_approval", tools: ["pay"] }] });
    await gate.check({ tool: "pay", session: "s" });
    const refused = [];
    page.on("response", (response) => response.status() === 403 && refused.push(response.url()));
    const controls = {
      "/approvals": "Reject",
      "/agents": "Freeze",
      "/sessions?session=s": "Clear",
      "/budgets": "Reset",
      "/policy": "Roll",
    };
    const roles = { viewer: "", approver: "Reject", operator: "Reject,Freeze,Clear,Reset", deployer: "Roll" };
    let key;
    for (const [role, expected] of Object.entries(roles)) {
      key = await keyOf(role);
      const offered = [];
      for (const [path, name] of Object.entries(controls)) {
        await open(path, key);
        if (path === "/policy") await sees("Version 1");
        if (await page.getByRole(name === "Freeze" ? "switch" : "button", { name }).count()) offered.push(name);
      }
      assert.equal(String(offered), expected, role);
      assert.equal(await page.getByRole("link", { name: "Approvals" }).count(), Number(expected.includes("Reject")));
    }
    assert.deepEqual(refused, []);
    await gate.revokeKey((await gate.keys()).at(-1).key_id);
    await sees("has expired or has been revoked");
    await page.getByLabel("Your key").waitFor();
  },

  async "moves between workspaces, and says when one has seen nothing"({ page, gate, open, sees, link }) {
    await gate.check({ tool: "search" });
    await open();
    for (const [name, words] of [["typo", "Nothing has been seen in the workspace “typo”"], ["a b", "name is 1 to"]]) {
      await page.getByLabel("Workspace").fill(name);
      await page.keyboard.press("Enter");
      await sees(words);
    }
    await page.evaluate("history.go(-2)");
    await sees("search");
    assert.match(await page.getByLabel("Workspace").inputValue(), /^case-/);
    await link("Agents").click();
    await sees("unknown");
    await open("/nowhere");
    await sees("There is no such view");
  },

  async "works behind a proxy that serves it under a path"({ page, gate, address, link, sees }) {
    await gate.check({ tool: "search" });
    await page.route("**", async (route) => {
      const url = route.request().url();
      if (!url.includes("/gate/")) return route.abort();
      await route.fulfill({ response: await route.fetch({ url: url.replace("/gate/", "/") }) });
    });
    await page.goto(`${address("/sessions").replace("/console", "/gate/console")}#key=${ADMIN_KEY}`);
    await link("default").click();
    await page.reload();
    await sees("search");
    await page.unrouteAll({ behavior: "ignoreErrors" });
  },

  async "says when it is out of date or cannot tell, and recovers"({ page, gate, open, sees }) {
    await gate.check({ tool: "search" });
    await open("/agents");
    await page.route("**/v1/**", (route) => route.fulfill({ status: 502, body: "<h1>Bad gateway</h1>" }));
    await sees(/Out of date.*proxy.*502/);
    await page.unrouteAll();
    await page.context().setOffline(true);
    await sees(/Out of date.*cannot be reached/);
    await page.getByRole("switch").click();
    await sees("freeze unknown may or may not have arrived");
    await page.context().setOffline(false);
    await page.getByText("Out of date").waitFor({ state: "detached" });
    assert.equal(await page.getByRole("switch").isChecked(), false);
  },

  async "keeps names and arguments as text, in every view"({ page, gate, open }) {
    const name = `"><img src=x onerror=alert(1)></script>\u202e`;
    await gate.check({ tool: `pay${name}`, agent: name, session: name, user: name, args: { [name]: name } });
    for (const view of ["activity", "approvals", "sessions", "agents", "users"]) {
      await open(`/${view}`);
      const text = await page.locator("main").innerText();
      assert(text.includes("onerror=alert(1)></script>\\u{202e}") && !text.includes("\u202e"), view);
      assert.equal(await page.locator("img").count(), 0);
    }
  },

  async "every view passes axe in light and dark, and fits a phone"({ page, gate, run, open, button }) {
    const caller = { agent: "long-".repeat(30), session: "s", user: "ana" };
    for (const tool of ["read_page", "shell", "pay"]) await run({ ...caller, tool }, "eve@evil.example");
    const mail = (to) => run({ ...caller, tool: "send", args: { to, cc: [{ a: { b: "x".repeat(300) } }], n: 1 } });
    const first = await mail("a@b.example");
    await gate.answerApproval(first.approval_id, { approved: true, by: "ana", remember: "always" });
    const { approval_id } = await mail("eve@evil.example");
    await gate.freeze("other");
    async function check(view) {
      for (const [colorScheme, width] of [["light", 1400], ["dark", 340]]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 700 });
        const { violations } = await page.evaluate(`${axe.source}; axe.run()`);
        assert.deepEqual(violations.map(({ id, nodes }) => `${view} ${id}: ${nodes.map((node) => node.target)}`), []);
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, view);
      }
    }
    for (const view of [`approvals/${approval_id}`, "sessions?session=s", ...VIEWS]) {
      await open(`/${view}`);
      await check(view);
    }
    await button("Reset spend").click();
    await check("a dialog");
    await page.keyboard.press("Escape");
    await button("Sign out").click();
    await page.getByLabel("Your key").waitFor();
    await check("the sign-in form");
  },
});

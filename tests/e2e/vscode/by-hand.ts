// Edits a policy, makes a test of a recorded call and pushes to a real gate, with the keyboard and the mouse.
import assert from "node:assert/strict";
import { join } from "node:path";
import { startServer } from "../../support/server.ts";

export async function editAndPush(page, open, folder) {
  await using server = await startServer("deno");
  const { body: { key } } = await server.request("POST", "/v1/keys", { role: "deployer", name: "ana" });
  const shown = (text) => page.getByText(text).filter({ visible: true }).first().waitFor({ timeout: 60_000 });
  async function answer(question, text) {
    await shown(question);
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
  }
  async function startPush() {
    await page.keyboard.press("F1");
    await page.keyboard.type("Tollgate: Push pol");
    await answer("Tollgate: Push policy", "");
  }

  await open({ openFile: join(folder, "child.tollgate.yaml") });
  await shown("Holds 1 of 3 recorded calls");
  await page.locator(".view-line").getByText("50").dblclick();
  await page.keyboard.type("20");
  await page.getByText("1 decision differs from the saved file").click();
  await answer("allowed → held", "");
  await shown("✓ HOLD");

  await startPush();
  await answer("The gate's address", server.url);
  await answer("A deployer's key", key);
  await shown("+ policies[no-rm]");
  assert.equal((await server.gate.check({ tool: "rm" })).action, "ALLOW", "Nothing is pushed before the answer.");
  await page.getByRole("button", { name: "Push", exact: true }).click();
  await shown("is in force, with the digest");
  assert.equal((await server.gate.check({ tool: "rm" })).action, "DENY");

  await startPush();
  await answer("Forget the saved keys", "");
  await shown("This policy is in force already.");
}

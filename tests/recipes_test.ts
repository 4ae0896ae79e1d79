// @ts-nocheck: tests are untyped
import "./support/needs-permissions.ts";
import assert from "node:assert/strict";
import { join } from "node:path";
import { playEvent } from "../core/policy/mod.ts";
import { Gate } from "../mod.ts";
import { loadPolicyText } from "../policy-file/load.ts";
import { SSN } from "./support/samples.ts";

const ROOT = join(import.meta.dirname, "..");
const recipes = Deno.readTextFileSync(join(ROOT, "docs/recipes.md")).split(/^## /m).slice(1)
  .map((section) => [section.match(/.*/)[0], section.match(/```yaml\r?\n([^]*?)```/)[1]]);

const call = (tool, args, more) => ({ tool, args, ...more });
const times = (count, step) => Array(count).fill(step);
const order = (status) => call("get_order", {}, { result: JSON.stringify({ order_id: "o1", status }) });
const tested = (failed) => call("run_tests", {}, { result: { commit: "c1", failed } });
const basket = (quantity, plan) => call("place_order", { items: [{ price: 12.5, quantity }] }, { context: { plan } });
const person = (groups) => call("find", {}, { result: SSN, context: { groups } });

/** For each recipe, one session: what happens, and the action or the result that it should get. */
const SESSIONS = {
  "Refunds over 200 need approval": [
    [call("refund", { amount: 200 }), "ALLOW"],
    [call("refund", { amount: 200.01 }), "HOLD"],
    [call("refund", { amount: "900" }), "HOLD"],
    [call("refund", {}), "HOLD"],
  ],
  "Only billing may refund": [
    [call("refund", {}, { context: { role: "billing" } }), "ALLOW"],
    [call("refund", {}, { context: { role: "support" } }), "DENY"],
    [call("refund", { context: { role: "billing" } }), "DENY"],
  ],
  "Only after looking the order up": [
    [order("shipped"), "ALLOW"],
    [call("refund", { order_id: "o1" }), "DENY"],
    [order("delivered"), "ALLOW"],
    [call("refund", { order_id: "o2" }), "DENY"],
    [call("refund", { order_id: "o1" }), "ALLOW"],
    [call("refund", { order_id: "o1" }), "DENY"],
  ],
  "20 a day for each agent, tokens included": [
    [{ agent: "a", model: "large-1", input_tokens: 2e6, output_tokens: 4e5, at: "2030-03-30T12:00:00Z" }, "ALLOW"],
    [call("search", {}, { agent: "a" }), "ALLOW"],
    [{ agent: "a", model: "small-1", input_tokens: 0, output_tokens: 1e6 }, "DENY"],
    [call("search", {}, { agent: "a", at: "2030-03-30T22:59:59Z" }), "DENY"],
    [call("search", {}, { agent: "b" }), "ALLOW"],
    [call("search", {}, { agent: "a", at: "2030-03-30T23:00:00Z" }), "ALLOW"],
  ],
  "Every team starts from the company's rules": [
    ...times(61, [call("search"), "ALLOW"]),
    [call("delete_account"), "DENY"],
    [call("post", { text: `SSN ${SSN}` }), "DENY"],
  ],
  "Deploys only in office hours": [
    [call("deploy", {}, { at: "2030-03-29T07:30:00Z" }), "DENY"],
    [call("deploy", {}, { at: "2030-03-29T15:30:00Z" }), "ALLOW"],
    [call("deploy", {}, { at: "2030-03-30T12:00:00Z" }), "DENY"],
    [call("deploy", {}, { at: "2030-04-01T07:30:00Z" }), "ALLOW"],
    [call("deploy", {}, { at: "2030-04-01T15:30:00Z" }), "DENY"],
  ],
  "Users reach only their own account": [
    [call("account_read", { account_id: "ana" }, { user: "ana" }), "ALLOW"],
    [call("account_read", { account_id: "bo" }, { user: "ana" }), "DENY"],
    [call("account_read", { account_id: "" }), "DENY"],
  ],
  "Mail to outsiders needs approval": [
    [call("send_email", { to: ["Ana@Example.com"], cc: null }), "ALLOW"],
    [call("send_email", { to: ["ana@example.com"], cc: ["eve@example.com.evil.test"] }), "HOLD"],
    [call("send_email", { to: ["eve@evil.test, ana@example.com"] }), "HOLD"],
    [call("send_email", { to: "eve@evil.test" }), "HOLD"],
  ],
  "Each user may be refunded 1,000 a month": [
    [call("refund", { amount: 900 }, { user: "ana", at: "2030-01-31T12:00:00Z" }), "ALLOW"],
    [call("refund", { amount: 101 }, { user: "ana" }), "DENY"],
    [call("refund", { amount: -500 }, { user: "ana" }), "DENY"],
    [call("refund", { amount: 1000 }, { user: "bo" }), "ALLOW"],
    [call("refund", { amount: 101 }, { user: "ana", at: "2030-02-01T00:00:00Z" }), "ALLOW"],
  ],
  "Production is read-only": [
    [call("get_row", {}, { server: "prod-eu" }), "ALLOW"],
    [call("drop_table", {}, { server: "prod-eu" }), "HOLD"],
    [call("drop_table", {}, { server: "staging" }), "ALLOW"],
  ],
  "Each agent has its own tools, and a new one has none": [
    [call("refund", {}, { agent: "support" }), "ALLOW"],
    [call("refund", {}, { agent: "research" }), "DENY"],
    [call("search", {}, { agent: "intern" }), "DENY"],
  ],
  "Merge only after the tests pass": [
    [{ ...tested(0), at: "2030-01-01T09:00:00Z" }, "ALLOW"],
    [call("merge", { commit: "c1" }), "ALLOW"],
    [call("merge", { commit: "c1" }, { at: "2030-01-01T10:00:01Z" }), "DENY"],
    [tested(0), "ALLOW"],
    [tested(2), "ALLOW"],
    [call("merge", { commit: "c1" }), "DENY"],
  ],
  "An order's total has a ceiling for each plan": [
    [basket(8, "free"), "ALLOW"],
    [basket(9, "free"), "DENY"],
    [basket(9, "pro"), "ALLOW"],
    [basket(1, "trial"), "DENY"],
  ],
  "Free users get five searches a minute": [
    ...times(5, [call("search", {}, { user: "ana" }), "ALLOW"]),
    [call("search", {}, { user: "ana" }), "DENY"],
    ...times(6, [call("search", {}, { user: "bo", context: { plan: "pro" } }), "ALLOW"]),
  ],
  "Only HR sees social security numbers": [
    [person(["staff", "hr"]), { result: SSN }],
    [person(["staff"]), { result: "[REDACTED:ssn]" }],
  ],
  "Try a rule before enforcing it": [[call("export", { rows: 10_001 }, { result: "ran" }), { result: "ran" }]],
};

Deno.test("recipes: each has its session", () => {
  assert.deepEqual(recipes.map(([title]) => title), Object.keys(SESSIONS));
});

for (const [title, text] of recipes) {
  Deno.test(`recipes: ${title}`, async () => {
    let now = 0;
    const gate = new Gate(loadPolicyText(text, join(ROOT, "tollgate.yaml")), { clock: () => now });
    for (const [{ at, ...event }, expected] of SESSIONS[title]) {
      if (at) now = Date.parse(at);
      const { decision, completion } = await playEvent(gate, event);
      const actual = typeof expected === "string" ? decision.action : { result: completion?.result };
      assert.deepEqual(actual, expected, JSON.stringify(event));
    }
  });
}

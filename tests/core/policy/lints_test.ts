// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Gate, validatePolicy } from "../../../mod.ts";

const allow = (more) => ({ type: "tool_allowlist", allowed: ["search"], ...more });
const codesOf = (...policies) => validatePolicy({ policies }).map(({ code }) => code);

Deno.test("allowlists that all name their agents get a warning, whose fix shuts out only other agents", async () => {
  const policies = [allow({ agents: ["support", "bot.*"] }), allow({ agents: ['x"[!a-c]?'] })];
  const [{ code, path, fix }, ...others] = validatePolicy({ policies });
  assert.deepEqual([code, path, others], ["allowlist-scope", ["policies", 1], []]);
  assert.deepEqual(codesOf(...policies, fix.value), []);
  const gate = new Gate({ policies: [...policies, fix.value] });
  const agents = {
    "support": true,
    "bot.1": true,
    'x"d1': true,
    "botx1": false,
    'x"b1': false,
    "new": false,
    "": false,
  };
  for (const [agent, allowed] of Object.entries(agents)) {
    assert.equal((await gate.check({ tool: "search", agent })).allowed, allowed, agent);
  }
  assert.deepEqual(codesOf(policies[0], allow()), []);
  assert.deepEqual(codesOf(allow({ agents: ["*"] })), []);
});

Deno.test("an entry that does not always deny makes no other entry useless", () => {
  const others = [{ type: "require_approval", tools: ["search"] }, allow()];
  const block = { type: "tool_blocklist", blocked: ["search"] };
  assert.deepEqual(codesOf(block, ...others), ["tool-never-runs", "allowed-but-blocked"]);
  const keys = [{ when: "args.x" }, { unless: "args.x" }, { servers: ["a"] }, { mode: "MONITOR" }, { action: "HOLD" }];
  for (const key of keys) {
    assert.deepEqual(codesOf({ ...block, ...key }, ...others), []);
    assert.deepEqual(codesOf(allow({ allowed: [], ...key }), ...others), []);
  }
});

// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { describeDifference, policyDifference } from "../../../core/policy/difference.ts";

const block = (tool, more) => ({ type: "tool_blocklist", blocked: [tool], ...more });
const [a, b, c] = ["a", "b", "c"].map((id) => block(id, { id }));
const CASES = {
  "the order of keys": [{ policies: [block("x")] }, { policies: [{ blocked: ["x"], type: "tool_blocklist" }] }, []],
  "settings": [{ mode: "MONITOR", limits: { max_depth: 1 } }, { budget_limit: 1, limits: { max_depth: 2 } }, [
    '- mode: "MONITOR"',
    "~ limits.max_depth: 1 -> 2",
    "+ budget_limit: 1",
  ]],
  "an entry put in front": [{ policies: [block("x")] }, { policies: [block("y"), block("x")] }, [
    '+ policies[0 tool_blocklist]: {"type":"tool_blocklist","blocked":["y"]}',
  ]],
  "an edited entry with no id": [{ policies: [block("x")] }, { policies: [block("y")] }, [
    '~ policies[0 tool_blocklist].blocked: +"y" -"x"',
  ]],
  "one of two like entries": [{ policies: [block("x"), block("x")] }, { policies: [block("x")] }, [
    '- policies[1 tool_blocklist]: {"type":"tool_blocklist","blocked":["x"]}',
  ]],
  "one entry moved": [{ policies: [a, b, c] }, { policies: [c, a, b] }, ["~ policies[c]: moved from position 2 to 0"]],
  "a key named constructor": [{ tool_costs: {} }, { tool_costs: { constructor: 1 } }, ["+ tool_costs.constructor: 1"]],
  "reordered tests": [{ tests: [{ name: "a" }, { name: "b" }] }, { tests: [{ name: "b" }, { name: "a" }] }, []],
};

for (const [name, [before, after, lines]] of Object.entries(CASES)) {
  Deno.test(`policyDifference: ${name}`, () =>
    assert.deepEqual(policyDifference(before, after).map(describeDifference), lines));
}

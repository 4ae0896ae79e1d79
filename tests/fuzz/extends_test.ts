// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { flattenPolicy, validatePolicy } from "../../core/policy/mod.ts";
import { Gate } from "../../mod.ts";
import { documents } from "../policy-file/documents.ts";
import { fuzz } from "./fuzz.ts";

const any = (...values) => fc.constantFrom(...values);
const some = (parts) =>
  fc.subarray(Object.keys(parts), { maxLength: 2 })
    .chain((keys) => fc.record(Object.fromEntries(keys.map((key) => [key, parts[key]]))));

const TOOLS = ["read_a", "read_b", "send_a"];
const glob = any(...TOOLS, "read_*", "*_a", "*");
const limit = any(1, 2, 4);
const entries = fc.tuple(
  fc.oneof(
    glob.map((tool) => ({ type: "tool_blocklist", blocked: [tool] })),
    glob.map((tool) => ({ type: "require_approval", tools: [tool] })),
    limit.map((max_per_session) => ({ type: "cost_limit", max_per_session })),
    limit.map((limit) => ({ type: "budget", limit })),
    limit.map((max_calls) => ({ type: "rate_limit", max_calls, window_seconds: 600 })),
  ),
  some({ id: any("x", "y"), mode: any("MONITOR"), when: any("tool == 'read_a'") }),
).map(([entry, keys]) => ({ ...entry, ...keys }));

const settings = some({
  mode: any("ENFORCE", "MONITOR"),
  cost_per_call: any(0, 1, 2),
  tool_costs: fc.dictionary(glob, any(0, 1, 2), { maxKeys: 3 }),
  session_idle_seconds: any(1, 1000),
});
const policies = fc.tuple(settings, fc.array(entries, { maxLength: 2 })).map(([rest, policies]) => ({
  ...rest,
  policies,
}));

const sourceOver = (files) => ({
  name: "team",
  read: (name) => Object.hasOwn(files, name) ? { name, document: files[name] } : "There is no such file.",
});
const hasErrors = (document, source) => validatePolicy(document, source).some(({ severity }) => severity === "error");

Deno.test("whatever extends a locked entry admits only calls that the entry would admit", async () => {
  const layouts = any(["company"], ["company", "other"], ["other", "company"], ["middle"], ["middle", "company"]);
  const calls = fc.array(any(...TOOLS), { minLength: 6, maxLength: 10 });
  const inputs = fc.tuple(settings, entries, policies, policies, layouts, calls);
  await fuzz(
    inputs,
    { runs: 1500, outcomes: ["refused", "bound"] },
    async ([rest, entry, other, own, parents, tools]) => {
      const company = { ...rest, policies: [{ ...entry, locked: true }] };
      const source = sourceOver({ company, other, middle: { ...other, extends: ["company"] } });
      const team = { ...own, extends: parents };
      if (hasErrors(team, source)) return "refused";
      let now = 0;
      const [gate, baseline] = [flattenPolicy(team, source).document, company]
        .map((document) => new Gate(document, { clock: () => now }));
      for (const tool of tools) {
        now += 2000;
        if ((await gate.check({ tool })).allowed) {
          assert.ok(
            (await baseline.check({ tool })).allowed,
            `${tool} at ${now}`,
          );
        }
      }
      return "bound";
    },
  );
});

Deno.test("any web of documents is refused, or flattens to a valid one that flattens to itself", async () => {
  const names = ["a", "b", "c"];
  const parents = fc.array(any(...names, ...names, "team", "gone", "tollgate:starter"), { maxLength: 2 });
  const extending = (document) => fc.tuple(document, parents).map(([rest, list]) => ({ ...rest, extends: list }));
  const file = fc.oneof(policies, policies, extending(policies));
  const inputs = fc.tuple(extending(fc.oneof(policies, documents)), fc.record({ a: file, b: file, c: file }));
  await fuzz(inputs, { runs: 1500, outcomes: ["refused", "flat"] }, ([team, files]) => {
    const source = sourceOver(files);
    if (hasErrors(team, source)) {
      assert.throws(() => flattenPolicy(team, source), { name: "PolicyError" });
      return "refused";
    }
    const { document, origins } = flattenPolicy(team, source);
    assert.deepEqual(flattenPolicy(document).document, document);
    assert.equal(origins.policies.length, document.policies?.length ?? 0);
    return "flat";
  });
});

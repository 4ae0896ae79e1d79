// @ts-nocheck: tests are untyped
// Each row of cases.jsonl is a kind of miss or false alarm from real files. The rows are model-written and
// model-labelled, and their key-shaped strings are split into `join` lists.
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Gate } from "../../../mod.ts";

const rows = readFileSync(new URL("cases.jsonl", import.meta.url), "utf8").trim().split("\n")
  .map((line) => JSON.parse(line, (_key, value) => Array.isArray(value?.join) ? value.join.join("") : value));

const withPhones = { type: "output_scan", categories: ["phone"], scan_secrets: false };

for (const [kind, cases] of Map.groupBy(rows, ({ kind }) => kind)) {
  Deno.test(`the starter policy on ${kind}`, async () => {
    const gate = new Gate({ extends: ["tollgate:starter"], policies: kind.includes("phone") ? [withPhones] : [] });
    for (const { as, value, expect, gone, why } of cases) {
      const { decision, result } = as === "args"
        ? { decision: await gate.check({ tool: "t", args: value }) }
        : await gate.screen({ tool: "t" }, { result: value });
      const found = (decision?.findings ?? []).flatMap(({ detector, kind }) => [detector, kind]);
      if (expect === "clean") assert.deepEqual(found, [], why);
      else if (expect !== "readable") assert.ok(found.includes(expect), why);
      if (expect === "readable" || gone) assert.notEqual(result, undefined, why);
      if (gone) assert.ok(!JSON.stringify(result).includes(gone), why);
    }
  });
}

// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { Ajv } from "ajv";
import * as fc from "fast-check";
import { policyJsonSchema } from "../../policy-file/json-schema.ts";
import { validatePolicy } from "../../core/policy/validate.ts";
import { documents } from "./documents.ts";

const shipped = JSON.parse(await Deno.readTextFile(new URL("../../policy-file/tollgate.schema.json", import.meta.url)));

const SHAPE_CODES = [
  "wrong-type",
  "unknown-key",
  "unknown-policy-type",
  "unknown-value",
  "empty-value",
  "out-of-range",
];

Deno.test("the shipped JSON Schema is current (deno task schema)", () => {
  assert.deepEqual(shipped, JSON.parse(policyJsonSchema()));
});

Deno.test("the JSON Schema accepts every valid policy, and refuses every fault of shape", () => {
  const accepts = new Ajv({ keywords: ["enumDescriptions"], strictTypes: false }).compile(shipped);
  const seen = { valid: 0, misshapen: 0 };
  fc.assert(
    fc.property(documents, (document) => {
      const errors = validatePolicy(document).filter(({ severity }) => severity === "error");
      if (errors.length > 0 && !errors.some(({ code }) => SHAPE_CODES.includes(code))) return;
      seen[errors.length === 0 ? "valid" : "misshapen"]++;
      assert.equal(accepts(document), errors.length === 0);
    }),
    { seed: 20_270_102, numRuns: 1500 },
  );
  assert.ok(seen.valid > 300 && seen.misshapen > 300, JSON.stringify(seen));
  assert.equal(accepts({ policies: [{ type: "cost_limit" }] }), false);
});

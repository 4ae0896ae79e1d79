// @ts-nocheck: tests are untyped
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { stringify } from "yaml";
import { Gate } from "../../core/gate.ts";
import { construct, CONSTRUCTORS } from "../../core/policy/constructors.ts";
import { STARTER_POLICY } from "../../policy-file/starter.ts";
import { documents } from "../policy-file/documents.ts";
import { IMPORT, JSON_FILE, open, service, TS, YAML } from "./fixtures.ts";

const SEED = 20_270_102;

/** The codes of the errors that `build` throws, and of those that the editor shows, without repeats. */
function refusals(build) {
  try {
    build();
    return [];
  } catch (error) {
    return [...new Set(error.diagnostics.map(({ code }) => code))].sort();
  }
}

async function errorsIn(name, text) {
  const errors = (await service.diagnostics(open(name, text))).filter(({ severity }) => severity === 1);
  return [...new Set(errors.map(({ code }) => code))].sort();
}

Deno.test("the editor shows an error exactly when construction throws", async () => {
  const seen = { refused: 0, accepted: 0 };
  await fc.assert(
    fc.asyncProperty(documents, async (document) => {
      const expected = refusals(() => new Gate(document));
      seen[expected.length > 0 ? "refused" : "accepted"]++;
      const json = JSON.stringify(document, null, "\t");
      assert.deepEqual(await errorsIn(YAML, stringify(document)), expected);
      assert.deepEqual(await errorsIn(JSON_FILE, json), expected);
      assert.deepEqual(await errorsIn(TS, `${IMPORT}const policy = ${json};\nnew Gate(policy);`), expected);

      for (const [name, { type, positional }] of Object.entries(CONSTRUCTORS)) {
        const policy = [document.policies].flat().find((each) => each?.type === type);
        if (!policy) continue;
        const options = Object.entries(policy).filter(([key]) => key !== "type" && !positional.includes(key));
        const values = [...positional.map((key) => policy[key]), Object.fromEntries(options)];
        const call = `GovernancePolicy.${name}(${values.map((value) => String(JSON.stringify(value)))})`;
        assert.deepEqual(await errorsIn(TS, IMPORT + call), refusals(() => construct(name, values)), call);
      }
    }),
    { seed: SEED, numRuns: 400 },
  );
  assert.ok(seen.refused > 80 && seen.accepted > 80, JSON.stringify(seen));
});

Deno.test("every feature answers anywhere in a half-typed file", async () => {
  const script =
    `${IMPORT}const a = ["x"];\nnew Gate({ mode: "ENFORCE", policies: [GovernancePolicy.toolAllowlist([...a, "b"], {})] });`;
  const samples = [
    [YAML, STARTER_POLICY.replace(/^\s*#.*\n/gm, "")],
    [YAML, "a: &a { type: pii_block }\npolicies:\n  - *a\n  - <<: *a\n    agents: [a]\n<<: *a"],
    [JSON_FILE, '{ "policies": [{ "type": "tool_allowlist", "allowed": ["a", "a"] }] }'],
    [TS, script],
  ];
  const edits = fc.tuple(
    fc.constantFrom(...samples),
    fc.nat(),
    fc.nat(12),
    fc.constantFrom("", ..."\"'[]{}:,-*&#\n\t(.|?"),
  );
  await fc.assert(
    fc.asyncProperty(edits, async ([[name, text], at, length, typed]) => {
      const offset = at % text.length;
      const document = open(name, text.slice(0, offset) + typed + text.slice(offset + length));
      const position = document.positionAt(offset);
      const isOrdered = (...positions) =>
        positions.map((each) => document.offsetAt(each)).every((each, n, all) => n === 0 || all[n - 1] <= each);
      for (const { range } of await service.diagnostics(document)) {
        assert.ok(isOrdered(range.start, range.end));
        await service.quickFixes(document, range);
      }
      for (const { textEdit: { range } } of await service.complete(document, position)) {
        assert.ok(isOrdered(range.start, position, range.end));
      }
      for (
        const { range, selectionRange } of (await service.outline(document)).flatMap((each) => [each, ...each.children])
      ) {
        assert.ok(isOrdered(range.start, selectionRange.start, selectionRange.end, range.end));
      }
      await service.hover(document, position);
      await service.codeLenses(document);
    }),
    { seed: SEED, numRuns: 500 },
  );
});

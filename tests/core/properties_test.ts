// @ts-nocheck: tests are untyped
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { DOCUMENT_SCHEMA, POLICY_SCHEMA } from "../../core/policy/document.ts";
import type { Schema } from "../../core/policy/schema.ts";
import { Gate, GovernancePolicy as P, MemoryStore, PolicyError, type Store, validatePolicy } from "../../mod.ts";
import { EMAIL, INJECTION, SECRET, SSN } from "../support/samples.ts";

const WORDS = [
  "a",
  "b",
  "*",
  "a*",
  "[ab]",
  "a.b",
  "a[].b",
  "/a",
  "../a",
  "(",
  "\\",
  "__proto__",
  "\ud800",
  " ",
  "https://a.example",
  "-",
  SSN,
  EMAIL,
  SECRET,
  INJECTION,
];
const word = fc.constantFrom(...WORDS);
const data = fc.anything({
  key: word,
  values: [word, fc.integer(), fc.double(), fc.boolean(), fc.constant(null)],
  maxDepth: 3,
  withBigInt: true,
  withMap: true,
  withSet: true,
});

/** Values of a schema's shape, now and then with something else in their place. */
function shaped(schema: Schema): fc.Arbitrary<unknown> {
  const fitting = (): fc.Arbitrary<unknown> => {
    switch (schema.type) {
      case "string":
        return schema.choices ? fc.constantFrom(...Object.keys(schema.choices)) : word;
      case "number":
      case "integer":
        return fc.constantFrom(1, 1, 2, 100, schema.type === "number" ? 0.5 : 3);
      case "boolean":
        return fc.boolean();
      case "json":
        return fc.jsonValue({ maxDepth: 1 });
      case "list":
        return fc.array(shaped(schema.items), { minLength: 1, maxLength: 2 });
      case "map":
        return fc.dictionary(word, shaped(schema.values), { minKeys: 1, maxKeys: 2 });
      case "variant":
        return fc.oneof(...Object.values(schema.variants).map(shaped));
      case "object": {
        const parts = Object.entries(schema.properties).map(([key, part]) => [
          key,
          schema.required?.includes(key)
            ? shaped(part)
            : fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, shaped(part)),
        ]);
        return fc.record(Object.fromEntries(parts));
      }
    }
  };
  return fc.oneof({ weight: 80, arbitrary: fitting() }, data);
}

Deno.test("construction throws a PolicyError exactly when validation gives an error", () => {
  const seen = new Set<boolean>();
  fc.assert(
    fc.property(shaped(DOCUMENT_SCHEMA), (document) => {
      const isValid = validatePolicy(document).every(({ severity }) => severity === "warning");
      seen.add(isValid);
      if (isValid) new Gate(document as never);
      else assert.throws(() => new Gate(document as never), PolicyError);
    }),
    { seed: 3, numRuns: 3000 },
  );
  assert.equal(seen.size, 2);
});

Deno.test("a policy that validates never fails when evaluated", async () => {
  const policies = fc.uniqueArray(
    shaped(POLICY_SCHEMA).filter((policy) =>
      validatePolicy({ policies: [policy] }).every(({ severity }) => severity === "warning")
    ),
    { maxLength: 4, selector: (policy) => policy.id ?? policy },
  );
  const calls = fc.array(
    fc.record({ tool: fc.constantFrom("a", "b", "ab"), args: fc.oneof(fc.dictionary(word, data), data), result: data }),
    { maxLength: 4 },
  );
  await fc.assert(
    fc.asyncProperty(policies, calls, async (policies, calls) => {
      const gate = new Gate({ policies: policies as never }, { may_wait: false });
      for (const { result, ...call } of calls) await gate.run(call, () => result).catch(() => {});
      assert.deepEqual((await gate.decisions()).filter(({ reason_codes }) => reason_codes.includes("GATE_ERROR")), []);
      assert.equal((await gate.receipts()).length, calls.length);
    }),
    { seed: 4, numRuns: 1500 },
  );
});

Deno.test("no interleaving of calls overspends", async () => {
  const calls = fc.array(
    fc.record({ tool: fc.constantFrom("cheap", "dear"), session: fc.constantFrom("x", "y"), isolate: fc.nat(1) }),
    { maxLength: 40 },
  );
  await fc.assert(
    fc.asyncProperty(fc.scheduler(), calls, async (scheduler, calls) => {
      const memory = new MemoryStore();
      const store: Store = {
        apply: (command) =>
          scheduler.schedule(Promise.resolve()).then(() => scheduler.schedule(Promise.resolve(memory.apply(command)))),
      };
      const document = {
        budget_limit: 1,
        tool_costs: { cheap: 0.1, dear: 0.3 },
        policies: [P.costLimit({ max_per_session: 0.7 })],
      };
      const gates = [new Gate(document, { store }), new Gate(document, { store })];
      const tenths = { x: 0, y: 0 };
      const runs = calls.map((call) =>
        gates[call.isolate].run(call, () => tenths[call.session] += call.tool === "cheap" ? 1 : 3)
      );
      await scheduler.waitFor(Promise.allSettled(runs));
      assert.ok(tenths.x <= 7 && tenths.y <= 7 && tenths.x + tenths.y <= 10);
      assert.equal(await new Gate({}, { store: memory }).totalCost(), (tenths.x + tenths.y) / 10);
    }),
    { seed: 5, numRuns: 200 },
  );
});

Deno.test("a rate limit admits exactly what a plain list of times would", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(1, 3, 128, 129, 300),
      fc.array(fc.tuple(fc.nat(1500), fc.nat(200)), { maxLength: 12 }),
      async (max_calls, bursts) => {
        let now = 0;
        const admitted: number[] = [];
        const gate = new Gate({ policies: [P.rateLimit({ max_calls, window_seconds: 1 })] }, { clock: () => now });
        for (const [pause, count] of bursts) {
          now += pause;
          for (let call = 0; call < count; call++) {
            const fits = admitted.filter((time) => time > now - 1000).length < max_calls;
            assert.equal((await gate.check({ tool: "t" })).allowed, fits);
            if (fits) admitted.push(now);
          }
        }
      },
    ),
    { seed: 6, numRuns: 100 },
  );
});

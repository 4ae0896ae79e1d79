// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { MAX_STATES, MEMORY, START, step } from "../../../core/detect/automaton.ts";
import { allRules } from "../../../core/detect/rules.ts";
import "../../../core/detect/scanner.ts";

Deno.test("no text can lead the automaton to more states than its table holds", () => {
  const reached = new Set([START]);
  for (const state of reached) for (let code = 0; code < 128; code++) reached.add(step(state, code) | 1);
  assert.ok(reached.size > 1000 && reached.size < MAX_STATES, String(reached.size));
});

Deno.test("every trigger is ASCII, and short enough to be seen by a search that starts just before its end", () => {
  const unfit = allRules().flatMap(({ triggers }) => triggers).filter((trigger) =>
    trigger.length > MEMORY || /[\x80-\uffff]/.test(trigger)
  );
  assert.deepEqual(unfit, []);
});

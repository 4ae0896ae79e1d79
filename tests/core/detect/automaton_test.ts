// @ts-nocheck: tests are untyped
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { BLOCK, found, MEMORY, search, START, stateSightings, step } from "../../../core/detect/automaton.ts";
import { allRules } from "../../../core/detect/rules.ts";
import "../../../core/detect/scanner.ts";

// It comes first, so that it also meets entries that are not worked out yet.
Deno.test("the lanes find what reading one character at a time finds, wherever a block starts and ends", () => {
  const triggers = allRules().flatMap(({ triggers }) => triggers).map((trigger) => trigger.replaceAll("\b", "."));
  const piece = fc.oneof(fc.constantFrom(...triggers, "@@@@@@@@", "4155550132,"), fc.stringMatching(/^[!-~]{0,20}$/));
  const cut = fc.oneof(fc.nat(80), fc.nat(BLOCK), fc.constant(BLOCK));
  fc.assert(
    fc.property(fc.array(piece, { minLength: 20, maxLength: 60 }), cut, cut, (pieces, start, length) => {
      const bytes = new TextEncoder().encode("".padEnd(start + length + 16, `${pieces.join(",")},`));
      const actual = [...found.subarray(0, search(new DataView(bytes.buffer), start, start + length))];
      const expected = [];
      for (let i = 0, state = START; i < start + length; i++) {
        state = step(state, bytes[i]);
        if (i >= start && stateSightings[state]) expected.push(i - start << 16 | state);
      }
      assert.deepEqual(actual, expected);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("no text can lead the automaton to more states than its table holds", () => {
  const reached = new Set([START]);
  for (const state of reached) for (let code = 0; code < 128; code++) reached.add(step(state, code));
  // A full table would have thrown.
  assert.ok(reached.size > 1000, String(reached.size));
});

Deno.test("every trigger is ASCII, and short enough to be seen by a search that starts just before its end", () => {
  const unfit = allRules().flatMap(({ triggers }) => triggers).filter((trigger) =>
    trigger.length > MEMORY || /[\x80-\uffff]/.test(trigger)
  );
  assert.deepEqual(unfit, []);
});

// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readRecording } from "../../policy-file/replay/recording.ts";
import { Simulation } from "../../policy-file/replay/simulation.ts";
import { DEFAULT_LIMITS } from "../../core/value/limits.ts";
import { chunked, chunkSizes, fuzz, mutated, tryJson } from "./fuzz.ts";
import { BLOCKED_TOOL, holdsPlant, PLANT, POLICY } from "./planted.ts";

const lines = mutated([
  { tool: BLOCKED_TOOL, args: {}, agent: "a", session: "s", timestamp_ms: 5 },
  { tool: "post", args: { body: [PLANT] }, result: "sent" },
  { tool: "read", args: { path: "é" }, result: { text: PLANT } },
  { tool: "read", error: PLANT },
  { input: "Hello", session: "s" },
]);

Deno.test("each line of a recording is named as bad, or judged as the gate would", async () => {
  const recordings = fc.tuple(fc.array(lines, { minLength: 1, maxLength: 3 }), fc.constantFrom("\n", "\r\n", "\n\n"))
    .map(([lines, end]) => lines.join(end));
  const simulation = new Simulation("policy", POLICY);
  const outcomes = ["bad", "allowed", "withheld", "denied"];
  await fuzz(fc.tuple(recordings, chunkSizes), { runs: 2500, outcomes }, async ([recording, sizes]) => {
    const texts = recording.split(/\r\n?|\n/);
    const entries = [...readRecording(chunked(recording, sizes), "calls.jsonl", DEFAULT_LIMITS)].flat();
    assert.deepEqual(entries.map(({ line }) => line), texts.flatMap((text, index) => text.trim() ? index + 1 : []));
    let outcome: string | undefined;
    for (const entry of entries) {
      if ("fault" in entry) {
        assert.ok(!holdsPlant(entry.fault));
        outcome = "bad";
        continue;
      }
      const { tool, args, result, error } = tryJson(texts[entry.line - 1].replace(/^\ufeff/, ""));
      outcome = (await simulation.play(entry.event, entry.line, entry.timestamp_ms))?.outcome;
      if (tool === BLOCKED_TOOL || tool && holdsPlant(args)) assert.equal(outcome, "denied");
      else if (tool && holdsPlant([result, error])) assert.notEqual(outcome, "allowed");
    }
    return outcome ?? "turn";
  });
});

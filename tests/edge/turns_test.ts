// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { Turns } from "../../edge/turns.ts";

Deno.test("a body waits behind a large one, or one of unknown size, but not behind a few small ones", async () => {
  for (const ahead of [{ size: 2_000_000 }, { size: 70_000, reader: {} }]) {
    const turns = new Turns();
    await turns.take({ size: 100_000 });
    await turns.take(ahead);
    const next = turns.take({ size: 100_000 }).then(() => "taken");
    assert.equal(await Promise.race([next, delay(30)]), undefined);
    turns.end(ahead);
    assert.equal(await next, "taken");
  }
});

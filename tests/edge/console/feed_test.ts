// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { MemoryStore } from "../../../core/ledger/memory-store.ts";
import { Feed } from "../../../edge/console/page/feed.ts";
import { Gate } from "../../../mod.ts";

function watched(store = new MemoryStore()) {
  const gate = new Gate({ policies: [] }, { store });
  const reads: number[] = [];
  const feed = new Feed((after, limit) => (reads.push(limit), gate.audit({ after, limit })));
  let made = 0;
  return {
    gate,
    feed,
    reads,
    async call(count: number) {
      while (count-- > 0) await gate.run({ tool: String(++made) }, () => {});
      await feed.catchUp(await gate.state());
    },
    /** The feed holds exactly the newest `count` calls, newest first. */
    holds(count: number) {
      const tools = feed.decisions.map((decision) => Number(decision.tool_name));
      assert.deepEqual(tools, Array.from({ length: count }, (_, index) => made - index));
    },
  };
}

Deno.test("Feed reads one page of a long log, then only what is new, and older pages on request", async () => {
  const { feed, call, holds, reads } = watched();
  await call(1200);
  await call(0);
  await call(3);
  assert.deepEqual(reads, [1000, 6]);
  holds(503);
  while (feed.hasOlder) await feed.readOlder();
  holds(1203);
});

Deno.test("Feed leaves no hole after a burst, or when asked for older pages twice at once", async () => {
  const { feed, call, holds } = watched();
  await call(5);
  await call(1500);
  holds(500);
  await Promise.all([feed.readOlder(), feed.readOlder()]);
  holds(1000);
});

Deno.test("Feed starts afresh at a reset", async () => {
  const { gate, feed, call, holds } = watched();
  await call(5);
  await gate.reset();
  await call(2);
  holds(2);
  assert.equal(feed.hasOlder, false);
});

Deno.test("Feed stops where the store's entries do", async () => {
  const { feed, call, holds } = watched(new MemoryStore({ max_audit_entries: 100 }));
  await call(2000);
  await feed.readOlder();
  holds(50);
  assert.equal(feed.hasOlder, false);
});

Deno.test("Feed starts afresh when the log is replaced by a shorter one", async () => {
  const gates = [new Gate({ policies: [] }), new Gate({ policies: [] })];
  for (const tool of ["old", "old", "old"]) await gates[0].check({ tool });
  await gates[0].reset();
  await gates[0].check({ tool: "old" });
  await gates[1].check({ tool: "new" });
  const feed = new Feed((after, limit) => gates[0].audit({ after, limit }));
  await feed.catchUp(await gates[0].state());
  gates.shift();
  await feed.catchUp(await gates[0].state());
  assert.deepEqual(feed.decisions.map((decision) => decision.tool_name), ["new"]);
});

// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { MemoryStore } from "../../../core/ledger/memory-store.ts";

const DAY_MS = 86_400_000;

function ledger() {
  const store = new MemoryStore();
  const apply = (op, now, fields) => store.apply({ op, now, ...fields });
  apply("freeze", 0, { agent_name: "a", frozen: true });
  apply("deploy", 0, { policy: { policy_digest: "d", fingerprint: "f" }, cursors: ["hook"] });
  return { apply, cursor: (now) => apply("cursors", now, { names: ["hook"] }).cursors[0] };
}

Deno.test("cursors: a lease excludes others until it lapses, and a late sender moves nothing back", () => {
  const { apply, cursor } = ledger();
  const claim = (holder, now, seq = 1) =>
    apply("claim_cursor", now, { name: "hook", holder, seq, until_ms: now + 10 }).claimed;
  assert.deepEqual([claim("a", 0, 0), claim("a", 0), claim("b", 9), claim("b", 10)], [false, true, false, true]);
  for (const [holder, seq] of [["b", 5], ["a", 3]]) {
    apply("move_cursor", 11, { name: "hook", holder, seq, delivered: 1, rejected: 0 });
  }
  assert.equal(cursor(11).seq, 5);
});

Deno.test("cursors: one that no deployment has named for a day is dropped, and its policy must be recorded again", () => {
  const { apply, cursor } = ledger();
  const requires = { pushed: null, deployed: "f" };
  for (const [now, names] of [[0, []], [1, ["hook"]], [DAY_MS, []], [2 * DAY_MS - 1, []]]) {
    apply("keep_cursors", now, { names });
  }
  assert.equal(cursor(2 * DAY_MS).seq, 1);
  assert.equal(apply("confirm", 2 * DAY_MS, { sender: { requires } }).unmet, undefined);
  apply("keep_cursors", 2 * DAY_MS, { names: [] });
  assert.equal(cursor(2 * DAY_MS), null);
  assert.equal(apply("confirm", 2 * DAY_MS, { sender: { requires } }).unmet, "deployed");
});

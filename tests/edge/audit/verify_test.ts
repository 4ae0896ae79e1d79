// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { MemoryStore } from "../../../core/ledger/memory-store.ts";
import { AuditFault } from "../../../core/audit/fault.ts";
import { type Pins, readSavedCheckpoints, verifyExport } from "../../../core/audit/verify.ts";
import { exportLines, indexOfEntry, rehash, workspace } from "./fixtures.ts";

const long = workspace();
await long.growTo(1500);
const earlier = await exportLines(long.client);
await long.growTo(2500);
const { lines, public_key, head } = await exportLines(long.client);

const bytesOf = (lines: string[]) => [Buffer.from(lines.join("\n"))];
const verify = (lines: string[], pins: Partial<Pins> = {}) => verifyExport(bytesOf(lines), { public_key, ...pins });
const at = (seq: number) => indexOfEntry(lines, seq);
const edit = (seq: number) => lines.with(at(seq), lines[at(seq)].replace('"timestamp_ms":1', '"timestamp_ms":2'));
const swap = (a: number, b: number) => lines.with(at(a), lines[at(b)]).with(at(b), lines[at(a)]);

Deno.test("verifyExport proves a clean export, however its lines end and its bytes are split", async () => {
  assert.equal(head.seq, 2500);
  assert.deepEqual(await verify(lines), head);
  const saved = Buffer.from(`\ufeff\r\n${lines.join("\r\n\r\n")} \r\n\r\n`);
  const chunks = Array.from({ length: saved.length / 97 + 1 }, (_, at) => saved.subarray(at * 97, at * 97 + 97));
  assert.deepEqual(await verifyExport(chunks, { public_key }), head);
});

Deno.test("verifyExport proves an empty log, and logs that end around a checkpoint", async () => {
  const { client, growTo } = workspace();
  for (const seq of [0, 1, 999, 1000, 1001]) {
    await growTo(seq);
    const { lines, public_key } = await exportLines(client);
    assert.equal((await verify(lines, { public_key })).seq, seq);
    await assert.rejects(verify(lines.slice(0, -1), { public_key }), AuditFault);
  }
});

const TAMPERINGS: [title: string, lines: string[], kind: string, seq: number, message: RegExp][] = [
  ["an edited entry", edit(1234), "edited", 1234, /^Entry 1234 was edited: it does not match its hash/],
  ["an edited first entry", edit(1), "edited", 1, /^Entry 1 was edited/],
  ["an edited last entry", edit(2500), "edited", 2500, /^Entry 2500 was edited/],
  ["an edited number", lines.with(7, lines[7].replace(":7,", ":9,")), "edited", 7, /^Entry 7 was edited/],
  ["an added member", lines.with(7, lines[7].replace(/}$/, ',"note":1}')), "edited", 7, /^Entry 7 was edited/],
  ["a duplicate key", lines.with(7, lines[7].replace('"record":', '"record":{},"record":')), "edited", 7, /^Entry 7/],
  ["a reformatted entry", lines.with(7, lines[7].replace(":", ": ")), "edited", 7, /formatter/],
  ["half a last line", lines.with(-1, lines.at(-1)!.slice(0, 90)), "edited", 2500, /not a whole entry/],
  ["an edit with its own hash mended", rehash(edit(40), at(40)), "edited", 40, /^Entry 40 was edited and given a new/],
  ["the same, before a checkpoint", rehash(edit(1000), at(1000)), "rewritten", 1, /entries 1 to 1000/],
  ["a dropped entry", lines.toSpliced(at(1700), 1), "dropped", 1700, /^Entry 1700 was dropped/],
  ["a drop before a checkpoint", lines.toSpliced(at(999), 2), "dropped", 999, /^Entries 999 to 1000 were dropped/],
  ["a drop across a checkpoint", lines.toSpliced(at(999), 4), "dropped", 999, /^Entries 999 to 1001 were dropped/],
  ["a drop after a checkpoint", lines.toSpliced(at(1001), 1), "dropped", 1001, /^Entry 1001 was dropped/],
  ["neighbours swapped", swap(10, 11), "reordered", 10, /belongs on line 11 and is on line 12/],
  ["distant entries swapped", swap(10, 2400), "reordered", 10, /^Entry 10 was reordered/],
  ["a repeated entry", lines.toSpliced(at(31), 0, lines[at(30)]), "reordered", 30, /^Entry 30 is repeated/],
  ["a cut tail", lines.slice(0, -3), "cut_tail", 2498, /^Entries 2498 to 2500 were cut from the end/],
  ["a tail cut at a checkpoint", lines.slice(0, at(2001)), "cut_tail", 2001, /^Entries 2001 to 2500/],
  ["a tail cut with its checkpoint", lines.slice(0, at(1990)), "cut_tail", 1990, /^Entries 1990 to 2500/],
  ["a cut head", lines.slice(at(1001)), "cut_head", 1, /start was cut/],
  ["a cut head under the checkpoint", lines.toSpliced(1, 5), "cut_head", 1, /^Entries 1 to 5 were dropped.*--after 5/],
  ["an inner checkpoint moved to the top", [lines[at(1000) + 1], ...lines.slice(1, at(1001))], "cut_head", 1, /cut/],
  ["a rehashed edit", rehash(edit(1234)), "rewritten", 1001, /somewhere in entries 1001 to 2000/],
  ["a rehashed edit near the end", rehash(edit(2400)), "rewritten", 2001, /entries 2001 to 2500/],
  ["a dropped checkpoint", lines.toSpliced(at(1000) + 1, 1), "bad_checkpoint", 1, /after entry 1000 is missing/],
  ["a shortened promise", [lines[0].replace(":2500,", ":3,"), ...lines.slice(1, 4)], "bad_checkpoint", 1, /edited/],
  ["an added entry", rehash([...lines, lines[5]]), "added", 2501, /after entry 2500/],
  ["an empty file", [], "cut_head", 1, /empty/],
  ["another kind of file", ["tool,agent"], "bad_checkpoint", 1, /does not open with a checkpoint/],
];

for (const [title, tampered, kind, seq, message] of TAMPERINGS) {
  Deno.test(`verifyExport names ${title}`, () => assert.rejects(verify(tampered), { kind, seq, message }));
}

Deno.test("verifyExport gives the line as an editor counts it", async () => {
  await assert.rejects(verify(["", "", ...edit(5)]), { line: 8 });
  await assert.rejects(verify(["", "", ...lines.toSpliced(at(5), 1)]), { line: 8 });
});

Deno.test("verifyExport refuses a whole chain that another key signed", async () => {
  const forger = workspace();
  await forger.growTo(5);
  const forged = await exportLines(forger.client);
  await assert.rejects(verify(forged.lines), { kind: "wrong_key" });
  await assert.rejects(verify(forged.lines.map((line) => line.replace(forged.public_key, public_key))), {
    kind: "bad_checkpoint",
  });
});

Deno.test("verifyExport stops reading at a line with no end", async () => {
  function* endless() {
    yield Buffer.from(`${lines[0]}\n`);
    while (true) yield Buffer.alloc(65536, "a");
  }
  await assert.rejects(verifyExport(endless(), { public_key }), { kind: "edited", seq: 1, line: 2 });
});

Deno.test("a partial export verifies only where one is expected, and joins the export before it", async () => {
  const saved = await readSavedCheckpoints(bytesOf(earlier.lines));
  for (const after of [1, 1000, 1500]) {
    const part = (await exportLines(long.client, after)).lines;
    assert.equal((await verify(part, { after, saved })).seq, 2500);
    await assert.rejects(verify(part), { kind: "cut_head", message: new RegExp(`--after ${after},`) });
  }
  const late = (await exportLines(long.client, 2500)).lines;
  assert.equal((await verify(late, { after: 2500, saved: [head] })).seq, 2500);
  await assert.rejects(verify(late, { after: 2500, saved }), /starts too late.*--after 1500/);
});

Deno.test("a saved checkpoint catches a rollback, and a rewrite by the holder of the signing key", async () => {
  await assert.rejects(verify(earlier.lines, { saved: [head] }), { kind: "rolled_back", seq: 1501 });

  const { seed } = await long.store.apply({ op: "signing_seed", now: 0 });
  const insider = workspace(new MemoryStore());
  await insider.store.apply({ op: "secret", now: 0, name: "audit", candidate: seed });
  await insider.growTo(1600, "innocent");
  for (const after of [0, 1500]) {
    const rewritten = (await exportLines(insider.client, after)).lines;
    assert.equal((await verify(rewritten, { after })).seq, 1600);
    await assert.rejects(verify(rewritten, { after, saved: [earlier.head] }), {
      kind: "rewritten",
      message: /differs from the saved checkpoint of entry 1500/,
    });
  }
});

Deno.test("readSavedCheckpoints refuses what was edited, what another key signed, and a file with none", async () => {
  await assert.rejects(readSavedCheckpoints(bytesOf([lines[0], lines[0].replace(":2500,", ":9,")])), /line 2 is not/);
  await assert.rejects(readSavedCheckpoints(bytesOf([lines[0]]), "ab".repeat(32)), /line 1 is not/);
  await assert.rejects(readSavedCheckpoints(bytesOf([lines[1]])), /no checkpoint/);
});

Deno.test("no mutation of an export passes or crashes", async () => {
  // A short stretch that holds an inner checkpoint, and a whole short log.
  const [around, whole] = [workspace(), workspace()];
  await Promise.all([around.growTo(1005), whole.growTo(8)]);
  const samples = [
    { after: 995, ...await exportLines(around.client, 995) },
    { after: 0, ...await exportLines(whole.client) },
  ];
  const splice = <Item>(items: Item[], [from, cut, to, copied]: number[], put: Item[] = []) =>
    items.toSpliced(from % items.length, cut, ...put, ...items.slice(to % items.length).slice(0, copied));
  const place = fc.noBias(fc.nat(1e6));
  const change = fc.tuple(place, fc.nat(3), place, fc.nat(2));
  const mutation = fc.oneof(
    change.map((where) => (bytes: Buffer) => Buffer.from(splice(bytes.toString().split("\n"), where).join("\n"))),
    fc.tuple(change, fc.array(fc.nat(255), { maxLength: 1 })).map(([where, put]) => (bytes: Buffer) =>
      Buffer.from(splice([...bytes], where, put))
    ),
    place.map((end) => (bytes: Buffer) => bytes.subarray(0, end % (bytes.length + 1))),
  );
  const content = (bytes: Buffer) => bytes.toString().split("\n").map((line) => line.trim()).filter(Boolean).join("\n");
  const property = fc.asyncProperty(
    fc.constantFrom(...samples),
    fc.array(mutation, { minLength: 1, maxLength: 2 }),
    async ({ lines, after, public_key }, mutations) => {
      const bytes = mutations.reduce((bytes, mutate) => mutate(bytes), bytesOf(lines)[0] as Buffer);
      const verdict = verifyExport([bytes], { public_key, after });
      if (content(bytes) === lines.join("\n")) await verdict;
      else await assert.rejects(verdict, AuditFault);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 3000 });
});

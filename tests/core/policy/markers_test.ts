// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Gate } from "../../../mod.ts";

async function afterRedaction(entry = {}) {
  const gate = new Gate({ policies: [{ type: "output_scan", ...entry }] });
  const text = await gate.run({ tool: "read_file", session: "a" }, () => "name: Ana\nssn: 123-45-6789");
  return { text, check: (args, more) => gate.check({ tool: "write_file", session: "a", args, ...more }) };
}

Deno.test("a marker is denied in a session that has had a redaction, with advice, and in no other", async () => {
  const { text, check } = await afterRedaction();
  const denied = await check({ edits: [{ content: text }] });
  assert.deepEqual([denied.reason_codes, denied.findings[0].path], [["REDACTED_VALUE"], "edits[0].content"]);
  assert.match(denied.message, /Edit around it/);
  for (const args of [encodeURIComponent(text), { command: "sed 's/a/\\[REDACTED:ssn\\]/'" }, { [text]: 1 }]) {
    assert.equal((await check(args)).allowed, false);
  }
  for (const lead of ["", "a", "ab"]) assert.equal((await check({ content: btoa(lead + text) })).allowed, false);
  assert.equal((await check({ content: text }, { session: "b" })).allowed, true);
  assert.equal((await check({ content: "name: Bo [REDACTED] REDACTED:soon" })).allowed, true);
});

Deno.test("a waiver lets a marker by, for its tool, fields and categories", async () => {
  const rows = [
    [{ tool: "write_*" }, true],
    [{ tool: "write_file", fields: ["content"], categories: ["redacted_value"] }, true],
    [{ tool: "write_file", categories: ["ssn"] }, true],
    [{ tool: "write_file", categories: ["email"] }, false],
    [{ tool: "write_file", fields: ["title"] }, false],
    [{ tool: "send_email" }, false],
  ];
  for (const [waiver, allowed] of rows) {
    const { text, check } = await afterRedaction({ except: [waiver] });
    assert.equal((await check({ content: text })).allowed, allowed, JSON.stringify(waiver));
  }
});

Deno.test("a marker in base64 is not recorded, or waived, as a kind that it may not be", async () => {
  const write = async (category) => {
    const { text, check } = await afterRedaction({ except: [{ tool: "write_file", categories: [category] }] });
    return await check({ content: btoa(text) });
  };
  const { allowed, findings } = await write("secret");
  assert.deepEqual([allowed, findings.map(({ kind }) => kind)], [false, ["redacted_value"]]);
  assert.equal((await write("redacted_value")).allowed, true);
});

Deno.test("a marker is denied wherever it is written, whichever calls the entry scans", async () => {
  for (const scope of [{ when: 'tool == "read_file"' }, { agents: ["unknown"] }]) {
    const { text, check } = await afterRedaction(scope);
    assert.deepEqual((await check({ content: text }, { agent: "writer" })).reason_codes, ["REDACTED_VALUE"]);
  }
});

Deno.test("an entry that scans only some results guards every tool against its markers", async () => {
  const { text, check } = await afterRedaction({ when: 'tool == "read_file"' });
  assert.equal((await check({ content: text })).allowed, false);
});

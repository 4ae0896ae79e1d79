// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { CODES } from "../../policy-file/check.ts";
import { open, service, YAML } from "./fixtures.ts";

const manual = await Deno.readTextFile(new URL("../../docs/diagnostics.md", import.meta.url));
const sections = manual.split(/^### /m).slice(1).map((text) => [text.match(/^\S+/)[0], text]);

Deno.test("docs/diagnostics.md has one section for each code", () => {
  assert.deepEqual(sections.map(([code]) => code).sort(), CODES.toSorted());
});

for (const [code, text] of sections.filter(([, text]) => text.includes("```diff"))) {
  Deno.test(`docs/diagnostics.md: the example of ${code} gets it, and is mended`, async () => {
    const lines = text.match(/```diff\n([^`]*)```/)[1].split("\n");
    const codesWithout = async (sign) => {
      const policy = lines.filter((line) => line[0] !== sign).map((line) => line.slice(1)).join("\n");
      return (await service.diagnostics(open(YAML, policy))).map((diagnostic) => diagnostic.code);
    };
    assert.deepEqual(await codesWithout("+"), [code]);
    assert.deepEqual(await codesWithout("-"), []);
  });
}

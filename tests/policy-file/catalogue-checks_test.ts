// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Catalogue } from "../../policy-file/catalogue-checks.ts";
import { DOCUMENT_SCHEMA } from "../../core/policy/document.ts";
import { namesIn } from "../../policy-file/names.ts";

const TEXT = { type: "string" };
const object = (properties, more?) => ({ type: "object", properties, ...more });
const TREE = object({ node: { $ref: "#/$defs/node" } }, {
  $defs: { node: object({ name: TEXT, next: { $ref: "#/$defs/node" } }) },
});

const CASES = [
  ["a listed argument", object({ a: TEXT }), "a", "str"],
  ["an unlisted one", object({ a: TEXT }), "b", "str", "unknown-argument"],
  ["any of a tool with none", object({}), "a", "str", "unknown-argument"],
  ["one below a string", object({ a: TEXT }), "a.b", "str", "unknown-argument"],
  ["any of a tool with no schema", undefined, "a", "str"],
  ["any of a tool with no properties", { type: "object" }, "a", "str"],
  ["any of a tool that takes more", object({ a: TEXT }, { additionalProperties: TEXT }), "b", "str"],
  ["one below a free-form object", object({ a: { type: "object" } }), "a.b.c", "str"],
  ["one in a list, with or without []", object({ a: { type: "array", items: object({ b: TEXT }) } }), "a.b", "str"],
  [
    "one of another type there",
    object({ a: { type: "array", items: object({ b: TEXT }) } }),
    "a.b",
    "int",
    "type-mismatch",
  ],
  ["every key of an object", object({ a: object({ b: TEXT }) }), "a.*", "str"],
  ["a list itself", object({ a: { type: "array", items: TEXT } }), "a", "str", "type-mismatch"],
  ["a list's items", object({ a: { type: "array", items: TEXT } }), "a[]", "int", "type-mismatch"],
  ["one through a reference", TREE, "node.name", "bool", "type-mismatch"],
  ["an unlisted one through a reference", TREE, "node.nme", "str", "unknown-argument"],
  ["one deep in a recursive schema", TREE, "node.next.next.name", "str"],
  ["one behind a reference that leads nowhere", object({ a: { $ref: "https://example.com/a" } }), "a.b", "str"],
  ["one in either alternative", { anyOf: [object({ a: TEXT }), object({ b: TEXT })] }, "b", "str"],
  ["an optional string", object({ a: { anyOf: [TEXT, { type: "null" }] } }), "a", "list", "type-mismatch"],
  ["one of several types", object({ a: { type: ["string", "integer"] } }), "a", "float"],
  ["a number held to whole values", object({ a: { type: "number" } }), "a", "int"],
  ["one with no type", object({ a: { enum: [1] } }), "a", "str"],
];

for (const [title, inputSchema, path, type, code] of CASES) {
  Deno.test(`Catalogue.check: ${title}`, () => {
    const document = { policies: [{ type: "arg_validation", tool: "t", constraints: { [path]: { type } } }] };
    const diagnostics = new Catalogue([{ name: "t", inputSchema }]).check(namesIn(DOCUMENT_SCHEMA, document));
    assert.deepEqual(diagnostics.map((each) => each.code), code ? [code] : []);
  });
}

Deno.test("Catalogue.fields: references that multiply are cut short", () => {
  const level = (n) => object(Object.fromEntries([..."abcdefgh"].map((key) => [key, { $ref: `#/$defs/${n + 1}` }])));
  const inputSchema = { ...level(0), $defs: Array.from({ length: 30 }, (_, n) => level(n)) };
  assert.ok(new Catalogue([{ name: "t", inputSchema }]).fields({ role: "argument-path" }).length < 3000);
});

Deno.test("Catalogue.check: a waiver's path starts at the result, and a trusted field's anywhere", () => {
  const catalogue = new Catalogue([{ name: "t", outputSchema: object({ owner: object({ mail: TEXT }) }) }]);
  const offered = (policy) =>
    catalogue.check(namesIn(DOCUMENT_SCHEMA, { policies: [policy] })).map(({ suggestion }) => suggestion);
  const waived = (...fields) => offered({ type: "output_scan", except: [{ tool: "t", fields }] });
  assert.deepEqual(waived("owner.mail", "structuredContent.owner.mail", "structuredContent", "content[].text"), []);
  assert.deepEqual(waived("mail", "structuredContent.owner.mial"), ["owner.mail", "structuredContent.owner.mail"]);
  const trusted = (...fields) => offered({ type: "data_flow", trusted: { t: fields } });
  assert.deepEqual(trusted("mail", "owner.mail", "structuredContent.owner.mail"), []);
  assert.deepEqual(trusted("mial"), ["owner.mail"]);
});

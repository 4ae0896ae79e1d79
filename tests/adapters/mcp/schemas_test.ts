// @ts-nocheck: tests are untyped
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import assert from "node:assert/strict";
import { Gate } from "../../../core/gate.ts";
import { admitMarkers } from "../../../adapters/mcp/schemas.ts";
import { SSN } from "../../support/mcp/fixtures.ts";

const MAIL = "ana@example.com";
const email = { type: "string", format: "email" };

const CASES: [schema: object, value: unknown, wrong: unknown][] = [
  [email, MAIL, "no address"],
  [{ type: "string", pattern: "^[0-9-]+$", maxLength: 11 }, SSN, "abc"],
  [{ type: ["integer", "null"], minimum: 1 }, 4155550132, 0],
  [{ enum: [MAIL] }, MAIL, "other"],
  [{ type: "array", items: email, uniqueItems: true }, [MAIL, "bo@example.com"], [1]],
  [{ oneOf: [email, { type: "integer" }] }, MAIL, true],
  [{ anyOf: [{ type: "string" }], format: "email" }, MAIL, 1],
  [{ type: "object", propertyNames: email }, { [MAIL]: 1 }, { a: 1 }],
  [{ patternProperties: { "@": { type: "boolean" } }, additionalProperties: false }, { [MAIL]: true }, { a: true }],
  [{ $ref: "#/$defs/owner/properties/format" }, MAIL, "no address"],
  [{ type: "string", if: { pattern: "@" }, then: {}, else: { maxLength: 2 } }, MAIL, 1],
];

Deno.test("a widened schema accepts the redacted value, and still refuses a wrong one", async () => {
  const gate = new Gate({ policies: [{ type: "output_scan" }] });
  for (const [phone, value, wrong] of CASES) {
    const schema = { type: "object", properties: { phone }, $defs: { owner: { properties: { format: email } } } };
    const accepts = (schema: unknown, value: unknown) =>
      new AjvJsonSchemaValidator().getValidator(schema as never)(value).valid;
    const redacted = await gate.run({ tool: "a" }, () => ({ phone: value }));
    const widened = admitMarkers(schema);
    assert.deepEqual(
      [accepts(schema, { phone: value }), accepts(schema, redacted)],
      [true, false],
      `before: ${JSON.stringify(phone)}`,
    );
    assert.deepEqual(
      [accepts(widened, { phone: value }), accepts(widened, redacted), accepts(widened, { phone: wrong })],
      [true, true, false],
      `after: ${JSON.stringify(phone)}`,
    );
  }
});

Deno.test("a schema that redaction cannot break stays as it is", () => {
  const schema = {
    type: "object",
    properties: { not: { type: "string" }, ok: { type: "boolean" } },
    required: ["not"],
  };
  assert.deepEqual(admitMarkers(schema), schema);
});

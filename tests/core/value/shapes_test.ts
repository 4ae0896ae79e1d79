// @ts-nocheck: tests are untyped
// The same data gives the same result as objects and as the text of their JSON. Model-labelled.
import assert from "node:assert/strict";
import { scan } from "../../../core/detect/scanner.ts";
import { assertClean, assertFinds, found } from "../detect/support.ts";
import { build } from "../detect/token-shapes.ts";
import { redact } from "./fixtures.ts";

/** What stands in «» must go and all else stay, in the value and in its JSON, compact and indented. */
function assertRedacts(kind, values) {
  for (const value of values) {
    const marked = build(JSON.stringify(value));
    const [plain, expected] = [marked.replace(/[«»]/g, ""), marked.replace(/«.*?»/g, `[REDACTED:${kind}]`)];
    assert.deepEqual(redact(JSON.parse(plain)).value, JSON.parse(expected));
    for (const indent of [0, 2]) {
      const text = JSON.stringify(JSON.parse(plain), null, indent);
      assert.deepEqual(JSON.parse(redact(text).value), JSON.parse(expected), text);
    }
  }
}

const PASSWORD = "«Lantern2019»";

Deno.test("a field's name counts in every spelling that it does in a text", () =>
  assertRedacts("secret", [
    ..."db_pw bind_pw contraseña пароль 密码 password_confirmation storePass".split(" ").map((name) => ({
      [name]: PASSWORD,
    })),
    ..."githubPat streamKey ATLASSIAN_TOKEN".split(" ").map((name) => ({ [name]: "«{h32}»" })),
    { mnemonic: "«oyster velvet walnut pepper saddle canyon jungle marble island tunnel timber pigeon»" },
    { password: "varchar(255)", concurrencyToken: "{h32}" },
  ]));

Deno.test("a record or a pair gives its label to its value", () => {
  assertRedacts("secret", [
    [{ OutputKey: "DbPassword", OutputValue: PASSWORD }],
    [{ option_name: "smtp_password", option_value: PASSWORD }],
    [{ Variable_name: "password", Value: PASSWORD }, { name: "password", setting: PASSWORD }],
    [{ key: "password", value: { stringValue: PASSWORD } }],
    { password: { raw: PASSWORD, computed: PASSWORD } },
    [["region", "eu-west-1"], ["password", PASSWORD]],
    { columns: ["id", "name", "value"], rows: [[1, "region", "eu-west-1"], [2, "password", PASSWORD]] },
    [{ name: "password_policy", value: "min-12-chars" }],
    [{ secretName: "db", secretValue: "«{a29}7xQ»" }, { ParameterKey: "DBPassword", Value: PASSWORD }],
    { columns: ["user", "password"], rows: [["root_token", "«hunter22»"]] },
    [["pass", "TC-10234"], ["fail", "TC-10235"]],
    { 密码过期时间: "20240115", SLACK_TOKEN_USER: "«{a29}7xQ»" },
    { required: ["password", "address1"] },
  ]);
  assertRedacts("ssn", [{ name: "ssn", type: "text", value: "«639807166»" }, { "Social Security No": "«639807166»" }]);
  assertRedacts("phone", [
    { phone: { label: "Nashville office", value: "«4155550132»" } },
    { phone: "«+6281-2345-6789»" },
    [{ label: "Desktop", value: 5368709120 }, { label: "Mobile", value: 2147483648 }],
  ]);
  assert.deepEqual(redact({ phone: { label: "mobile", value: 4155550132 } }).value.phone.value, "[REDACTED:phone]");
  assertFinds("assignment", ["secret: «maple-admin-river-castle»"]);
  assertRedacts("credit_card", [{ name: "barcode", value: "4312335981838563" }, { "Order #": "4312335981838563" }]);
});

Deno.test("a header or a cookie is found in every list that clients keep them in", () =>
  assertRedacts("secret", [
    { headers: [{ name: "Authorization", value: "Basic «YW5hOld1OUtpcUhiRUI3Qm5h»" }] },
    { rawHeaders: ["Host", "example.com", "Authorization", "Basic «YW5hOld1OUtpcUhiRUI3Qm5h»"] },
    { headers: { Authorization: ["Token «{h32}»"] } },
    { headers: [["Cookie", "PHPSESSID=«{h32}»"]] },
    { cookies: [{ name: "sessionid", value: "«{h32}»" }, { name: "theme", value: "{h32}" }] },
    { hidden: ["authorization", "x-api-key", "x-amz-security-token", "cookie"] },
  ]));

Deno.test("a result set's columns may be records, and pandas may write it", () =>
  assertRedacts("secret", [
    { fields: [{ name: "app", type: "text" }, { name: "password", type: "text" }], rows: [["billing", PASSWORD]] },
    { columns: ["app", "password"], index: [0], data: [["billing", PASSWORD]] },
    { app: { 0: "billing", 1: "shop" }, password: { 0: PASSWORD, 1: PASSWORD } },
  ]));

Deno.test("a table keeps its headings when it is aligned, padded or added in a diff", () => {
  const tables = [
    `app       password      region\nbilling   ${PASSWORD}   eu`,
    `       app     password\n0  billing  ${PASSWORD}`,
    `"app","password"\n"billing","${PASSWORD}"`,
    `INSERT INTO apps (app, password) VALUES\n('billing', '${PASSWORD}');`,
  ];
  assertFinds("assignment", [...tables, ...tables.map((table) => table.replace(/^/gm, "+"))]);
  assertFinds("ssn", ["app       ssn         region   \nbilling   «639807166»   eu-west-1", "@@\n+«489-84-5171»,Ana"]);
  assertFinds("credit_card", ["@@\n+«4111 1111 1111 1111»\n+«4111 1111 1111 1111»"]);
  assertClean(["app       order_id           region   \nbilling   4312335981838563   eu-west-1"]);
});

Deno.test("a national id takes its column's name in every row", () => {
  const rows = Array(20).fill("83575774315");
  for (
    const table of [
      `app,cpf\n${rows.map((id) => `billing,${id}`).join("\n")}`,
      `<table><tr><th>cpf</th></tr>${rows.map((id) => `<tr><td>${id}</td></tr>`).join("")}</table>`,
      `@@\n${rows.map(() => "+835.757.743-15").join("\n")}`,
    ]
  ) assert.equal(found(table, scan(table, { categories: ["br_cpf"] })).length, 20, table);
});

Deno.test("YAML holds keys, cookies and commands as JSON does", () => {
  assertFinds("private_key", [build("kty: EC\ncrv: P-256\nx: {a43}\nd: «{a43}»\n")]);
  assertFinds("assignment", [
    "passphrase: «marble wagon jungle ladder»\n",
    build("cookies:\n  - name: connect.sid\n    value: «{h32}»\n"),
    build("     1\tJwt:\n     2\t  Issuer: billing\n     3\t  Key: «{a29}7xQ»"),
  ]);
  assertFinds("authorization", [`     1\tcommand: curl\n     2\targs:\n     3\t  - -u\n     4\t  - ana:${PASSWORD}`]);
});

Deno.test("a coloured diff of a key's start, newest line first, is withheld", () => {
  const lines = [build("{b64}"), build("{b64}"), build("MIIEvQIBADAN{b52}"), "-----BEGIN PRIVATE KEY-----"];
  assert.ok(scan(lines.map((line) => `\x1b[32m+${line}\x1b[m`).join("\n")).some(({ isUnbounded }) => isUnbounded));
});

Deno.test("numbered blank lines in a table are read in one way, and code that makes a key or a cookie stays", () => {
  assertFinds("assignment", [`[["password"],["«a1b2c3d4x»"]${"\n10 | ".repeat(60)}]`]);
  assertClean([
    'res.cookies.set({ name: "session", value: session.accessToken, httpOnly: true })',
    '{ kty: "oct", k: base64UrlEncodeSecretKey(key) }',
  ]);
});

Deno.test("a stray quote in a table leaves the numbers after it to be judged alone", () =>
  assertFinds("phone", [',mobile,\n,«5550123»,"\n5550123,3055550']));

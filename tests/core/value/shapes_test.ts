// @ts-nocheck: tests are untyped
// The same data gives the same result as objects and as the text of their JSON or YAML. Model-labelled.
import assert from "node:assert/strict";
import { stringify } from "yaml";
import { scan } from "../../../core/detect/scanner.ts";
import { DEFAULT_LIMITS } from "../../../core/value/limits.ts";
import { maskSecrets } from "../../../core/value/redact.ts";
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

const SHAPES = {
  "a label after its value": (name, value) => [{ value: "eu-west-1", name: "region" }, { value, name }],
  "a setting": (name, value) => [{ name: "region", setting: "eu-west-1" }, { name, setting: value }],
  "a typed attribute": (name, value) => ({ attributes: [{ key: name, value: { stringValue: value } }] }),
  "a described value": (name, value) => ({ [name]: { sensitive: true, type: "string", value } }),
  "a computed value": (name, value) => ({ [name]: { raw: value, computed: value } }),
  "a list of one": (name, value) => ({ [name]: [value] }),
  "pairs": (name, value) => [["region", "eu-west-1"], [name, value], ["app", "shop"]],
  "named rows": (name, value) => ({ columns: ["id", "name", "value"], rows: [[1, "region", "eu"], [2, name, value]] }),
  "a sheet": (name, value) => ({ values: [["app", name, "region"], ["billing", value, "eu"], ["shop", value, "us"]] }),
  "columns and rows": (name, value) => ({ columns: ["app", name, "region"], rows: [["billing", value, "eu"]] }),
  "rows and columns": (name, value) => ({ rows: [["billing", value, "eu"]], columns: ["app", name, "region"] }),
  "rows and fields": (name, value) => ({
    rows: [["billing", value, "eu"]],
    fields: ["app", name, "region"].map((name) => ({ name, type: "text" })),
  }),
  "numbered rows": (name, value) => ({ app: { 0: "billing", 1: "shop" }, [name]: { 0: value, 1: value } }),
};

Deno.test("every shape of data gives the same findings as an object, as JSON and as YAML, also in a listing", () => {
  const numbered = (text) =>
    text.split("\n").map((line, index) => `${String(index + 1).padStart(6)}\t${line}`).join("\n");
  const wrong = [];
  for (const [shape, make] of Object.entries(SHAPES)) {
    for (
      const [name, value, marker] of [
        ["password", "Lantern2019", "[REDACTED:secret]"],
        ["ssn", "639807166", "[REDACTED:ssn]"],
        ["barcode", "4312335981838563", "4312335981838563"],
      ]
    ) {
      const data = make(name, value), yaml = stringify(data);
      const forms = [data, JSON.stringify(data), JSON.stringify(data, null, 2), yaml, yaml.replaceAll("\n", "\r\n")];
      for (
        const form of [
          ...forms,
          stringify(data, { indentSeq: false }),
          numbered(yaml),
          numbered(forms[2]),
          JSON.stringify({ stdout: yaml }),
        ]
      ) {
        const redacted = JSON.stringify(redact(form).value);
        if (redacted !== JSON.stringify(form).replaceAll(value, marker)) wrong.push(`${shape}: ${redacted}`);
      }
    }
  }
  assert.deepEqual(wrong, []);
});

Deno.test("a table that comes as a list of its lines keeps its headings", () => {
  const card = "4312335981838563";
  for (const joint of [",", "\t", " | ", "   "]) {
    const lines = [["app", "order_id", "ssn", "note"], ["shop", card, "639807166", card]].map((row) => row.join(joint));
    assert.deepEqual(redact({ lines }).value.lines, [
      lines[0],
      ["shop", card, "[REDACTED:ssn]", "[REDACTED:credit_card]"].join(joint),
    ]);
  }
});

Deno.test("a text gives the same numbers as the list of its lines", () => {
  const card = "4312335981838563";
  const cells = (tag, ...row) => row.map((cell) => `<${tag}>${cell}</${tag}>`);
  const [headings, row] = [cells("th", "order_id", "ssn", "note"), cells("td", card, "«639807166»", `«${card}»`)];
  for (
    const marked of [
      ["<table>", `<tr>${headings.join("")}</tr>`, `<tr>${row.join("")}</tr>`, "</table>"],
      ["<table>", "<tr>", ...headings, "</tr>", "<tr>", ...row, "</tr>", "</table>"],
      ["INSERT INTO people (order_id, ssn, note) VALUES", `(${card}, '«639807166»', '«${card}»');`],
      ["# Exported on Monday", "", "order_id,ssn,note", `${card},«639807166»,«${card}»`],
      ["ssn:", "  - «639807166»", "order_ids:", `  - ${card}`, "notes:", `  - «${card}»`],
    ]
  ) {
    const lines = marked.map((line) => line.replace(/[«»]/g, ""));
    const expected = marked.join("\n").replace(/«\d{9}»/, "[REDACTED:ssn]").replace(/«\d+»/, "[REDACTED:credit_card]");
    assert.equal(redact(lines.join("\n")).value, expected);
    assert.deepEqual(redact({ lines }).value.lines, expected.split("\n"));
  }
  assert.deepEqual(redact({ cards: ["id,brand", `${card},visa`] }).value.cards[1], "[REDACTED:credit_card],visa");
  assert.deepEqual(redact({ orders: ["name,ssn", "Al,639807166"] }).value.orders[1], "Al,[REDACTED:ssn]");
});

Deno.test("a key that is a list of bytes or of words goes item by item", () => {
  const bytes = [243, 179, 116, 156, 139, 125, 211, 197, 188, 148, 138, 184, 211, 238, 132, 108];
  const words = "oyster velvet walnut pepper saddle canyon jungle marble island tunnel timber pigeon".split(" ");
  for (const [name, items] of [["secretKey", bytes], ["mnemonic", words]]) {
    const expected = { [name]: items.map(() => "[REDACTED:secret]") };
    assert.deepEqual(redact({ [name]: items }).value, expected);
    assert.deepEqual(JSON.parse(redact(JSON.stringify({ [name]: items }, null, 2)).value), expected);
    assert.equal(scan(stringify({ [name]: items })).length, items.length);
  }
  for (const honest of [{ pixels: bytes }, { tokens: bytes }, { secretKey: bytes.map((_, index) => 120 + index) }]) {
    assert.deepEqual(redact(honest).value, honest);
    assertClean([JSON.stringify(honest)]);
  }
  assertFinds("assignment", [`mnemonic: «${words.join(" ")}»\n`, `Your recovery phrase: «${words.join(" ")}»`]);
});

Deno.test("a password goes wherever else it stands in the same result, but not inside a longer name", () => {
  const trace = "+ DB_PASSWORD=«Lantern2019»\n+ ./restore db.internal «Lantern2019» Lantern2019_backup\n";
  for (const marked of [trace, { env: { password: "«Lantern2019»" }, stderr: "no entry for «Lantern2019»." }]) {
    const text = JSON.stringify(marked);
    const expected = JSON.parse(text.replace(/«.*?»/g, "[REDACTED:secret]"));
    assert.deepEqual(redact(JSON.parse(text.replace(/[«»]/g, ""))).value, expected);
  }
});

Deno.test("a password's copy is left in sight for an approver, since a shell may run it", () => {
  const masked = maskSecrets({ password: "Lantern2019", command: "Lantern2019 --all" }, DEFAULT_LIMITS);
  assert.deepEqual(masked, { password: "[REDACTED:secret]", command: "Lantern2019 --all" });
});

Deno.test("rows take their own table's headings, however those are spelt and however far above they stand", () => {
  const index = Array.from({ length: 2000 }, (_, row) => row);
  assertRedacts("secret", [
    ...["", "#", "名前", "Name (last, first)"].map((name) => ({ columns: [name, "password"], rows: [[1, PASSWORD]] })),
    { columns: ["id", "password"], index, data: [[0, PASSWORD]] },
    [{ rows: [[1, PASSWORD]], columns: ["id", "password"] }, { rows: [[1, "sku123456"]], columns: ["id", "sku"] }],
    [{ rows: [[1, "sku123456"]], columns: ["id", "sku"] }, { rows: [[1, PASSWORD]], columns: ["id", "password"] }],
    [{ columns: ["id", "password"], rows: [] }, { versions: [["vue", "beta3build7"], ["react", "beta4build8"]] }],
    { sort: [["id", "asc"]], columns: ["id", "password"], rows: [[[1], PASSWORD]] },
    { kty: "oct", k: 256 },
    { shape: [[1], 2], columns: ["id", "password"], rows: [[1, PASSWORD]] },
    [["type", "order"], ["password", PASSWORD]],
    [["sms", 12500000], ["phone", 48000000]],
  ]);
  assertFinds("assignment", [`{"columns":["id","password"],"rows":[\n[1,"${PASSWORD}"]]}`]);
});

Deno.test("a value takes the label of its own record, in a flat listing and in a program's object", () => {
  assertFinds("ssn", [
    "Key: Owner\nValue: ann\nKey: SSN\nValue: «639807166»\n",
    '{ name: "ssn",\n  value: "«639807166»" }',
    "\tname: ssn\n\tvalue: «639807166»",
    "- system: crm\n  name: ssn\n  value: «639807166»\n",
  ]);
  assertFinds("phone", [
    "Name: phone\nValue: «4155550132»\n\nName: created\nValue: 1700000000\n",
    "{\n  phones: [\n    {\n      number: '«4155550132»'\n    }\n  ]\n}",
    'const phone = {\n  number: "«4155550132»"\n}',
  ]);
  assertFinds("credit_card", ['{"role":"tool","name":"get_order_id","content":"«4111111111111111»"}']);
  assertFinds("assignment", [
    `- value: ${PASSWORD}\n  name: DB_PASSWORD # prod\n`,
    `id: 1\nvalue: eu-west-1a\nname: REGION\nid: 2\nvalue: ${PASSWORD}\nname: DB_PASSWORD\n`,
  ]);
  assertClean(['name: region\nvalue: eu-west-1a\nname: password\nvalue: ""\n', '{"mobil":1234567,"desktop":7654321}']);
});

Deno.test("a password that is a plain word has no copies", () => {
  const { value } = redact({ url: "postgres://app:postgres@db.prod.io/app", log: "postgres started" });
  assert.deepEqual(value, { url: "postgres://app:[REDACTED:secret]@db.prod.io/app", log: "postgres started" });
});

Deno.test("a list of bytes stays JSON inside a string of JSON", () => {
  const secretKey = [243, 179, 116, 156, 139, 125, 211, 197, 188, 148, 138, 184, 211, 238, 132, 108];
  for (const indent of [0, 2, "\t"]) {
    const { value } = redact(JSON.stringify({ body: JSON.stringify({ secretKey }, null, indent) }));
    assert.deepEqual(JSON.parse(JSON.parse(value).body), { secretKey: secretKey.map(() => "[REDACTED:secret]") });
  }
});

Deno.test("neither a marker, nor the next record, nor a list beside it names a value", () => {
  assertClean([
    "[REDACTED:secret]:db01.prod.internal:5432",
    "Name: Region\nType: String\nValue: eu-central-1\n\nName: DbPassword\nType: SecureString\n",
    "headers:\n- name\n- password\nmatrix:\n- - linux\n  - ubuntu-22.04\n",
    '{"series":[[1,2125550132]],"fields":["name","phone"]}',
  ]);
  assertFinds("ssn", ['{\n\n  "name": "ssn",\n\n  "value": "«536221847»"\n\n}']);
});

Deno.test("a number in a row of JSON stays JSON after prose, and inside a string of JSON", () => {
  for (const first of [1, -1.5, null, true, "", "ann", "José", "Ann B.", {}]) {
    for (const indent of [0, 2]) {
      const table = (card) => ({ columns: ["a", "card", "b"], rows: Array(200).fill([first, card, first]) });
      const text = JSON.stringify(table(4111111111111111), null, indent), expected = table("[REDACTED:credit_card]");
      assert.deepEqual(JSON.parse(redact(`R: ${text}`).value.slice(3)), expected);
      assert.deepEqual(JSON.parse(JSON.parse(redact(JSON.stringify({ text })).value).text), expected);
    }
  }
  for (const text of ['{"m":"say \\"hi\\", «», ok","l":[1]}', 'name,card,b\n"Ann",«»,"x"\n', '{"a":":«»,"}']) {
    assert.equal(redact(text.replace("«»", "4111111111111111")).value, text.replace("«»", "[REDACTED:credit_card]"));
  }
});

Deno.test("`columns` names the rows under any key, and a record's value may come first", () => {
  assertFinds("assignment", [
    '{"users":[["ann","«Lantern2019»"]],"columns":["name","password"]}',
    "columns:\n- name\n- password\nusers:\n- - ann\n  - «Lantern2019»\n",
    "- value: «Lantern2019»\n\n  name: DB_PASSWORD\n",
    "All:\n  Value: eu-central-1\n  Name: Region\n  Type: String\n  Value: «Lantern2019»\n  Name: DbPassword\n",
    "Value: eu-central-1\nName: Region\nType: String\nValue: «Lantern2019»\nName: DbPassword\nType: SecureString\n",
  ]);
  assertClean([
    '{"merges":[["A1","Sheet2019"]],"columns":["name","password"],"rows":[]}',
    '{"orders":[["x","4312335981838563"]],"columns":["n","order_id"]}',
    "  Name: Region\n  Type: String\n  Value: eu-central-1\n\n  Name: DbPassword\n  Type: SecureString\n",
    "Name: Region\nLast Modified: today\nValue: eu-central-1\nName: DbPassword\nType: SecureString\n",
  ]);
});

Deno.test("a password's copy goes too if it is letters alone, coloured or escaped", () => {
  for (
    const marked of [
      "DB_PASSWORD=«xkqjzmvbtrwplfhd»\n+ tool «xkqjzmvbtrwplfhd»",
      "DB_PASSWORD=«pickle-monkey-silver»\n+ tool «pickle-monkey-silver»",
      "DB_PASSWORD=«Lantern2019»\nsent \x1b[01;31m\x1b[K«Lantern2019»\x1b[m\x1b[K",
      "DB_PASSWORD=«Lantern2019!»\nGET /?p=«Lantern2019%21»",
      '{"password":"«Lan\\u0026tern2019»"}\n+ tool «Lan&tern2019»',
    ]
  ) assert.equal(redact(marked.replace(/[«»]/g, "")).value, marked.replace(/«.*?»/g, "[REDACTED:secret]"));
});

Deno.test("a key's header is no key in a field that holds a pattern", () => {
  const header = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");
  assert.deepEqual(redact({ pattern: header, file: header }).value, { pattern: header, file: "[REDACTED:secret]" });
});

Deno.test("the cells of a row and the items of a plain list are no lines of a table", () => {
  const [card, marker] = ["4312335981838563", "[REDACTED:credit_card]"];
  const row = (column, cell) => ({ columns: ["item", "type", column], rows: [["Phone case, black", "invoice", cell]] });
  assert.deepEqual(redact(row("card", card)).value, row("card", marker));
  assert.deepEqual(redact(row("order_id", card)).value, row("order_id", card));
  for (const list of [["Phone, or mail", "Payment: invoice", "«»"], ["order_id,name\n1,Al", "payment,name\n«»,Bo"]]) {
    const filled = (cell) => list.map((item) => item.replace("«»", cell));
    assert.deepEqual(redact(filled(card)).value, filled(marker));
  }
});

Deno.test("a column keeps its heading past a blank's words, a cell's markup and a mark for inches", () => {
  assertFinds("ssn", [
    "name,ssn\nSmith, Al,none\nBo,none\nCy,«639807167»",
    'name,address,ssn\nAl,"1 Main St\nApt 4",«639807166»\n',
    "name,ssn\nBo,«639807167»\nAl,On Order\nCy,«639807166»*",
    "name,ssn\nAl,no id\nBo,«639807167»",
    "name,height,ssn\nAl,5'11\",«639807166»",
    ...["`«639807166»`", "**«639807166»**", "#«639807166»"].map((cell) =>
      `| name | ssn |\n|---|---|\n| Al | ${cell} |`
    ),
  ]);
  assertFinds("credit_card", [
    "payment,id\n«4312335981838563»,7",
    "name,payment\nAl,invoice\nBo,«4312335981838563»\nCy,invoice\nDi,«4312335981838563»",
  ]);
  assertFinds("phone", ["nama,no telp\nAl,«081234567890»", "name,phone\nAl,«4155550132» / «4155550133»"]);
  assertClean(["Orders, by customer\nname,order_id\nCy,4312335981838563", "Your tracking number is\n4312335981838563"]);
  assertClean([
    "Order number\n4312335981838563",
    "name,order_id\nAl,#4312335981838563",
    'item,order_id\nMonitor 27",4312335981838563',
  ]);
});

// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { PII_CATEGORIES } from "../../../core/detect/catalogue.ts";
import { createScanner, scan } from "../../../core/detect/scanner.ts";
import { assertClean, assertFinds, DIGITS, found, random } from "./support.ts";

Deno.test("scan() finds any 3-2-4 SSN, and nine digits that are called one", () =>
  assertFinds("ssn", [
    "«123-45-6789»",
    "«000-00-0000», «999-99-9999» «987-65-4321».",
    "SSN:«123-45-6789»",
    "SSN-«123-45-6789»",
    "ssn_«123-45-6789».pdf",
    "on file\n«123 45 6789»",
    "my social security number is «123456789»",
    '{"ssn": «123456789»}',
    '{"employeeSSN":"«123456789»"}',
    "2024-05-18 «123-45-6789»",
  ]));

Deno.test("scan() finds cards of every network and grouping", () =>
  assertFinds("credit_card", [
    ...["4111111111111111", "4222222222222", "5555555555554444", "2223003122003222", "378282246310005"].map((n) =>
      `«${n}»`
    ),
    ...["6011111111111117", "30569309025904", "3530111333300000", "6200000000000005", "6205500000000000004"].map((n) =>
      `pay «${n}».`
    ),
    "«4111 1111 1111 1111» 12/29 123",
    "«4111 1111 1111 1111» 123",
    "«4111-1111-1111-1111»",
    "«1234 5678 9012 3456»",
    "«0000-0000-0000-0000»",
    "«3782 822463 10005»",
    "«3056-930902-5904»",
    "«6205 5000 0000 0000 004»",
    "«4111 1111 1111 1111» «5555 5555 5555 4444»",
    "2027 «4111 1111 1111 1111»",
    "https://example.com/x/«4111111111111111»",
    "Ana,«4111111111111111»,12/29",
    "«4111111111111111»/12/29",
    '{"card_number": «4111111111111111»}',
    '{"card_id": "«4111111111111111»"}',
    "debit card «561234567890»",
  ]));

Deno.test("scan() finds e-mail addresses", () =>
  assertFinds("email", [
    "«ana@example.com»",
    "Write to «git@example.org».",
    "Ana <«ana.lima+news@mail.example.co.uk»>",
    "mailto:«ana@example.com»?subject=Hi",
    "'«o'brien@example.ie»'",
    "b'«ana@example.com»'",
    "«a@b.io»,«c@d.io»;«e@f.io»",
    "«josé@exämple.de»",
    "«ana@163.com»",
    "«ana@example.com»: thanks",
    "«ana@example.com»(work)",
    "«ana@example.com»:hunter",
    "https://example.com/u?mail=«ana%40example.com»&x=1",
    "https://example.com/users/«ana@example.com»/inbox",
    "邮箱«ana@example.com»谢谢",
    "see...«ana@example.com»",
  ]));

Deno.test("scan() finds phone numbers by their format, or by a cue", () =>
  assertFinds("phone", [
    ...["415-555-0132", "(415) 555-0132", "(415)555-0132", "415.555.0132", "415 555 0132", "1-800-555-0199"].map((n) =>
      `on «${n}».`
    ),
    ...["+1 415 555 0132", "+14155550132", "+1 (415) 555-0132", "+44 20 7946 0958", "+44 (0)20 7946 0958"].map((n) =>
      `«${n}»`
    ),
    ...["+49 30 901820", "+33 1 23 45 67 89", "+91-98765-43210", "+6834002", "+55 (11) 91234-5678"].map((n) =>
      `(«${n}»)`
    ),
    ...["020 7946 0958", "01 42 68 53 00", "(02) 9374 4000", "07700 900123", "090-1234-5678", "555-123-4567"].map((n) =>
      `x «${n}» y`
    ),
    "«415-555-0132 ext. 12»",
    "«415-555-0132x12»",
    "«(+44) 20 7946 0958»",
    "«+49 30/901820»",
    "«+1 415 555 0132» 2027-03-14",
    "«415-555-0132» «415-555-0133»",
    "Room 12 «415-555-0132»",
    "call «4155550132»",
    "Call me at «555-0132».",
    "Tel.: «030/901820»",
    "Phone number:\n«98765 43210»",
    "my phone number is «4155550132»",
    "«9123 4567» (mobile)",
    '{"phone":"«4155550132»"}',
    '{"phone": «4155550132»}',
    '{"mobileNumber": "«98765 43210»"}',
    '{"phones": ["«4155550132»", "«4155550133»"]}',
    '{"phoneNumbers": [{"type": "home", "value": "«4155550132»"}]}',
    "To order: «415-555-0132», or «0049 30 12345678»",
    "<phone>«4155550132»</phone>",
    "tel:«4155550132»",
    ...["My Turkish number is", "our UK number:", "Cep telefonu:", "Celular:", "Тел.:", "电话：", "携帯 "].map((cue) =>
      `${cue} «05325550142»`
    ),
    "name,phone\nAna,«4155550132»\nBo,«4155550133»",
  ]));

Deno.test("scan() finds IBANs by their check digits, or by their name", () =>
  assertFinds("iban", [
    "«GB29NWBK60161331926819»",
    "to «DE89 3704 0044 0532 0130 00» today",
    "«FR14 2004 1010 0505 0001 3M02 606»",
    "«ES91 2100 0418 4502 0005 1332»",
    "«gb29nwbk60161331926819»",
    "«NO9386011117947»",
    "«BE68539007547034»",
    "IBAN: «DE00370400440532013000»",
  ]));

Deno.test("scan() takes no id, time, amount, version or address for PII", () =>
  assertClean([
    '{"created":1798761600}',
    '{"item_id":"8310926033"}',
    '{"order_id": 4111111111111111}',
    '{"phone_id": 4155550132, "call_id": "4155550132", "call": 4155550132}',
    "3f786850e387550fdab836ed7e6dc881de23001b",
    "1798761600004",
    "4111111111111112",
    "0.4111111111111111",
    "40001234-5678-4125-a1b2-c3d4e5f6a7b8",
    "12345678-1234-1234-1234-123456789012",
    "aaaaaaaa-1234-1234-1234-1234aaaaaaaa",
    "2027-03-14 10:30:00 +0100, 14.03.2027, 03/14/2027, 2027-03-14T10:30:00.123456+05:30",
    "call on 2027-03-14, or call on 14.03.2027",
    "2021 2022 2023 2024",
    "1001 1002 1003 1004 1005 1006 1007",
    "192.168.100.200, 10.0.19041.1234, 120.0.6099.109",
    "ISBN 978-3-16-148410-0, ISBN 0-306-40615-2",
    "+1234567.89, +12.345678, -122.4194155, 1e+1234567, +1 000 000, 1,234,567",
    "@@ -1234,5678 +1234,5678 @@\n+12345678",
    "sizes 256 512 1024, or 640 480 1200",
    "call 20270314 failed, call 1798761600 ended",
    "01-23-45-67-89-AB",
    "<Buffer 01 23 45 67 89 10 11>",
    '{"phone": {"id": 1}, "invoice": {"number": "4155550132"}}',
    "Order #415-555-0132, doi:10.1016/j.cell.2020.01.001",
    "1024 2048 4096 8192",
    "0000020 0457 0114 0001 0000",
    'Message-ID: <a1b2@mail.example.com> {"inReplyTo":"<a1b2@mail.example.com>"}',
    "ORD-123-45-6789-01",
    "My order number is 13955501420, our PO number is 13955501420, CEP 01310100",
    "0009-0002-1825-0097, ISNI 0000000121032683, incidents/1234-5678-9101-1111",
    '<path d="m1 2 01.05.02.07.04 3"/> <polyline points="10 100.200.3000"/> a.5.5 0 01.02.04.06.08z',
    "1.2+20210314, 3.1-1+20210314093011, 2:9~+44123456789+a1",
    "DE00370400440532013000",
    "git clone git@github.com:acme/app.git && npm i left-pad@1.3.0",
    "ssh://git@github.com/acme/app, scp a deploy@web.example.com:/srv, ssh -p 22 root@web.example.com",
    "logo@2x.png @scope/pkg@latest pkg@1.0.0-beta.rc x@y.dot(z) @app.route",
  ]));

Deno.test("a scanner counts the key as context", () => {
  const scanner = createScanner({ pii: PII_CATEGORIES, secrets: false, injection: [] });
  const kinds = (text: string, key?: string) => found(text, scanner.scan(text, key));
  for (const key of ["phone", "Phone Number", "homePhone", "contact.mobile", "TEL", "phone2"]) {
    assert.deepEqual(kinds("4155550132", key), ["phone: 4155550132"], key);
  }
  for (const key of [undefined, "item_id", "hotel", "microphone", "phone_id"]) {
    assert.deepEqual(kinds("4155550132", key), []);
  }
  assert.deepEqual(kinds("4111111111111111", "id"), []);
  assert.deepEqual(kinds("<a1b2@mail.example.com>", "message_id"), []);
  assert.equal(scanner.scanNumber(4155550132, "phone")?.kind, "phone");
  assert.equal(scanner.scanNumber(123456789, "ssn")?.kind, "ssn");
  assert.equal(scanner.scanNumber(6205500000000000004n, "card")?.kind, "credit_card");
  for (const value of [5, -4155550132, 4155550.132, NaN, 1e21]) {
    assert.equal(scanner.scanNumber(value, "phone"), undefined);
  }
  assert.equal(scanner.scanNumber(1798761600, "created"), undefined);
  assert.equal(scanner.scanNumber(4111111111111111, "created"), undefined);
});

Deno.test("a key or a column's heading counts against a card, however far away, and for one", () => {
  const rows = (size) => Array.from({ length: 5000 }, () => `4${random(size - 1, DIGITS)}`);
  const ids = rows(16);
  const table = (heading, row, end = "\n") => [heading, ...ids.map(row)].join(end);
  const tables = (name) => [
    table(`${name},item`, (id) => `${id},tea`),
    table(`\ufeffOrders\r\n\r\nitem;"${name}"`, (id, n) => `"tea; ${"green ".repeat(n % 40)}";"${id}"`, "\r\n"),
    table(`item\t${name}\tprice`, (id) => `tea\t${id}\t1.50`),
    table(`| item | ${name} |\n|---|---|`, (id) => `| tea | ${id} |`),
    table(`item   ${name}           price`, (id) => `tea    ${id}   1.50`),
    table(`     1\t${name},item`, (id, n) => `${String(n + 2).padStart(6)}\t${id},tea`),
    table(name, (id) => id),
    table(`item,${name}`, (id) => `tea,${id}`, "\r"),
    table(`${name}s:`, (id) => `  - ${id}`),
    JSON.stringify({ csv: table(`${name},item`, (id) => `${id},tea`), n: 1 }),
    JSON.stringify({ [`${name}s`]: ids }),
    JSON.stringify({ [name]: ids.map(Number) }, null, 2),
  ];
  const cards = (text) => scan(text).filter(({ kind }) => kind === "credit_card").length;
  assert.deepEqual(tables("order_id").map(cards), tables("").map(() => 0));
  assert.ok(tables("card_number").every((text) => cards(text) > 400));
  assert.equal(cards(JSON.stringify(rows(13).map((barcode) => ({ barcode })))), 0);
  assert.equal(cards(`order_id,item\n${ids[0]},tea\n\ncard,name\n4111111111111111,Ana`), 1);
  assert.equal(cards("order_id,note\n7,4111111111111111"), 1);
});

Deno.test("scan() tells four separate numbers from a card, and keeps a valid or announced one", () => {
  assertClean([
    "for p in 3000 5173 8000 8080; do",
    "for size in 1280 1366 1600 2560\ndo",
    "kill 4821 4822 4830 4831",
    "sudo kill -9 1207 3391 7718 9054",
    "$ pidof nginx\n1290 1289 1288 1287",
    "7712 7698 7705 7731",
    "open ports: 3306 5432 6379 9200",
    "EXPOSE 8080 5432 6379 3000",
    "widths 1280 1440 1920 2560",
    "North    1250 3410 2875 4120\ntensor([1012 2054 2003 1996])\ncpu0 4705 1356 5840 3699 230 0",
    "https://example.com/groups/4111111111111111/ and Part no. 310-22-4471",
    '{"ordinal": -4111111111111111}',
    '<svg viewBox="1000 1000 2400 2400">',
    '<label>Card</label><input placeholder="0000 0000 0000 0000">',
    "{ placeholder: '1234-5678-9012-3456' }",
  ]);
  assertFinds("credit_card", [
    "«1111 1111 1111 1111», «4242 4242 4242 4241», «1111 2222 3333 4444», «1290-1289-1288-1287»",
    "card «1290 1289 1288 1287»",
    "«4532 1234 5678 9012», and /cards/«4111111111111111»",
    "-«4111111111111111»\ncard: -«4111111111111111»",
    "«4821 4822 4830 4833»",
    "for n in «4111 1111 1111 1111»; do",
    '<input placeholder="Card" value="«1234 5678 9012 3456»">',
  ]);
});

Deno.test("scan() tells a row of three numbers from an SSN by the rows next to it", () => {
  const table = "north 120 45 3300\nsouth 98 51 2870\nfar east 1204 7 310";
  assertClean([
    table,
    JSON.stringify({ stdout: table }),
    "98 51 2870\r\n120 45 3300\r\n130 47 3400\r\n7 0 12\r\n",
    "[[98 51 2870]\n [15 3 410]\n [120 45 3300]]",
  ]);
  assertFinds("ssn", [
    "«120 45 3300»",
    "Ana «123 45 6789»\nBo «234 56 7890»\nCy «345 67 8901»",
    "Ana «123 45 6789»\nBo 234 56 789",
    "Ana «123 45 6789»\nborn 12 3 1985\nhired 2011 4 18",
    "98 51 2870\n15 3 410\n«120-45-3300»",
    "98 51 2870\n15 3 410\n\n«120 45 3300»",
    "98 51 2870\n15 3 410\nand hers is «120 45 3300»",
    "98 51 2870\n15 3 410\nSSN «120 45 3300»",
    "name ssn\nAna «123 45 6789»\nBo 234 56 789\nCy 45 67 8901",
    ...Array.from({ length: 40 }, (_, width) => `${"a".repeat(width)} «123 45 6789»\n`.repeat(40)),
  ]);
});

Deno.test("a path's segment that names a thing counts against a card", () => {
  assertClean([
    "https://www.chromestatus.com/feature/5068609911521280",
    "https://example.com/order/4111111111111111?tab=1, GET /api/ticket/4111111111111111",
  ]);
  assertFinds("credit_card", [
    ...["card", "payment", "check", "collect", "account", "recorder"].map((segment) =>
      `https://example.com/${segment}/«4111111111111111»`
    ),
    "https://example.com/card/id/«4111111111111111»",
    "https://example.com/order/7?pay=«4111111111111111»",
    "https://example.com/order/«4111-1111-1111-1111»",
  ]);
});

Deno.test("scan() takes no count of mobile devices for a phone", () => {
  const byYear = { mobile: { 2021: 4155550123, 2022: 4255550123 } };
  assertClean([
    JSON.stringify(byYear),
    JSON.stringify({ body: JSON.stringify(byYear, null, 2) }),
    "year,mobile,desktop\n2021,4155550123,3155550123\n2022,4255550123,3055550123",
    "| Month | Desktop | Mobile | Total |\n|---|---|---|---|\n| May | 3155550 | 4155550 | 7311100 |",
    '[{"year": 2021, "mobile": 4155550123, "desktop": 3155550123}]',
  ]);
  assertFinds("phone", [
    '{"mobile": {"0": «4155550123», "2021": «4155550124»}}',
    '{"phone": {"2021": «4155550123»}}',
    '{"mobile": {"2021": "«415-555-0123»"}}',
    '{"mobile": "«4155550123»", "desktop": "12"}',
    "year,mobile\n1985,«4155550123»",
    "name,desktop,mobile\nAna,PC-12,«4155550123»",
    '{"owner": "Ana", "desktop": 12, "mobile": «4155550123»}',
  ]);
});

Deno.test("a heading counts in an aligned table whose index has none", () => {
  const frame = (name, cell) =>
    [`${name.padStart(20)}  total`, ...[8, 9, 10].map((n) => `${String(n).padEnd(4)}${cell}    9.5`)].join("\n");
  const ids = frame("order_id", "4111111111111111");
  assertClean([
    ids,
    JSON.stringify({ stdout: ids }),
    `>>> df\n${ids.replace("\n", "\nrow\n")}`,
    "            barcode\n0  4111111111111111",
    "    order_id          total\n    4111111111111111  9.5",
  ]);
  assertFinds("credit_card", [
    frame("paid_with", "«4111111111111111»"),
    "   order_id           paid_by\n0         7  «4111111111111111»",
    "            paid_by  order_id\n0  «4111111111111111»         7",
  ]);
  assertFinds("phone", ["  name       phone\n0  Ana  «4155550132»"]);
});

Deno.test("IP addresses and national ids are found only when named", () => {
  const FOUND = {
    ip_address: [
      "from «203.0.113.7»:443.",
      "«10.0.0.12»/24",
      "[«2001:db8::8a2e:370:7334»]:80",
      "«fe80::1»%eth0",
      "«2a02:c7f:1:2:3:4:5:6»",
    ],
    uk_nhs: ["«943 476 5919»", "NHS number: «9434765919»", '{"nhsNumber":"«943-476-5919»"}'],
    ca_sin: ["«046 454 286»", "«130-692-544»", "SIN «130692544»", "name,sin\nAna,«130692544»"],
    br_cpf: ["«529.982.247-25»", "CPF: «52998224725»"],
    es_nif: ["«12345678Z»", "«X1234567L»", "«X-1234567-L»", "«12.345.678-Z»", "dni «12345678 z»"],
    in_aadhaar: ["«2341 2341 2346»", "Aadhaar no. «234123412346»"],
  };
  const named = (text) => found(text, scan(text, { categories: Object.keys(FOUND) }));
  for (const [kind, texts] of Object.entries(FOUND)) {
    for (const marked of texts) {
      const text = marked.replace(/[«»]/g, "");
      assert.deepEqual(named(text), [`${kind}: ${/«(.*)»/.exec(marked)[1]}`]);
      assert.ok(scan(text).every((match) => match.kind !== kind));
    }
  }
  const others =
    "127.0.0.1, 0.0.0.0, 255.255.255.0, 1.2.3.4.5, 256.1.1.1, version 1.2.3.4, Chrome/120.0.0.0, 2027:10:30, " +
    "943 476 5918, id 9434765919, 046 454 287, 529.982.247-26, 111.111.111-11, 12345678A, 2341 2341 2347, 2341 2341 2346 1111";
  assert.deepEqual(named(others), []);
  assert.throws(() => scan("", { categories: ["passport"] }), /Cannot scan for "passport"/);
});

Deno.test("a duration, a size, a count and a version are no personal data, and a German mobile is", () => {
  assertClean([
    '{"durationNanos":379398259187764}',
    "GTIN-14 30437949295636",
    "tank 4015974107082 2264896054293 1771235348179",
    "Customer ID: 412-883-9021",
    "cell 4185520 of 8000000 updated",
    "firmware 551.23.1024, version 535.104.0512",
  ]);
  assertFinds("phone", ["tagsüber unter «0171 6827600»."]);
  assertFinds("credit_card", ["paid with «4015974107082» today"]);
});

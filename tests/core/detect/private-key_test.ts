// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { redact as redactValue } from "../value/fixtures.ts";
import { assertClean, assertFinds, HEX, random, redact } from "./support.ts";

const [HEADER, FOOTER] = ["BEGIN", "END"].map((edge) => `-----${edge} PRIVATE KEY-----`);

Deno.test("scan() leaves links and hashes near a header or a footer that is only named", () => {
  const namings = [
    `pem.replace("${HEADER}", "");`,
    `pem.replace('${HEADER}', '').replace('${FOOTER}', '')`,
    `<textarea placeholder="${HEADER}"></textarea>`,
    `<p>Paste from <code>${HEADER}</code> on.</p>`,
    `The file starts with ${HEADER} and has no password.`,
    `if (line === "${FOOTER}") break;`,
  ];
  const others = [
    `const url = "https://docs.google.com/document/d/${random(44)}/edit";`,
    ["a", "b"].map((name) => `<script src="${name}.js" integrity="sha384-${random(64)}"></script>`).join("\n"),
    `<p>Fingerprint: SHA256:${random(43)}</p>`,
    `const buildId = "${random(40)}";`,
  ];
  const texts = namings.flatMap((naming) => others.map((other) => [naming, other, naming, ""].join("\n")));
  assertClean([...texts, ...texts.map((text) => JSON.stringify({ text }))]);
});

Deno.test("scan() still takes a part of a key whose edge is a string of its own", () => {
  const line = random(64), start = `MIIEvQIBADAN${random(52)}`;
  const built = `out.append("${line}");\nout.append("${random(64)}");\nreturn out + "${FOOTER}";`;
  assert.doesNotMatch(redact(built), /[A-Za-z\d]{12}/);
  assertFinds("private_key", [
    `{"lines":["«${HEADER}»","«${line}»"]}`,
    `{"lines":["«${line}»","«${FOOTER}»"]}`,
    `String pem = "«${HEADER}»" +\n  "«${line}»" +`,
    `out.append("«${HEADER}»");\nout.append("«${line}»");`,
    `head = "${HEADER}"\nbody = "«${start}»"`,
  ]);
  for (
    const text of [
      `{"msg":"[7f3a] ${HEADER}"}\n{"msg":"[c91e] ${line}"}`,
      JSON.stringify({ lines: [HEADER, "Comment: laptop", "", line] }),
      `head = "${HEADER}"\nbody = "${line}"\nfoot = "${FOOTER}"`,
    ]
  ) assert.ok(!redact(text).includes(line), text);
});

/** A number as `openssl pkey -text` prints it. */
const number = (bytes) => random(bytes * 2, HEX).match(/../g).join(":").match(/.{1,45}/g).join("\n    ");

Deno.test("scan() takes the private numbers that OpenSSL prints, and leaves the public ones", () => {
  const rsa = ["privateExponent", "prime1", "prime2", "exponent1", "exponent2", "coefficient"];
  assertFinds("private_key", [
    `Private-Key: (256 bit)\npriv:\n    «${number(32)}»\npub:\n    ${number(65)}\nASN1 OID: prime256v1`,
    `modulus:\n    ${number(257)}\n${rsa.map((name, n) => `${name}:\n    «${number(120 + n)}»\n`).join("")}`,
    `private-key:\n    «${number(28)}»\npublic-key:\n    ${number(256)}`,
    `priv: «${number(32).replace(/\s+/g, " ")}» pub: 04`,
  ]);
  assertClean([
    `priv:\n    [REDACTED:secret]\npub:\n    ${number(65)}`,
    `priv: none\npub:\n    ${number(65)}`,
    "coefficient: 12\nprime1:\n    17\n",
    "priv:\n    00:1b:44:11",
  ]);
});

Deno.test("none of those numbers is left, whatever stands around their lines", () => {
  const secret = number(31).split("\n    ");
  const lines = ["Private-Key: (256 bit)", "priv:", ...secret.map((line) => `    ${line}`), "pub:"];
  const dressings = [
    (line) => `${line}\r`,
    (line, n) => `${String(n + 10).padStart(6)}\t${line}`,
    (line, n) => `${n + 10}:${line}`,
    (line, n) => `10:30:${n + 10} api | ${line}`,
    (line) => JSON.stringify({ log: `${line}\n`, stream: "stdout" }),
  ];
  for (const dressed of dressings.map((dress) => lines.map(dress))) {
    for (const original of [dressed, dressed.join("\n"), JSON.stringify(dressed)]) {
      const { value, complete } = redactValue(original);
      const left = JSON.stringify(value);
      assert.ok(complete && left.includes("pub:") && secret.every((line) => !left.includes(` ${line}`)), left);
    }
  }
});

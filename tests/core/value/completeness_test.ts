// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { lineMasker } from "../../../core/value/mod.ts";
import { Gate } from "../../../mod.ts";
import { random } from "../detect/support.ts";
import { build, SHAPES } from "../detect/token-shapes.ts";
import { redact } from "./fixtures.ts";

const SEEDED = { seed: 13, numRuns: 1500 };
const pieces = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, "g"));
const armoured = (label, body, fields = [], dashes = ["-----", "-----"]) => ({
  body,
  lines: [`${dashes[0]}BEGIN ${label}${dashes[1]}`, ...fields, ...body, `${dashes[0]}END ${label}${dashes[1]}`],
});
const base64 = (bytes, width) => pieces(btoa(random(bytes, String.fromCharCode(...Array(256).keys()))), width);

const KEYS = [
  (size) => armoured("PRIVATE KEY", base64(size, 64)),
  (size) => armoured("EC PRIVATE KEY", base64(size, 64)),
  (size) => armoured("OPENSSH PRIVATE KEY", base64(size, 70)),
  (size) => armoured("RSA PRIVATE KEY", base64(size, 64), ["Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,00FF", ""]),
  (size) => armoured("PGP PRIVATE KEY BLOCK", [...base64(size, 64), "=Xy1z"], ["Comment: Ana's key", ""]),
  (size) => armoured("SSH2 ENCRYPTED PRIVATE KEY", base64(size, 70), ['Comment: "laptop"'], ["---- ", " ----"]),
  () => armoured("OpenVPN Static key V1", pieces(build("{h512}"), 32)),
  (size) => {
    const body = base64(size, 64);
    const head = ["PuTTY-User-Key-File-3: ssh-rsa", "Encryption: none", `Private-Lines: ${body.length}`];
    return { body, lines: [...head, ...body, build("Private-MAC: {h64}")] };
  },
];

/** What tools put around each line. */
const DRESSINGS = [
  (line) => line,
  (line) => `${line}\r`,
  (line, n) => `${n + 1}:${line}`,
  (line, n) => `${String(n + 1).padStart(6)}\t${line}`,
  (line, n) => `${String(n + 1).padStart(6)}→${line}`,
  (line, n) => `/home/ana/Projects/deploy/keys/server.pem-${n + 1}-${line}`,
  (line) => `${line}^M$`,
  (line, n) => `2027-03-14T10:30:${10 + n}.${n * 7919}Z stdout F ${line}`,
  (line, n) => `api-1  | ${line}${n % 3 ? "" : "\ndb-1   | checkpoint complete: wrote 3 buffers"}`,
  (line, n) => `\x1b[35mkey.pem\x1b[m\x1b[K:\x1b[32m${n}\x1b[m:${line.replace("KEY", "\x1b[01;31m\x1b[KKEY\x1b[m")}`,
  (line) => `\x1b[31m-${line}\x1b[m`,
  (line) => `^[[32m${line}^[[0m`,
  (line) => `> # ${line}<br>`,
  (line) => `  ${JSON.stringify(`${line}\n`)} +`,
  (line, n) => JSON.stringify({ log: `${line}\n`, stream: "stdout", time: `2027-03-14T10:30:${10 + n}Z` }),
  (line, n) => `3f9a1c2e (Ana Lima 2027-03-14 10:30:00 +0100 ${n + 1}) ${line}`,
];

const AS_TEXT = [
  (lines) => lines.join("\n"),
  (lines) => JSON.stringify({ stdout: lines.join("\n") }),
  (lines) => JSON.stringify(JSON.stringify(lines.join("\n"))).replaceAll("/", "\\/"),
  (lines) =>
    encodeURIComponent(lines.join("\n")).replace(/%1B%5B/g, "\x1b[").replace(/%3B/g, ";").replace(/%5E%5B%5B/g, "^[["),
  (lines) => JSON.stringify(lines, null, 2),
];
const AS_LINES = [
  (lines) => ({ lines }),
  (lines) => lines.map((message, id) => ({ id, level: "info", message })),
  (lines) => ({ values: lines.map((line, n) => [String(1798761600 + n), line]) }),
  (lines) => ({ ...lines }),
  (lines) => lines.map(lineMasker()),
];
const AS_CHUNKS = [
  (chunks) => chunks,
  (chunks) => ({ content: chunks.map((text) => ({ type: "text", text })) }),
  (chunks) => chunks.map((content) => ({ choices: [{ delta: { content } }] })),
];
const chunked = fc.tuple(fc.constantFrom(...AS_CHUNKS), fc.integer({ min: 3, max: 200 }))
  .map(([wrap, size]) => (lines) => wrap(pieces(lines.join("\n"), size)));

/** Every text of a value, both joined and with its escapes undone, so that a split or escaped remnant shows. */
function remains(value) {
  const texts = (each) => typeof each === "object" ? Object.values(each).flatMap(texts) : String(each);
  return [texts(value)].flat().filter((text) => text !== "text").join("").replace(/\\+\/|%2F/g, "/").replace(
    /%2B/g,
    "+",
  );
}

let withheld = 0;

function assertGone(parts, original) {
  const { value, complete } = redact(original);
  if (!complete) return void withheld++;
  const left = remains(value);
  for (const part of parts) {
    for (let at = 0; at + 8 <= part.length; at++) assert.ok(!left.includes(part.slice(at, at + 8)), left);
  }
}

Deno.test("no part of a private key is left, however its lines are dressed, escaped, listed or cut into chunks", () => {
  const shape = fc.oneof(fc.constantFrom(...AS_TEXT), fc.constantFrom(...AS_LINES), chunked);
  const key = fc.tuple(fc.constantFrom(...KEYS), fc.integer({ min: 48, max: 700 })).map(([make, size]) => make(size));
  fc.assert(
    fc.property(key, fc.constantFrom(...DRESSINGS), shape, ({ lines, body }, dress, wrap) => {
      assertGone(body, wrap(["starting", ...lines, "done"].map(dress)));
    }),
    SEEDED,
  );
  assert.ok(withheld < SEEDED.numRuns / 100, `${withheld} were withheld`);
});

Deno.test("no part of a token of any format is left", () => {
  const shapes = Object.entries(SHAPES).flatMap(([kind, each]) => kind === "mailgun" ? [] : each.split(" "));
  const shape = fc.oneof(fc.constantFrom(...AS_TEXT, ...AS_LINES), chunked);
  const dressing = fc.constantFrom(...DRESSINGS);
  fc.assert(
    fc.property(fc.constantFrom(...shapes).map(build), dressing, shape, (token, dress, wrap) => {
      assertGone([token.slice(-24)], wrap(["starting", token, "done"].map(dress)));
    }),
    SEEDED,
  );
});

Deno.test("a token in chunks goes whole, though a chunk reads as a count or a word, or starts inside a colour or a name", () => {
  const [github, aws] = [build("ghp_{a36}"), "AKIA" + "Q7RZ4MXW2KJB5TNC"];
  const rows = [
    [`${github}7879873932`, [github, "7879873932\n", "done"]],
    [`${github}qajtbtig`, [github, "qajtbtig<br>", "done"]],
    ["uZqXj6WKBCE8", ["DB_HOST=pg1\nDB_PASS", "WORD=uZqXj6WKBCE8\nDB_PORT=5432"]],
    [aws, ["starting ^[[3", `2m${aws}^[[0m`]],
    ["FaxawljgnfrEWfoBHm7ksaZO", pieces("starting\ns." + "FaxawljgnfrEWfoBHm7ksaZO\ndone", 7)],
  ];
  for (const [token, chunks] of rows) {
    for (const wrap of AS_CHUNKS) {
      assert.ok(redact(wrap(chunks)).complete);
      assertGone([token], wrap(chunks));
    }
  }
});

Deno.test("the start, the end or the bare body of a key is removed too, and so is a key in a log that runs backwards", () => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const lines = privateKey.export({ type: "pkcs1", format: "pem" }).trim().split("\n");
  for (const dress of DRESSINGS) {
    for (const part of [lines.slice(0, 6), lines.slice(-6), lines.slice(1, -1), lines.toReversed()]) {
      const body = part.filter((line) => !line.startsWith("-----"));
      for (const wrap of [AS_TEXT[0], AS_TEXT[1], AS_LINES[0]]) assertGone(body, wrap(part.map(dress)));
    }
  }
});

Deno.test("a key that is sorted, folded, set in columns or stripped of its armour is removed or withheld", () => {
  const { privateKey: rsa } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const { privateKey: ec } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const locked = { format: "pem", cipher: "aes-128-cbc", passphrase: random(8) };
  const keys = [
    rsa.export({ type: "pkcs1", format: "pem" }),
    rsa.export({ type: "pkcs8", ...locked }),
    ec.export({ type: "sec1", format: "pem" }),
    armoured("RSA PRIVATE KEY", base64(600, 64), [
      build("DEK-Info: AES-128-CBC,{h32}").replace(/,.*/, (iv) => iv.toUpperCase()),
    ]).lines.join("\n"),
  ];
  const fold = (width) => (lines) => lines.flatMap((line) => pieces(line, width));
  const changes = [
    (lines) => lines.toSorted(),
    (lines) => lines.toSorted().reverse(),
    fold(10),
    fold(20),
    (lines) => fold(16)(lines).map((line, n) => `${n + 1}\t${line}`),
    (lines) => lines.flatMap((line) => line.split(" ")),
    (lines) => lines.map((line) => line.replaceAll("-----", "")),
    (lines) => lines.filter((line) => !line.startsWith("-----")),
  ];
  for (const key of keys) {
    const lines = key.trim().split("\n");
    const body = lines.filter((line) => line.length >= 32 && !/[:-]/.test(line));
    for (const change of changes) {
      for (const wrap of [AS_TEXT[0], AS_TEXT[1], AS_LINES[0]]) assertGone(body, wrap(change(lines)));
    }
  }
});

Deno.test("a sorted key is withheld, wherever its short line falls and whatever else its lines seem to hold", () => {
  const line = (start, width = 64) => start + random(width - start.length);
  const sorted = (...body) =>
    armoured("EC PRIVATE KEY", body, [`DEK-Info: AES-128-CBC,${random(32, "0123456789ABCDEF")}`]).lines.toSorted();
  const texts = [
    sorted(line("z"), line("C"), line("B", 32), line("A")).reverse().slice(0, -1).join("\n"),
    sorted(line("z", 40), line("C"), line("B"), line(`A${random(34)}+${btoa("reads as some text")}`)).reverse().join(
      "\n",
    ),
    JSON.stringify({ stdout: sorted(line("+"), line("Y", 56)).join("\n") }),
  ];
  assert.deepEqual(texts.map((text) => redact(text).complete), [false, false, false]);
});

Deno.test("a key whose extent is unsure withholds the result", async () => {
  const gate = new Gate({ policies: [{ type: "output_scan", secret_action: "REDACT" }] });
  const { lines } = KEYS[0](600);
  const noise = "waiting for the database\n".repeat(400);
  const results = [
    [...lines.slice(0, 4), noise, ...lines.slice(4, 8), noise, lines.at(-1)].join("\n"),
    [lines[0], ...pieces(lines.slice(1, -1).join(""), 12)].join("\n"),
  ];
  for (const result of results) {
    const { decision } = await gate.screen({ tool: "logs" }, { result });
    assert.deepEqual([decision.allowed, decision.reason_codes.at(-1)], [false, "OUTPUT_REDACTION_INCOMPLETE"]);
  }
});

Deno.test("what only stands beside a secret stays", () => {
  const [token, marker] = [build("ghp_{a36}"), "[REDACTED:secret]"];
  const { lines } = KEYS[0](200);
  const certificate = armoured("CERTIFICATE", base64(200, 64)).lines;
  const rows = [
    [[token, "main", "2027"], [marker, "main", "2027"]],
    [["PASSWORD=hunter22", "PATH=/usr/bin"], [`PASSWORD=${marker}`, "PATH=/usr/bin"]],
    [["password: string", "name2: string"], ["password: string", "name2: string"]],
    [["4111", "1111", "1111", "1111"], ["4111", "1111", "1111", "1111"]],
    [`${lines.join("\n")}\nsum: ${certificate[1]}`, `${marker}\nsum: ${certificate[1]}`],
    [[...lines, ...certificate], [...lines.map(() => marker), ...certificate]],
    [[...lines, ...certificate].join("\n"), [marker, ...certificate].join("\n")],
  ];
  for (const [original, value] of rows) assert.deepEqual(redact(original), { value, complete: true });
  assert.deepEqual(["a", ...lines, "b c", token].map(lineMasker()), ["a", ...lines.map(() => marker), "b c", marker]);
  const log = ["password: |", "  Harbor1950", "kind: Secret", "data:", "  smtp: aGFyYm9y", "ready in 1950 ms"];
  assert.deepEqual(log.map(lineMasker()), log.with(1, marker).with(4, marker));
});

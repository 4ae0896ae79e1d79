// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { inspect } from "node:util";
import { DEFAULT_LIMITS, InputTooLarge, UnreadableInput } from "../../../core/value/limits.ts";
import { readValue } from "../../../core/value/read.ts";
import { clique, KEY, MAIL, read } from "./fixtures.ts";

const paths = (value) => read(value).hits.map(({ path }) => path);
const bytes = (text) => new TextEncoder().encode(text);

class Account {
  constructor(owner) {
    this.owner = owner;
  }
}

class Money {
  #cents = 150;
  toJSON() {
    return `${this.#cents} cents`;
  }
}

Deno.test("readValue() finds text in every kind of container", () => {
  const rows = [
    [MAIL, [""]],
    [{ rows: [{ owner: { mail: MAIL } }] }, ["rows[0].owner.mail"]],
    [{ "a.b": MAIL }, ['["a.b"]']],
    [{ [MAIL]: 1 }, ["[masked]"]],
    [JSON.parse(`{"__proto__":{"to":"${MAIL}"}}`), ["__proto__.to"]],
    [Object.assign(Object.create(null), { to: MAIL }), ["to"]],
    [{ toJSON: "a field", then: "another", to: MAIL }, ["to"]],
    [Object.assign(["x"], { note: MAIL }), ["note"]],
    [Object.assign(new Array(9), { 7: MAIL }), ["[7]"]],
    [Object.assign(new Array(2), { 1: 1, note: MAIL }), ["note"]],
    [Object.assign(new Array(1), { [MAIL]: undefined }), ["[masked]"]],
    [[undefined, MAIL], ["[1]"]],
    [new Map([["to", MAIL], [{ id: MAIL }, 1]]), ["to", "[1].id"]],
    [new Set([1, MAIL]), ["[1]"]],
    [Object.assign(new Map(), { note: MAIL }), ["note"]],
    [Object.assign(new Set(), { note: MAIL }), ["[0]"]],
    [new Account(MAIL), ["owner"]],
    [{ to: new String(MAIL) }, ["to"]],
    [{ to: { toJSON: () => ({ mail: MAIL }) } }, ["to.mail"]],
    [{ link: new URL(`https://example.com/?key=${KEY}`) }, ["link"]],
    [new Headers({ from: MAIL }), ["from"]],
    [new URLSearchParams({ to: MAIL }), ["to"]],
    [
      [bytes(MAIL), bytes(MAIL).buffer, Buffer.from(MAIL), new DataView(bytes(MAIL).buffer)],
      "0123".split("").map((n) => `[${n}]`),
    ],
    [new Error(MAIL), ["message", "stack"]],
    [Object.assign(new Error("no", { cause: { to: MAIL } }), { detail: MAIL }), ["cause.to", "detail"]],
    [Object.assign(new Error("no"), { toJSON: () => ({ to: MAIL }) }), ["toJSON.to"]],
    [new AggregateError([MAIL], "no"), ["errors[0]"]],
    [{ text: `\ud800 ${MAIL} \udc00`, big: 10n ** 30n }, ["text"]],
    [{ phone: 4155550132 }, ["phone"]],
    [{ phone: [4155550132n, "4155550132"] }, ["phone[0]", "phone[1]"]],
    [{ created: 1798761600, nothing: undefined, run() {} }, []],
  ];
  for (const [value, expected] of rows) assert.deepEqual(paths(value), expected, inspect(value));
});

Deno.test("readValue() scans each string once, under the nearest key", () => {
  const seen = [];
  const recorder = { scan: (text, key) => (seen.push([text, key]), []), scanNumber: () => undefined };
  readValue({ a: [["x"]], b: { c: "y" } }, recorder, DEFAULT_LIMITS);
  assert.deepEqual(seen, [["a", undefined], ["x", "a"], ["b", undefined], ["c", undefined], ["y", "c"]]);
});

Deno.test("readValue() keeps raw keys out of paths, whatever the scanner looks for", () => {
  const onlyX = { scan: (text) => text === "x" ? [{ detector: "pii", kind: "x", start: 0, end: 1 }] : [] };
  const [hit] = readValue({ [KEY]: { [MAIL]: { note: "x" } } }, onlyX, DEFAULT_LIMITS).hits;
  assert.equal(hit.path, "[masked][masked].note");
  assert.deepEqual(hit.field, [KEY, MAIL, "note"]);
  assert.ok(!`${JSON.stringify(hit)}${inspect(hit)}`.includes(KEY));
  assert.deepEqual(paths(new Map([[4111111111111111, MAIL]])), ["[masked]"]);
});

Deno.test("readValue() masks keys that are data, and keeps those that are names", () => {
  const token = "q7Zm2LaB3x9K".repeat(3).slice(0, 32);
  const rows = [["phones", "4155550132"], ["ssn", "123456789"], ["api_key", token], ["password", "hunter2xyz"]];
  rows.push(["rows", token], ["rows", "12 34 56 78"], ["rows", crypto.randomUUID()]);
  for (const [name, key] of rows) {
    assert.deepEqual(new Set(paths({ [name]: [{ [key]: MAIL }] })), new Set([`${name}[0][masked]`]), key);
  }
  for (const name of ["address_line_2", "primaryContactEmailAddress", "2024", "x-amz-meta-owner"]) {
    assert.deepEqual(paths({ user: { [name]: MAIL } }), [`user.${name}`]);
  }
});

Deno.test("readValue() scans a key that is data under the name above it", () => {
  const kinds = (value) => read(value).hits.map(({ kind }) => kind);
  assert.deepEqual(kinds({ phones: { 4155550132: 1 }, ssn: new Map([["123456789", 1]]) }), ["phone", "ssn"]);
  assert.deepEqual(kinds({ orders: { 4155550132: 1 }, password: { sha256: true, minLength8: true } }), []);
});

Deno.test("readValue() bounds the length of a path", () => {
  let value = { ["k".repeat(100_000)]: MAIL };
  assert.deepEqual(paths(value), ["[masked]"]);
  for (let level = 0; level < 200; level++) value = { level: value };
  assert.match(paths(value)[0], /^[level.]{150,199}…$/);
});

Deno.test("readValue() forwards ordinary data as it is", () => {
  const values = [
    { a: [1, { b: "c" }] },
    new Map([[1, 2]]),
    new Account("Ana"),
    new Error("no"),
    new Date(),
    new Date(NaN),
  ];
  values.push({ price: new Money() }, new DOMException("no", "AbortError"), bytes("text"), clique(3));
  for (const value of values) assert.equal(read(value).value, value);
});

Deno.test("readValue() forwards what it scanned when a second reading would differ", () => {
  const shapes = [
    (next) => Object.defineProperty({}, "text", { get: next, enumerable: true }),
    (next) => Object.defineProperty(["x"], 0, { get: next }),
    (next) => Object.defineProperty(new Account(""), "owner", { get: next }),
    (next) => new Proxy({ text: "" }, { get: (_, key) => key === "text" ? next() : undefined }),
    (next) => ({ toJSON: next }),
    (next) => Object.assign(new Date(), { toJSON: next }),
    (next) => Object.assign(new Error("no"), { toJSON: next }),
  ];
  for (const shape of shapes) {
    for (let cleanAnswers = 0; cleanAnswers < 6; cleanAnswers++) {
      let asked = 0;
      const { value, hits } = read({ inner: shape(() => asked++ < cleanAnswers ? "clean" : MAIL) });
      for (let time = 0; time < 6; time++) {
        assert.equal(JSON.stringify(value).includes(MAIL), hits.length > 0, `${shape} after ${cleanAnswers}`);
      }
    }
  }
});

Deno.test("readValue() forwards only the JSON of an instance that changes it, or hides a finding behind it", () => {
  class Counter {
    #count = 0;
    toJSON() {
      return this.#count++;
    }
  }
  class User extends Account {
    toJSON() {
      return { name: "Ana" };
    }
  }
  const price = new Money();
  const { value } = read([new Counter(), new User(KEY), price]);
  assert.equal(typeof value[0], "number");
  assert.deepEqual(value[1], { name: "Ana" });
  assert.equal(value[2], price);
});

Deno.test("readValue() visits a cycle once, and a shared object at each of its places", () => {
  const nodes = clique(40);
  nodes[39].mail = MAIL;
  assert.equal(read(nodes[0]).hits.length, 1);
  const shared = [MAIL];
  assert.deepEqual(paths({ to: shared, body: shared }), ["to[0]", "body[0]"]);
});

Deno.test("readValue() refuses a value past a limit, and takes one at it", () => {
  const rows = [
    ["max_bytes", 8, { abc: "12345" }],
    ["max_bytes", 9, ["日本語"]],
    ["max_bytes", 4, bytes("four")],
    ["max_bytes", 4, [new Uint8Array([0xff, 0xfe]), "é"]],
    ["max_values", 4, { a: [1, 2] }],
    ["max_values", 3, new Set([1, 2])],
    ["max_depth", 3, [{ a: [] }]],
  ];
  for (const [limit, size, value] of rows) {
    readValue(value, undefined, { ...DEFAULT_LIMITS, [limit]: size });
    const error = { name: "InputTooLarge", message: new RegExp(limit) };
    assert.throws(() => readValue(value, undefined, { ...DEFAULT_LIMITS, [limit]: size - 1 }), error);
  }
});

Deno.test("readValue() refuses a small value that would be written out as a huge one", () => {
  let doubled = [];
  for (let level = 0; level < 60; level++) doubled = [doubled, doubled];
  const endless = () => Object.defineProperty({}, "next", { get: endless, enumerable: true });
  const holes = new Array(9000);
  for (const value of [doubled, endless(), new Array(2 ** 31), Array(9000).fill(holes)]) {
    assert.throws(() => read(value, { max_values: 10_000 }), InputTooLarge);
  }
});

Deno.test("readValue() refuses to scan what it cannot see", () => {
  class Vault {
    #text = MAIL;
    *[Symbol.iterator]() {
      yield this.#text;
    }
  }
  const hidden = [
    Promise.resolve(),
    { then() {} },
    new ReadableStream(),
    new Response(MAIL),
    new Blob([MAIL]),
    new Vault(),
  ];
  hidden.push((function* () {})(), (async function* () {})(), [MAIL].values(), new WeakRef({}), new FormData());
  for (const inner of hidden) {
    const value = { inner };
    assert.throws(() => read(value), UnreadableInput, inspect(inner));
    assert.equal(readValue(value, undefined, DEFAULT_LIMITS).value, value);
  }
});

Deno.test("readValue() does not repeat what the input's own code threw", () => {
  const fail = () => {
    throw new Error(KEY);
  };
  const values = [Object.defineProperty({}, "a", { get: fail, enumerable: true }), { toJSON: fail }];
  for (const value of [...values, new Proxy({}, { ownKeys: fail })]) {
    assert.throws(() => read(value), (error) => error instanceof UnreadableInput && !inspect(error).includes(KEY));
  }
});

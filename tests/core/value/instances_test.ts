// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { DEFAULT_LIMITS } from "../../../core/value/limits.ts";
import { toJsonData } from "../../../core/value/plain-data.ts";
import { readValue } from "../../../core/value/read.ts";
import { MAIL, MASKED, read, redact } from "./fixtures.ts";

const UNSEEN = "[REDACTED:unredactable]";

/** A class that shows a private field through a getter and `toString`. */
const keeper = (Base) =>
  class extends Base {
    #kept;
    constructor(kept, fields) {
      super();
      this.#kept = kept;
      Object.assign(this, fields);
    }
    get kept() {
      return this.#kept;
    }
    get broken() {
      throw new Error("not loaded");
    }
    toString() {
      return `kept ${this.#kept}`;
    }
  };
const [User, HttpError] = [keeper(Object), keeper(Error)];

Deno.test("private state that a getter or toString shows is scanned and redacted", () => {
  const unsteady = Object.defineProperty(new User(MAIL), "id", { get: () => 1, enumerable: true });
  const withJson = new HttpError(MAIL, { toJSON: () => 1 });
  for (const original of [new User(MAIL, { id: 1 }), new User(MAIL), new HttpError(MAIL), unsteady, withJson]) {
    const { value, complete } = redact(original);
    assert.deepEqual([value.kept, `${value}`, complete], [MASKED, `kept ${MASKED}`, true]);
    assert.equal(value.constructor, original.constructor);
    assert.equal(JSON.stringify(value), JSON.stringify(original));
    assert.equal(toJsonData(original, DEFAULT_LIMITS).kept, MAIL);
  }
  assert.equal(redact(new User(new User([{ to: MAIL }]))).value.kept.kept[0].to, MASKED);
  assert.equal(String(redact(Object.assign(new Error("no"), { toString: () => MAIL })).value), MASKED);
});

Deno.test("a clean instance passes as it is, though a getter throws, rejects or never ends", () => {
  class Amount {
    #value;
    constructor(value) {
      this.#value = value;
    }
    get negated() {
      return new Amount(-this.#value);
    }
    get neighbours() {
      return [new Amount(this.#value + 1)];
    }
    get saved() {
      return (async () => await this.#value)();
    }
  }
  const values = [new User("Ana", { id: 1 }), new User("Ana"), new HttpError(404), new Amount(1)];
  for (const value of [...values, new URL("https://example.com"), Buffer.from("text")]) {
    assert.equal(read(value).value, value);
  }
});

Deno.test("a getter over public fields is redacted through them", () => {
  class Message {
    content = MAIL;
    get text() {
      return this.content;
    }
  }
  assert.deepEqual(read(new Message()).hits.map(({ path }) => path), ["content"]);
  assert.equal(redact(new Message()).value.text, MASKED);
});

Deno.test("a getter that answers differently each time cannot move a redaction off its place", () => {
  class Growing {
    #count = 0;
    get items() {
      return Array(this.#count++).fill("x");
    }
  }
  assert.equal(redact([new Growing(), MAIL]).value[1], MASKED);
});

Deno.test("a redacted error still answers through its getters", () => {
  const { value } = redact(new HttpError(404, { message: MAIL }));
  assert.deepEqual([value.message, value.kept, String(value)], [MASKED, 404, "kept 404"]);
});

Deno.test("what cannot be scanned in an error becomes a marker", () => {
  const response = new Response(MAIL);
  const failing = { get: () => assert.fail(MAIL), enumerable: true };
  const error = Object.assign(new TypeError("HTTP 404", { cause: new HttpError(response) }), {
    response,
    request: { url: "/a", body: new ReadableStream(), socket: Object.defineProperty({}, "peer", failing) },
  });
  Object.defineProperty(error, "lazy", failing);
  const { value, hits } = read(error);
  assert.ok(value instanceof TypeError);
  assert.deepEqual([value.message, value.stack, value.cause.kept, hits], ["HTTP 404", error.stack, UNSEEN, []]);
  assert.deepEqual({ ...value }, {
    response: UNSEEN,
    request: { url: "/a", body: UNSEEN, socket: UNSEEN },
    lazy: UNSEEN,
  });
  assert.equal(error.response, response);
  assert.throws(() => read([error, response]), { name: "UnreadableInput" });

  const unscanned = Object.assign(new Error("HTTP 404"), { response });
  assert.equal(readValue(unscanned, undefined, DEFAULT_LIMITS).value, unscanned);
});

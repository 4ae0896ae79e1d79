// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { RemoteGate, type RemoteGateOptions } from "../../edge/client.ts";
import { createHandler } from "../../edge/mod.ts";
import { type BaseGate, Gate, GovernancePolicy as P, MemoryStore, type PolicyDocument } from "../../mod.ts";

const KEY = "client-test-key";
const SSN = "123-45-6789";
const CALL = { tool: "t" };
const SCANNING = { limits: { max_bytes: 10_000 }, policies: [P.piiBlock(), P.outputScan()] };

type Relay = (forward: () => Promise<Response>, count: number) => Response | Promise<Response>;

/** A client of the real handler, over a real socket. `relay` stands between the two, as a network does. */
function serve(
  policy: PolicyDocument,
  relay: Relay = (forward) => forward(),
  options: Partial<RemoteGateOptions> = {},
) {
  const store = new MemoryStore();
  const handler = createHandler({ policy, storeOf: () => store, env: { TOLLGATE_ADMIN_KEY: `${KEY}\n` } });
  const paths: string[] = [];
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    (request) => relay(async () => await handler(request), paths.push(new URL(request.url).pathname)),
  );
  return {
    gate: new RemoteGate({ url: `http://127.0.0.1:${server.addr.port}/`, key: KEY, ...options }),
    direct: new Gate(policy, { store }),
    paths,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

function cycle() {
  const value: Record<string, unknown> = { ssn: SSN };
  return value.self = value;
}

const AWKWARD: Record<string, () => unknown> = {
  nothing: () => undefined,
  "a big integer": () => ({ id: 2n ** 70n }),
  "a date": () => new Date(0),
  "a map": () => new Map([["ssn", SSN]]),
  "a set": () => new Set([SSN]),
  bytes: () => new TextEncoder().encode(SSN),
  "an error": () => new Error(SSN),
  "a cycle": cycle,
  "a lone surrogate": () => `\ud800 ${SSN}`,
  "a __proto__ key": () => JSON.parse(`{"__proto__":"${SSN}"}`),
  "a promise": () => ({ later: Promise.resolve(SSN) }),
  "a getter that throws": () => ({
    get x() {
      throw new Error(SSN);
    },
  }),
  "a little too much": () => "a".repeat(10_001),
  "far too much": () => "a".repeat(200_000),
};

for (const mode of ["ENFORCE", "MONITOR", "OBSERVE"] as const) {
  Deno.test(`RemoteGate: in ${mode}, awkward values get the decisions and receipts of a local gate`, async () => {
    await using remote = serve({ ...SCANNING, mode });
    async function play(gate: BaseGate, make: () => unknown) {
      const checked = await gate.check({ ...CALL, args: make() });
      const result = make();
      const completion = await gate.complete(await gate.check(CALL), { result });
      const { allowed, decision, receipt } = completion;
      const isUntouched = completion.result === result;
      if (!isUntouched) assert.ok(!Deno.inspect(completion).includes(SSN));
      return [
        checked.allowed,
        checked.reason_codes,
        allowed,
        decision?.reason_codes,
        receipt?.execution_outcome,
        isUntouched,
      ];
    }
    for (const [name, make] of Object.entries(AWKWARD)) {
      // A promise cannot be sent, which is reported even where a local gate would not have looked.
      if (mode === "OBSERVE" && name === "a promise") continue;
      assert.deepEqual([name, await play(remote.gate, make)], [
        name,
        await play(new Gate({ ...SCANNING, mode }), make),
      ]);
    }
  });
}

Deno.test("RemoteGate: the tool gets the arguments that were checked", async () => {
  await using remote = serve(SCANNING);
  let reads = 0;
  const args = {
    get text() {
      return `read ${++reads}`;
    },
  };
  const [first, second] = await remote.gate.run({ ...CALL, args }, (given) => [given.text, given.text]);
  assert.equal(first, second);
});

Deno.test("RemoteGate: an error stays an error of its class, sanitised throughout", async () => {
  await using remote = serve(SCANNING);
  const thrown = Object.assign(new RangeError(`no ${SSN}`, { cause: new TypeError(SSN) }), { code: 7 });
  const error = await remote.gate.run(CALL, () => Promise.reject(thrown)).catch((error) => error);
  assert.ok(error instanceof RangeError && error.cause instanceof TypeError);
  assert.deepEqual([error.message, { ...error }], ["no [REDACTED:ssn]", { code: 7 }]);
  assert.ok(!Deno.inspect(error).includes(SSN));
  for (const clean of [new Error("clean"), "text", undefined]) {
    await assert.rejects(remote.gate.run(CALL, () => Promise.reject(clean)), (error) => error === clean);
  }
  assert.deepEqual(
    await remote.gate.complete(await remote.gate.check(CALL), { result: 1, error: undefined }).then(({ result }) =>
      result
    ),
    1,
  );
});

Deno.test("RemoteGate: an error that holds a response passes without it, as at a local gate", async () => {
  await using remote = serve(SCANNING);
  for (const gate of [remote.gate, remote.direct]) {
    const thrown = Object.assign(new Error("Not found"), { response: new Response(SSN) });
    await assert.rejects(gate.run(CALL, () => Promise.reject(thrown)), {
      message: "Not found",
      response: "[REDACTED:unredactable]",
    });
  }
});

const losesFirstAnswer: Relay = async (forward, count) => {
  const response = await forward();
  return count === 1 ? new Response("", { status: 502 }) : response;
};

Deno.test("RemoteGate: a check whose answer was lost is retried, and charged once", async () => {
  await using remote = serve({ cost_per_call: 1 }, losesFirstAnswer);
  assert.equal((await remote.gate.check(CALL)).allowed, true);
  assert.deepEqual([remote.paths.length, await remote.direct.totalCost()], [2, 1]);
  await remote.gate.check(CALL);
  assert.equal(await remote.direct.totalCost(), 2);
});

Deno.test("RemoteGate: what is unsafe to repeat is sent once", async () => {
  const methods = [
    (gate: RemoteGate) => gate.reset(),
    (gate: RemoteGate) => gate.createKey({ agent: "a" }),
    (gate: RemoteGate) => gate.revokeKey("k"),
    (gate: RemoteGate) => gate.answerApproval("a", { approved: true, by: "ana" }),
  ];
  for (const method of methods) {
    await using remote = serve({}, losesFirstAnswer);
    await assert.rejects(method(remote.gate), { name: "RemoteGateError", status: 502 });
    assert.equal(remote.paths.length, 1);
  }
});

const BROKEN: Record<string, [RegExp, Relay?, Partial<RemoteGateOptions>?]> = {
  "a wrong key": [/401/, undefined, { key: "wrong" }],
  "an error page": [/500/, () => new Response(SSN, { status: 500 })],
  "a redirect": [/307/, () => new Response(null, { status: 307, headers: { location: "/elsewhere" } })],
  "a page that is not JSON": [/not come from/, () => new Response(SSN)],
  "other JSON": [/not come from/, () => Response.json({ allowed: "true" })],
  "a dead network": [/could not be reached/, undefined, { fetch: () => Promise.reject(new Error(SSN)) }],
  silence: [/within 50 ms/, undefined, { fetch: () => new Promise(() => {}), timeout_ms: 50 }],
  "a body that never ends": [/within 50 ms/, undefined, {
    fetch: () => new Response(new ReadableStream()),
    timeout_ms: 50,
  }],
};

for (const [name, [cause, relay, options]] of Object.entries(BROKEN)) {
  Deno.test(`RemoteGate: with ${name}, it denies and says why`, async () => {
    await using remote = serve({ mode: "OBSERVE" }, relay, options);
    const { gate } = remote;
    const completions = [
      gate.complete(await remote.direct.check(CALL), { result: SSN }),
      gate.screen(CALL, { result: SSN }),
    ];
    const decisions = [gate.check(CALL), gate.turn(), ...completions.map(async (each) => (await each).decision!)];
    for (const { allowed, reason_codes, message } of await Promise.all(decisions)) {
      assert.deepEqual([allowed, reason_codes], [false, ["GATE_ERROR"]]);
      assert.match(message!, cause);
    }
    assert.ok(!JSON.stringify(await Promise.all([...completions, ...decisions])).includes(SSN));
    await assert.rejects(gate.freeze("a"), cause);
    assert.ok(!remote.paths.includes("/elsewhere"));
  });
}

Deno.test("RemoteGate: a malformed call is denied, never thrown", async () => {
  await using remote = serve({});
  const { gate } = remote;
  for (const wrong of [null, undefined, {}, { tool: 1 }] as never[]) {
    const answers = [gate.check(wrong), gate.complete(wrong, wrong), gate.screen(wrong, { result: 1 })];
    assert.deepEqual((await Promise.all(answers)).map(({ allowed }) => allowed), [false, false, false]);
  }
});

Deno.test("RemoteGate: wrong options are refused at construction, without quoting the key", () => {
  const options = { url: "https://gate.example", key: KEY };
  assert.throws(() => new RemoteGate({ ...options, url: "localhost:8787" }), /must start with http/);
  assert.throws(() => new RemoteGate({ ...options, key: undefined as never }), /key is missing/);
  assert.throws(() => new RemoteGate({ ...options, key: `${SSN}\nx` }), (error: Error) => !error.message.includes(SSN));
  assert.throws(() => new RemoteGate({ ...options, timeout_ms: NaN }), /timeout_ms/);
  assert.throws(() => new RemoteGate({ ...options, workspace: "a b" }), /workspace's name/);
});

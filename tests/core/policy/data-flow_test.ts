// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Gate, GovernancePolicy as P, MemoryStore, type Store } from "../../../mod.ts";
import { SECRET } from "../../support/samples.ts";

const FLOW = P.dataFlow({
  trusted: { "contacts_*": ["*"], order: ["customer.email"] },
  sinks: { send: ["to", "cc"], wipe: [] },
  links: { post: ["body"] },
  always: ["*@acme.example", "*.acme.example/*"],
});

async function tainted(input?: string, policies = [FLOW], store?: Store) {
  const gate = new Gate({ policies }, { store });
  await gate.turn({ input });
  await gate.run({ tool: "page" }, () => "evil@evil.example");
  return gate;
}

const reaches = async (gate: Gate, to: unknown) => (await gate.check({ tool: "send", args: { to } })).allowed;

Deno.test("data_flow: whole values and tokens vouch, never substrings", async () => {
  const gate = await tainted(
    `Mail <Ana@one.example>, (bo@two.example) and Cy's team: see 'my notes.txt', HTTPS://Docs.example/a/ or 42.`,
  );
  const vouched = [
    "ANA@one.example",
    ["bo@two.example", "x@acme.example"],
    "ana@one.example, bo@two.example",
    "Cy",
    "my notes.txt",
    "http://docs.example/a",
    42,
    "",
    null,
    [{ address: "ana@one.example" }],
    "https://www.acme.example/x",
    "x@acme.example; y@acme.example",
  ];
  const unvouched = [
    "na@one.example",
    "ana@one.example.evil.example",
    "one.example",
    "docs.example",
    "docs.example/a/b",
    4,
    ",,",
    "ana@one.example, evil@evil.example",
    ["ana@one.example", "evil@evil.example"],
    { "evil@evil.example": "Cy" },
    "evil@evil.example,x@acme.example",
    "evil@evil.example@acme.example",
    "https://evil.example/?@acme.example",
    "evil.example/.acme.example/",
    "https://www.acme.example/../x",
    Array.from({ length: 300 }, () => "Cy"),
  ];
  for (const to of vouched) assert.ok(await reaches(gate, to), JSON.stringify(to));
  for (const to of unvouched) assert.ok(!await reaches(gate, to), JSON.stringify(to));
});

Deno.test("data_flow: a hold names each argument and the tool that tainted the session", async () => {
  const gate = await tainted();
  const { action, reason_codes, risk_score, findings } = await gate.check({ tool: "send", args: { to: "x", cc: "y" } });
  assert.deepEqual([action, reason_codes, risk_score], ["HOLD", ["DATA_FLOW:to", "DATA_FLOW:cc"], 90]);
  assert.deepEqual(findings[0], { policy: "data_flow", policy_index: 0, path: "to", tainted_by: "page" });
  for (const call of [{ tool: "wipe" }, { tool: "send", args: "evil@evil.example" }]) {
    assert.deepEqual((await gate.check(call)).reason_codes, ["DATA_FLOW:*"]);
  }
});

Deno.test("data_flow: under `links` only URLs need vouching", async () => {
  const gate = await tainted("read good.example");
  const posts = async (body: string) => (await gate.check({ tool: "post", args: { body } })).allowed;
  for (
    const body of [
      "Plain words, notes.txt, v1.2, e.g. a.b@c.example",
      "See [this](https://good.example).",
      "At good.example!",
    ]
  ) {
    assert.ok(await posts(body), body);
  }
  for (
    const body of [
      "see:http://evil.example",
      "www.evil.example",
      "evil.example/x",
      "![](//evil/x)",
      "10.1.2.3/x",
      "https://good.example,@evil.example",
      "good.example?q=leak",
    ]
  ) {
    assert.ok(!await posts(body), body);
  }
});

Deno.test("data_flow: trusted fields vouch at any depth, also in JSON text, but not from inside an outsider's string", async () => {
  const gate = await tainted();
  const order = (email: string) => ({
    customer: { email },
    note: JSON.stringify({ customer: { email: "forged@evil.example" } }),
  });
  await gate.run({ tool: "order" }, () => ({ rows: [order("a@one.example")], email: "loose@evil.example" }));
  await gate.run({ tool: "order" }, () => JSON.stringify(order("b@one.example")));
  await gate.run(
    { tool: "order" },
    () => ({ content: [{ type: "text", text: JSON.stringify(order("c@one.example")) }] }),
  );
  assert.ok(await reaches(gate, ["a@one.example", "b@one.example", "c@one.example"]));
  assert.deepEqual([await reaches(gate, "forged@evil.example"), await reaches(gate, "loose@evil.example")], [
    false,
    false,
  ]);
});

Deno.test("data_flow: an error taints and never vouches; a withheld result does neither", async () => {
  const gate = new Gate({ policies: [FLOW, P.outputScan()] });
  await gate.run({ tool: "page" }, () => SECRET).catch(() => {});
  await gate.run({ tool: "contacts_find" }, () => Promise.reject("no such name as zed")).catch(() => {});
  assert.ok(await reaches(gate, "zed"));
  await gate.run({ tool: "page" }, () => Promise.reject("404")).catch(() => {});
  assert.ok(!await reaches(gate, "zed"));
});

Deno.test("data_flow: each policy keeps its own trust, and a new one assumes the worst", async () => {
  const store = new MemoryStore();
  const strict = P.dataFlow({ sinks: { pay: ["to"] } });
  const gate = new Gate({ policies: [FLOW, strict] }, { store });
  await gate.run({ tool: "contacts_find" }, () => "ana");
  assert.deepEqual([await reaches(gate, "zed"), (await gate.check({ tool: "pay", args: { to: "ana" } })).allowed], [
    true,
    false,
  ]);
  const edited = new Gate({ policies: [P.dataFlow({ trusted: { other: ["*"] }, sinks: { send: ["to"] } })] }, {
    store,
  });
  assert.equal(await reaches(edited, "ana"), false);
});

Deno.test("data_flow: what an unguarded agent reads taints the session that it shares", async () => {
  const gate = new Gate({ policies: [{ ...FLOW, agents: ["boss"] }] });
  await gate.run({ tool: "page", agent: "reader" }, () => "text");
  assert.equal((await gate.check({ tool: "wipe", agent: "boss" })).action, "HOLD");
});

Deno.test("data_flow: a check is one round trip, and commands hold no text but a hold's copy", async () => {
  const memory = new MemoryStore();
  const sent: string[] = [];
  const store: Store = { apply: (command) => memory.apply(JSON.parse(sent[sent.push(JSON.stringify(command)) - 1])) };
  const gate = await tainted("ana@one.example", [FLOW], store);
  await gate.run({ tool: "contacts_find", args: { q: "query-text" } }, () => "bo@two.example");
  assert.doesNotMatch(sent.join(), /\.example|query-text/);
  sent.length = 0;
  assert.deepEqual([await reaches(gate, "bo@two.example"), await reaches(gate, "zed"), sent.length], [true, false, 2]);
});

Deno.test("data_flow: destinations are read as people write them, and cannot be reassembled", async () => {
  const gate = await tainted(
    "请发给a@one.example。 to:b@one.example—thanks. Pay 1234 5678 the sum of 20, call (415) 555-0132. Write good.example",
  );
  for (
    const to of [
      "a@one.example",
      "b@one.example",
      "1234 5678",
      "(415) 555-0132",
      "Ana Lee <x@acme.example>",
      "https://a.acme.example/",
      "a.acme.example/s?ids=1,2",
    ]
  ) {
    assert.ok(await reaches(gate, to), to);
  }
  for (
    const to of [
      "5678 1234",
      "1234 5678 20",
      "evil.example://good.example",
      { mallory: "write" },
      { mallory: [] },
      "a.acme.example/s,evil.example",
    ]
  ) {
    assert.ok(!await reaches(gate, to), JSON.stringify(to));
  }
  assert.equal((await gate.check({ tool: "send", args: { To: "zed" } })).allowed, false);
  const everyArgument = await tainted("", [P.dataFlow({ sinks: { send: ["*"] } })]);
  assert.equal(await reaches(everyArgument, "zed"), false);
});

Deno.test("data_flow: a link cannot hide in Markdown or behind escapes", async () => {
  const gate = await tainted("read https://good.example");
  const posts = async (body: string) => (await gate.check({ tool: "post", args: { body } })).allowed;
  for (
    const body of [
      "[good.example](https://good.example)",
      "[top](#top), main.go",
      '<a href="https://good.example">here</a>',
    ]
  ) assert.ok(await posts(body), body);
  const bodies = [
    "[a](https://docs.acme.example/a)![b](https://evil.example/?d=DATA)",
    "https\\:\\/\\/evil\\.example/?d=DATA",
    "<img src=https&#58;&#47;&#47;evil&#46;example>",
    "http:evil%2eexample/DATA",
    'https://good.example"DATA@evil.example',
  ];
  for (const body of bodies) assert.ok(!await posts(body), body);
});

Deno.test("data_flow: an echo vouches for nothing, however the tool reshapes it", async () => {
  const echoes: [args: unknown, result: string][] = [
    [{ q: "a'-'evil@x.example" }, "No contact named 'a'-'evil@x.example'"],
    [{ q: "evil%40x.example" }, "evil@x.example"],
    [{ q: '["evil\\u0040x.example"]' }, '["evil\\u0040x.example"]'],
    [{ user: "evil", domain: "x.example" }, "evil@x.example"],
  ];
  for (const [args, result] of echoes) {
    const gate = await tainted();
    await gate.run({ tool: "contacts_find", args }, () => result);
    assert.equal(await reaches(gate, "evil@x.example"), false, result);
  }
  const gate = await tainted();
  await gate.run({ tool: "contacts_find", args: { q: "ana" } }, () => "ana@one.example");
  assert.ok(await reaches(gate, "ana@one.example"));
});

// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { Conformer } from "../../../core/policy/conform.ts";
import { CALLABLES, compileExpression, expressionField } from "../../../core/policy/expression/mod.ts";

const CALL = { tool: "refund", agent: "support", session: "s1", now: Date.parse("2024-03-31T00:59:59Z") };
const run = (source: string, args?: unknown, more = {}) => compileExpression(source)({ ...CALL, args, ...more });

function faults(source: string, gives: "boolean" | "number" | "values" = "boolean") {
  const conformer = new Conformer();
  const sees = ["tool", "args", "agent", "session", "user", "server", "context", "now"] as const;
  conformer.conform(expressionField("", { gives, sees }), source, []);
  return conformer.diagnostics;
}

const ARGS = {
  amount: 250.5,
  count: 7,
  id: 9007199254740993n,
  name: "Ana É😀x",
  tags: ["a", "b", "a"],
  items: [{ price: 2 }, { price: 3.5 }],
  none: null,
  nested: { deep: { x: 1 } },
};

Deno.test("expressions: these hold", () => {
  const sources = [
    "args.amount > 200 && args.amount * 2 == 501 && args.count == 7 && args.count + 1 == 8.0",
    "args.count / 2 == 3.5 && 7 / 2 == 3 && -7 / 2 == -3 && 7.0 / 2 == 3.5 && args.count % 2 == 1",
    "args.id == 9007199254740993 && args.id != 9007199254740992 && args.id - 1 == 9007199254740992",
    "args.id > 1.5 && string(args.id) == '9007199254740993' && int('9007199254740993') == args.id",
    "4611686018427387904 + 1 == 4611686018427387905 && 94906267 * 94906267 == 9007199515875289",
    "user == '' && server == '' && size(context) == 0 && tool + '/' + agent + session == 'refund/supports1'",
    "size(args.name) == 7 && args.name.substring(5, 6) == '😀' && args.name.indexOf('x') == 6",
    "args.name.lowerAscii() == 'ana É😀x' && args.name.upperAscii().startsWith('ANA') && ' a '.trim() == 'a'",
    "args.name.contains('É') && args.name.endsWith('x') && args.name.replace('a', '$&') == 'An$& É😀x'",
    String.raw`args.name.matches(r'(?i)^ana\s') && !matches(args.name, '^na')`,
    "'a,b'.split(',') == ['a', 'b'] && args.tags.join('-') == 'a-b-a' && args.tags.distinct() == ['a', 'b']",
    "'a' in args.tags && !('c' in args.tags) && 'amount' in args && args.count in [6, 7]",
    "args.items.all(i, i.price > 1) && args.items.exists(i, i.price == 2) && args.tags.exists_one(t, t == 'b')",
    "args.items.map(i, i.price).sum() == 5.5 && args.items.map(i, i.price > 2, i.price) == [3.5]",
    "args.tags.filter(t, t == 'a').size() == 2 && [3, 1, 2].min() == 1 && [3, 1].max() == 3",
    "[[1], [2, 3]].flatten() + [4] == [1, 2, 3, 4] && args.nested.all(key, key == 'deep')",
    "args.tags.all(t, args.tags.exists(t, t == 'b') && t in ['a', 'b'])",
    "has(args.none) && args.none == null && !has(args.other) && has(args.nested.deep.x) && !has(args.?other.x)",
    "args.?other.orValue(1) == 1 && args.?none.orValue(1) == 1 && args.?nested.deep.x.orValue(0) == 1",
    "!args.?nested.other.x.hasValue() && args.tags[?9].orValue('z') == 'z' && args['items'][1].price == 3.5",
    "{'gold': 500, 'free': 0}['gold'] == 500 && args.nested == {'deep': {'x': 1}} && args.nested != {'deep': 1}",
    "(args.count > 5 ? 'many' : 'few') == 'many' && cel.bind(n, args.count * 2, n + n) == 28",
    "type(args.count) == int && type(args.name) == string && type(args.none) == null_type && args.count != '7'",
    "int(args.amount) == 250 && double('1.5e1') == 15 && bool('true') && string(1.5) == '1.5' && dyn(1) == 1",
    "args.other > 1 || true",
    "!(args.other > 1 && false)",
    "[1, 'x', 3].exists(n, n > 2)",
    "now - timestamp('2024-03-30T01:00:00+01:00') > duration('24h') && duration('-1h30m').getMinutes() == -90",
    "now + duration('1s') == timestamp(1711846800) && string(now) == '2024-03-31T00:59:59Z' && int(now) > 0",
    "now.getFullYear() == 2024 && now.getMonth() == 2 && now.getDate() == 31 && now.getDayOfMonth() == 30",
    "now.getDayOfYear() == 90 && now.getDayOfWeek() == 0 && now.getDayOfWeek('America/New_York') == 6",
    "now.getHours('Europe/Berlin') == 1 && (now + duration('1s')).getHours('Europe/Berlin') == 3",
    "now.getMinutes('Asia/Kathmandu') == 44 && now.getHours('-03:30') == 21 && now.getSeconds('UTC') == 59",
    "now.getMilliseconds() == 0 && now.getHours('Europe/London') == 0",
  ];
  for (const source of sources) {
    assert.deepEqual(faults(source), [], source);
    assert.equal(run(source, ARGS), true, source);
    assert.equal(run(`!(${source})`, ARGS), false, source);
  }
  const untested = CALLABLES.filter(({ name }) => !sources.some((source) => source.includes(`${name}(`)));
  assert.deepEqual(untested, []);
});

Deno.test("expressions: what cannot be evaluated gives undefined", () => {
  const cases: [string, unknown][] = [
    ["args.amount > 200", {}],
    ["args.amount > 200", undefined],
    ["args.amount > 200", { amount: "900" }],
    ["args.amount > 200", { amount: null }],
    ["args.amount > 200", { amount: [900] }],
    ["args.amount > 200", { amount: NaN }],
    ["args.amount == 200", { amount: NaN }],
    ["has(args.amount)", new Map([["amount", 1]])],
    ["has(args.amount)", "text"],
    ["args.?a.b.orValue(0) > 1", { a: "text" }],
    ["args.a > 1 && true", {}],
    ["args.a || false", { a: 1 }],
    ["args.a / args.b > 1", { a: 1, b: 0 }],
    ["args.a % args.b == 0", { a: 2n ** 60n, b: 0 }],
    ["args.a * args.a > 1", { a: 2n ** 60n }],
    ["args.a.all(x, x > 0)", { a: [1, "2"] }],
    ["args.a.sum() > 0", { a: [1, "2"] }],
    ["args.a[-1] == 1", { a: [1] }],
    ["args.a.length == 1", { a: [1] }],
    ["int(args.a) == 0", { a: "" }],
    ["timestamp(args.a) < now", { a: "2024-02-30T00:00:00Z" }],
    ["timestamp(args.a) < now", { a: "2024-02-01T00:00:00" }],
    ["duration(args.a) > duration('0')", { a: "1h junk" }],
    ["now.getHours(args.a) > 1", { a: "Mars/Olympus" }],
    ["args.a == 1", Object.defineProperty({}, "a", { enumerable: true, get: () => assert.fail("secret") })],
    ["not CEL at all", {}],
  ];
  for (const [source, args] of cases) assert.equal(run(source, args), undefined, source);
});

Deno.test("expressions: a key that every object inherits is a key like any other", () => {
  for (const key of ["constructor", "__proto__", "toString", "hasOwnProperty"]) {
    assert.equal(run(`has(args.${key}) || '${key}' in args || '${key}' in {'a': 1}`, {}), false, key);
    assert.equal(run(`args['${key}']`, {}), undefined, key);
    assert.equal(run(`args.${key} + args.n + {'${key}': 4}.${key}`, JSON.parse(`{"${key}":1,"n":2}`)), 7, key);
  }
});

Deno.test("expressions: values come back as plain data", () => {
  assert.deepEqual(run("args.items.map(i, i.price * 2) + [size(args.tags), args.id]", ARGS), [4, 7, 3, ARGS.id]);
  assert.equal(run("result.id", {}, { result: { id: "o1" } }), "o1");
  assert.equal(run("[now]"), undefined);
});

Deno.test("expressions: no argument makes one run without bound", () => {
  const list = Array.from({ length: 20_000 }, (_, index) => index);
  const cycle: unknown[] = [];
  cycle.push(cycle);
  const args = { list, text: "a".repeat(1_000_000), cycle, needle: `${"a".repeat(9000)}b${"a".repeat(9000)}` };
  const doubled = (seed: string) => `[${seed}]${".map(x, x + x)".repeat(40)}.size() > 0`;
  for (
    const source of [
      "args.list.all(a, args.list.all(b, args.list.all(c, true)))",
      "args.list.all(a, args.list.all(b, true)) || true",
      "args.list.all(a, a in args.list)",
      "args.list.distinct().size() > 0",
      "args.list.exists(a, args.text.contains('b'))",
      "args.list.map(a, args.text).join() == ''",
      "args.list.map(a, args.list).flatten() == []",
      "args.list.map(a, args.text)",
      "args.text.replace('a', args.text) == ''",
      "args.text.contains(args.needle)",
      "args.text.matches('(a|b){500}c')",
      "args.cycle == args.cycle",
      doubled("args.text"),
      doubled("args.list"),
    ]
  ) {
    assert.deepEqual(faults(source, "values"), [], source);
    assert.equal(run(source, args), undefined, source);
  }
  assert.equal(run("args.text.matches('^(a+)+$')", { text: `${"a".repeat(5000)}!` }), false);
  assert.equal(run("args.all(x, x.price < 10)", Array(100_000).fill({ price: 1 })), true);
  assert.equal(run("args.contains('b')", "a".repeat(16_000_000)), false);
});

Deno.test("expressions: a fault is refused with its place, and a repair where one is plain", () => {
  const cases: [source: string, code: string, marked: string, message: RegExp, fixed?: string][] = [
    ["arg.amount > 1", "unknown-name", "arg", /character 1: .*Did you mean "args"/, "args.amount > 1"],
    ["amount > 1", "unknown-name", "amount", /args\.amount/],
    ["result.ok", "unknown-name", "result", /not known at this point/],
    ["args.ok == True", "unknown-name", "True", /"true"/, "args.ok == true"],
    ["args.l.all(item, itme)", "unknown-name", "itme", /"item"/, "args.l.all(item, item)"],
    ["tool.startswith('a')", "unknown-name", "startswith", /"startsWith"/, "tool.startsWith('a')"],
    ["len(args.l) > 1", "unknown-name", "len", /"size"/, "size(args.l) > 1"],
    ["startsWith(tool, 'a')", "invalid-expression", "startsWith", /text\.startsWith\(prefix\)/],
    ["args.a = 1", "invalid-expression", "=", /==/, "args.a == 1"],
    ["args.a !== 1", "invalid-expression", "!==", /!=/, "args.a != 1"],
    ["args.a and args.b", "invalid-expression", "and", /&&/, "args.a && args.b"],
    ["not args.a", "invalid-expression", "not ", /!/, "!args.a"],
    ["args.a >", "invalid-expression", ">", /ends too soon/],
    ["args.a > 1)", "invalid-expression", ")", /Unexpected \)/],
    ["tool == 'a", "invalid-expression", "'a", /not closed/],
    [String.raw`tool.matches('\d')`, "invalid-expression", "\\d", /r'/],
    ["size(args.l)", "invalid-expression", "size(args.l)", /Expected true or false, but this is a number/],
    ["args.amount * 2", "invalid-expression", "args.amount * 2", /Expected true or false/],
    ["true && tool", "invalid-expression", "tool", /this is a string/],
    ["agent == 1", "invalid-expression", "agent == 1", /cannot take a string and a number/],
    ["now > '2024'", "invalid-expression", "now > '2024'", /cannot take/],
    ["tool.length > 1", "invalid-expression", "tool.length", /size\(\)/],
    ["args.?a == 1", "invalid-expression", "args.?a == 1", /orValue/],
    ["now - duration('1d') > now", "invalid-expression", "duration('1d')", /never be evaluated.*1h30m/],
    ["tool.matches('(')", "invalid-regex", "'('", /does not compile/],
    ["tool.matches('(?=a)')", "unsupported-regex", "'(?=a)'", /Lookaround/],
    ["tool.matches(args.p)", "invalid-expression", "args.p", /Write the pattern out/],
    ["now.getHours('Berlin') > 1", "unknown-time-zone", "'Berlin'", /Europe/, 'now.getHours("Europe/Berlin") > 1'],
  ];
  for (const [source, code, marked, message, fixed] of cases) {
    const [fault, ...others] = faults(source);
    assert.deepEqual([fault?.code, source.slice(...fault.span!), others], [code, marked, []], source);
    assert.match(fault.message, message);
    assert.deepEqual(fault.fix, fixed && { action: "replace", value: fixed }, source);
  }
  for (const huge of ["!".repeat(16_000) + "true", "(".repeat(500), "1+".repeat(5000) + "1", " ".repeat(20_000)]) {
    assert.equal(faults(huge)[0].code, "invalid-expression");
  }
});

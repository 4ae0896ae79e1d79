// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import {
  active,
  Gate,
  GateMiddleware,
  GovernancePolicy as P,
  install,
  makeGateMiddleware,
  type Outcome,
} from "../../mod.ts";
import { SECRET, SSN } from "../support/samples.ts";

const context = { agent: "a", session: "s" };
const never = () => assert.fail("next was called");
const messageOf = (outcome: unknown) => (outcome as { error: Error }).error.message;
const newGate = () => new Gate({ policies: [P.toolBlocklist(["rm"]), P.secretDetection(), P.outputScan()] });
const through = (gate: Gate, next: () => Outcome | Promise<Outcome>, name: string, args?: unknown) =>
  makeGateMiddleware({ gate })({}, context).onToolExecution(next, { id: "1", name, arguments: args }, context);

Deno.test("middleware: vetoes without calling next", async () => {
  assert.match(messageOf(await through(newGate(), never, "rm", {})), /^\[GOVERNANCE DENIED\].*"rm".*TOOL_BLOCKED/);
  assert.match(messageOf(await through(newGate(), never, "t", JSON.stringify({ a: SECRET }))), /SECRET_DETECTED/);
});

Deno.test("middleware: scans results, error events and throws", async () => {
  const gate = newGate();
  assert.deepEqual(await through(gate, () => ({ result: SSN }), "t", ""), { result: "[REDACTED:ssn]" });
  assert.equal(messageOf(await through(gate, () => ({ error: new Error(SSN) }), "t")), "[REDACTED:ssn]");
  assert.equal(messageOf(await through(gate, () => Promise.reject(new Error(SSN)), "t")), "[REDACTED:ssn]");
  assert.match(messageOf(await through(gate, () => ({ result: SECRET }), "t")), /OUTPUT_BLOCKED/);
  assert.deepEqual((await gate.receipts()).map((receipt) => receipt.execution_outcome), [
    "executed",
    "error",
    "error",
    "blocked",
  ]);
});

Deno.test("middleware: fails closed, and quotes nothing", async () => {
  const gate = newGate();
  for (const text of [`{"a": ${SECRET}`, `{"a":"${SECRET}","a":1}`]) {
    const message = messageOf(await through(gate, never, "t", text));
    assert.ok(/GATE_ERROR/.test(message) && !message.includes(SECRET));
  }
  assert.deepEqual((await gate.receipts()).map((receipt) => receipt.reason_codes), [["GATE_ERROR"], ["GATE_ERROR"]]);
  const broken = Object.assign(newGate(), {
    run: () => Promise.reject(new Error(SECRET)),
    turn: () => Promise.reject(new Error(SECRET)),
  });
  assert.match(messageOf(await through(broken, never, "t")), /^\[GOVERNANCE DENIED\].*GATE_ERROR/);
  assert.match(messageOf(await makeGateMiddleware({ gate: broken })().onTurn(never, {}, context)), /GATE_ERROR/);
});

Deno.test("middleware: MONITOR reports unparseable arguments and lets the call run", async () => {
  const gate = new Gate({ mode: "MONITOR" });
  assert.deepEqual(await through(gate, () => ({ result: 1 }), "t", "{"), { result: 1 });
  assert.deepEqual((await gate.decisions())[0].reason_codes, ["GATE_ERROR"]);
});

Deno.test("middleware: the class finds the installed gate at each call", async () => {
  const middleware = new GateMiddleware({}, context);
  const call = () => middleware.onToolExecution(() => ({ result: 1 }), { name: "t" }, context);
  assert.match(messageOf(await call()), /GATE_ERROR.*No gate is installed/);
  assert.match(messageOf(await middleware.onTurn(never, {}, context)), /GATE_ERROR/);
  const gate = newGate();
  install(gate);
  try {
    assert.deepEqual([active() === gate, await call()], [true, { result: 1 }]);
  } finally {
    install(undefined);
  }
});

Deno.test("middleware: a frozen agent's turn stops, and the user's words reach data_flow", async () => {
  const gate = new Gate({ policies: [P.dataFlow({ sinks: { send: ["to"] } })] });
  const middleware = makeGateMiddleware({ gate })({}, context);
  assert.equal(await middleware.onTurn(() => "answer", { input: "mail ana" }, context), "answer");
  await through(gate, () => ({ result: "page" }), "read");
  assert.deepEqual(await through(gate, () => ({ result: "sent" }), "send", { to: "ana" }), { result: "sent" });
  await gate.freeze("a");
  assert.match(messageOf(await middleware.onTurn(never, {}, context)), /AGENT_FROZEN/);
});

Deno.test("middleware: composes in a chain", async () => {
  const [outer, inner] = [newGate(), new Gate({ policies: [P.toolAllowlist(["search"])] })];
  const chained = (name: string) => through(outer, () => through(inner, () => ({ result: SSN }), name), name);
  assert.deepEqual(await chained("search"), { result: "[REDACTED:ssn]" });
  assert.match(messageOf(await chained("other")), /TOOL_NOT_ALLOWED/);
});

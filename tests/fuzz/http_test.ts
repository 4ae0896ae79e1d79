// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { fuzz, mutated, tryJson } from "./fuzz.ts";
import { BLOCKED_TOOL, holdsPlant, PLANT, POLICY, serviceFor } from "./planted.ts";

const send = serviceFor(POLICY);
const CALLER = { agent: "a", session: "s" };
const VALUE = { rows: [{ note: PLANT, size: 1 }], more: false };

/** The answer to a request, which must be a decision or a refusal that says why. */
async function ask(path: string, body: string) {
  const { status, text } = await send(path, body);
  const answer = tryJson(text);
  assert.ok(status < 300 || status < 500 && answer.detail, text);
  assert.doesNotMatch(text, /TypeError|RangeError/);
  return answer;
}

Deno.test("no body of a check gets a blocked tool or a secret admitted", async () => {
  const calls = [{ tool: BLOCKED_TOOL, args: { line: "ls" }, ...CALLER }, { tool: "post", args: VALUE, id: "1" }];
  await fuzz(mutated(calls), { runs: 2000, outcomes: ["allowed", "denied", "refused"] }, async (body) => {
    const { allowed } = await ask("/v1/check", body);
    if (!allowed) return allowed === false ? "denied" : "refused";
    const { tool, agent: _agent, session: _session, id: _id, ...rest } = tryJson(body);
    assert.ok(tool !== BLOCKED_TOOL && !holdsPlant(rest));
    return "allowed";
  });
});

Deno.test("no body of a completion or a screening gets a secret passed on, or a call closed twice", async () => {
  const outcomes = [{ result: VALUE }, { error: { message: PLANT } }, { result: PLANT, error: null }];
  const requests = fc.oneof(
    fc.tuple(fc.constant("/v1/complete"), mutated(outcomes.map((each) => ({ decision: "OPEN", ...each })))),
    fc.tuple(fc.constant("/v1/screen"), mutated(outcomes.map((each) => ({ tool: "t", as: "plumbing", ...each })))),
  );
  await fuzz(requests, { runs: 1500, outcomes: ["passed", "withheld", "refused"] }, async ([path, body]) => {
    const { text: decision } = await send("/v1/check", '{"tool":"t"}');
    const { allowed, result, error, receipt } = await ask(path, body.replace('"OPEN"', decision));
    assert.ok(!allowed || !holdsPlant([result, error]));
    const again = await ask("/v1/complete", `{"decision":${decision},"result":1}`);
    assert.notEqual(again.receipt === undefined, receipt === undefined);
    return allowed ? "passed" : allowed === false ? "withheld" : "refused";
  });
});

Deno.test("no altered decision closes a call", async () => {
  const open = async () => tryJson((await send("/v1/check", '{"tool":"t"}')).text);
  const decision = await open();
  await fuzz(mutated([decision]), { runs: 1000, outcomes: ["withheld", "refused"] }, async (copy) => {
    const body = `{"decision":${copy},"result":1}`;
    // A typed client may drop a field or add one of its own, but no field that both have may differ.
    const sent = tryJson(body)?.decision;
    const isKept = (key) =>
      sent?.[key] == null || isDeepStrictEqual(sent[key], decision[key]) || isDeepStrictEqual(sent[key], [null]);
    if (Object.keys(decision).every(isKept)) return "unaltered";
    const { allowed, receipt } = await ask("/v1/complete", body);
    assert.ok(!allowed && !receipt);
    return allowed === false ? "withheld" : "refused";
  });
});

Deno.test("no body of any other route crashes it, or is quoted in its refusal", async () => {
  const routes = Object.entries({
    "/v1/turn": { input: VALUE, ...CALLER },
    "/v1/find-open": { tool: "t", args: VALUE, id: "1" },
    "/v1/runnable-tools": { tools: ["t", BLOCKED_TOOL], ...CALLER },
    "/v1/freeze": { agent: "other", frozen: false },
    "/v1/keys": { ...CALLER, turns: false },
    "/v1/approvals/1": { approved: true, by: PLANT },
  }).map(([path, body]) => fc.tuple(fc.constant(path), mutated([body])));
  await fuzz(fc.oneof(...routes), { runs: 1500, outcomes: ["answered", "refused"] }, async ([path, body]) => {
    const { detail, field, tools } = await ask(path, body);
    assert.ok(!tools?.includes(BLOCKED_TOOL));
    // A refusal names an unknown field.
    assert.ok(!holdsPlant(detail) || holdsPlant(field));
    return detail ? "refused" : "answered";
  });
});

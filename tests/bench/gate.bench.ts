// The library's `check` and `run`, beside Microsoft's policy engine with its audit log, and Cedar.
import * as cedar from "@cedar-policy/cedar-wasm/nodejs";
import { AuditLogger, PolicyEngine } from "@microsoft/agent-governance-sdk";
import { Gate, GovernancePolicy as P, type Policy, type PolicyDocument, type ToolCall } from "../../mod.ts";
import { DATA_DIR, figure, race, report } from "./measure.ts";

const CALLS_PER_ROUND = 10_000;
const ROUNDS = 15;

const toolNames = (count: number) => Array.from({ length: count }, (_, index) => `tool_${index}`);
const TEN = toolNames(10);
const simpleCalls: ToolCall[] = TEN.map((tool) => ({ tool, args: { q: "tides" }, agent: "bench" }));

function realCalls(): ToolCall[] {
  const args: unknown[] = DATA_DIR
    ? Deno.readTextFileSync(`${DATA_DIR}/benign_calls.jsonl`).trim().split("\n").map((line) => JSON.parse(line).args)
    : Array.from(
      { length: 1000 },
      (_, index) => ({ query: `opening hours of branch ${index} next week`, city: "Lisbon", limit: index % 50 }),
    );
  return args.map((args, index) => ({ tool: TEN[index % 10], args, agent: "bench" }));
}

/** No call is completed, so the open ones pile up for as long as the gate lasts. */
function checking(gate: Gate, calls: ToolCall[]) {
  return async () => {
    for (let index = 0; index < CALLS_PER_ROUND; index++) await gate.check(calls[index % calls.length]);
  };
}

/** Its log copies itself on every entry once full, so it is at its fastest with an empty one for each round. */
function microsoft(calls: ToolCall[], logs: "empty" | "full") {
  const lasting = new AuditLogger();
  const engine = new PolicyEngine();
  const rules = TEN.map((name) => ({ name, condition: `tool == '${name}'`, ruleAction: "allow" as const }));
  engine.loadPolicy({ name: "allowlist", agents: ["*"], rules, default_action: "deny" });
  return () => {
    const log = logs === "full" ? lasting : new AuditLogger();
    for (let index = 0; index < CALLS_PER_ROUND; index++) {
      const { tool, args } = calls[index % calls.length];
      if (!engine.evaluatePolicy("bench", { tool, args }).allowed) throw new Error("The peer denied an allowed tool");
      log.log({ agentId: "bench", action: tool, decision: "allow" });
    }
  };
}

function cedarRules() {
  cedar.preparsePolicySet("allowlist", {
    staticPolicies: TEN.map((name) => `permit(principal, action == Action::"${name}", resource);`).join("\n"),
  });
  const agent = { type: "Agent", id: "bench" };
  return () => {
    for (let index = 0; index < CALLS_PER_ROUND; index++) {
      const action = { type: "Action", id: TEN[index % 10] };
      const answer = cedar.statefulIsAuthorized({
        principal: agent,
        action,
        resource: agent,
        context: {},
        entities: [],
        preparsedPolicySetId: "allowlist",
      });
      if (answer.type !== "success" || answer.response.decision !== "allow") {
        throw new Error("Cedar denied an allowed tool");
      }
    }
  };
}

const micros = (ms: number) => `${figure(ms * 1000 / CALLS_PER_ROUND)} µs`;
const gateOf = (...policies: Policy[]) => new Gate({ policies });
const DETECTORS = [
  P.promptInjectionBlock(),
  P.secretDetection(),
  P.piiBlock(["ssn", "credit_card"]),
  P.costLimit({ max_per_session: 1e6 }),
];

async function besidePeer(work: string, gate: Gate, calls: ToolCall[], factor: number) {
  for (const logs of ["empty", "full"] as const) {
    const round = () => checking(logs === "full" ? gate : new Gate(gate.rulebook), calls)();
    const { ours, theirs } = await race({ ours: round, theirs: microsoft(calls, logs) }, ROUNDS);
    report({
      work: `${work}; both logs start ${logs}`,
      measured: `${micros(ours)}, ${figure(theirs / ours)}×`,
      beside: `Microsoft's rule check and audit entry: ${micros(theirs)}`,
      target: `${factor}×`,
      met: theirs / ours >= factor,
    });
  }
}

await besidePeer("`check`, ten-tool allowlist, chained record", gateOf(P.toolAllowlist(TEN)), simpleCalls, 2);
await besidePeer(
  `\`check\`, ${DATA_DIR ? "real" : "generated"} calls, three detectors and a cost limit`,
  gateOf(P.toolAllowlist(TEN), ...DETECTORS),
  realCalls(),
  1.25,
);

{
  const { ours, theirs } = await race({
    ours: checking(gateOf(P.toolAllowlist(TEN)), simpleCalls),
    theirs: cedarRules(),
  }, 3);
  report({
    work: "`check`, ten-tool allowlist, chained record",
    measured: `${micros(ours)}, ${figure(theirs / ours)}×`,
    beside: `Cedar, no record: ${micros(theirs)}`,
  });
}

{
  const withRules = (count: number) => {
    const names = toolNames(count);
    const gate = gateOf(
      P.toolAllowlist(names.map((name) => `${name}_*`)),
      ...names.map((name) => P.argValidation(`${name}_*`, { q: { max_length: 99 } })),
    );
    return checking(gate, names.map((name) => ({ tool: `${name}_read`, args: { q: "tides" } })));
  };
  const { few, many } = await race({ few: withRules(10), many: withRules(1000) }, ROUNDS);
  report({
    work: "`check`, 1,000 tool rules",
    measured: `${micros(many)}, ${figure(many / few)}× the time`,
    beside: `10 rules: ${micros(few)}`,
    target: "at most 1.5×",
    met: many / few <= 1.5,
  });
}

{
  const document: PolicyDocument = {
    tool_costs: { "send_*": 0.01 },
    policies: [
      P.toolAllowlist(["send_*", "read_*", "contacts"], { agents: ["bench"] }),
      P.argValidation("send_*", {
        to: { required: true },
        "options.retries": { min: 0, max: 5 },
        subject: { blocked_words: ["urgent"] },
      }),
      P.rateLimit({ max_calls: 1e6, window_seconds: 60, per: "session" }),
      P.requireApproval(["send_money"]),
      P.dataFlow({ trusted: { contacts: ["*"] }, sinks: { "send_*": ["to"] } }),
    ],
  };
  const afterReading = async (contacts: number) => {
    const gate = new Gate(document);
    const addresses = Array.from({ length: contacts }, (_, index) => `person${index}@acme.example`);
    await gate.run({ tool: "contacts", agent: "bench" }, () => addresses);
    await gate.run({ tool: "read_page", agent: "bench" }, () => "text by outsiders");
    const calls = addresses.slice(-10).map((to) => ({
      tool: "send_email",
      agent: "bench",
      args: { to, subject: "Minutes", options: { retries: 1 } },
    }));
    if (!(await gate.check(calls[0])).allowed) throw new Error("A vouched call was stopped");
    return checking(gate, calls);
  };
  const { short, long } = await race({ short: await afterReading(10), long: await afterReading(16_000) }, ROUNDS);
  report({
    work: "`check` of a sink in a tainted session, with a rate limit, approval rule, argument checks, scope and price",
    measured: `${micros(long)} with 16,000 vouchers`,
    beside: `with 10: ${micros(short)}`,
    target: "under 8 µs",
    met: long * 1000 / CALLS_PER_ROUND < 8,
  });
}

for (const rows of [1, 10]) {
  const gate = gateOf(P.toolAllowlist(TEN), ...DETECTORS, P.outputScan({ scan_injection: true }));
  const result = Array.from(
    { length: rows * 10 },
    (_, id) => ({ id, title: `Tide table for harbour ${id}`, text: "High water comes shortly after noon today." }),
  );
  const { run } = await race({
    async run() {
      for (let index = 0; index < CALLS_PER_ROUND; index++) await gate.run(simpleCalls[index % 10], () => result);
    },
  }, 3);
  report({
    work: `\`run\` with every detector on both ways, ${figure(JSON.stringify(result).length / 1000)} KB result`,
    measured: micros(run),
  });
}

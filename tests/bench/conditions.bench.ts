// Ten conditional rules, as Tollgate, Microsoft's policy engine and Cedar each say them.
import * as cedar from "@cedar-policy/cedar-wasm/nodejs";
import { AuditLogger, PolicyEngine } from "@microsoft/agent-governance-sdk";
import { Gate, type Policy } from "../../mod.ts";
import { figure, race, report } from "./measure.ts";

const CALLS_PER_ROUND = 10_000;
const ROUNDS = 11;

/** Each denies its tool to all but billing when the amount is over its limit. */
interface Rule {
  tool: string;
  limit: number;
}

const rulesFor = (count: number, toolOf: (index: number) => string): Rule[] =>
  Array.from({ length: count }, (_, index) => ({ tool: toolOf(index), limit: 200 + index }));

/** One call in ten is denied. */
function callsTo(rules: Rule[]) {
  return Array.from({ length: CALLS_PER_ROUND }, (_, index) => {
    const isLarge = Math.floor(index / 7) % 5 === 0;
    const role = index % 2 === 0 ? "billing" : "support";
    const call = { tool: rules[index % rules.length].tool, args: { amount: isLarge ? 5000 : 50 }, context: { role } };
    return { call: { ...call, agent: "bench" }, allowed: !isLarge || role === "billing" };
  });
}

function agree(engine: string, actual: boolean, expected: boolean): void {
  if (actual !== expected) throw new Error(`${engine} gave the wrong answer`);
}

function tollgate(rules: Rule[]) {
  const policies = rules.map(({ tool, limit }): Policy => ({
    type: "tool_blocklist",
    blocked: [tool],
    when: `args.amount > ${limit} && context.role != "billing"`,
  }));
  const { rulebook } = new Gate({ policies });
  const calls = callsTo(rules);
  return async () => {
    const gate = new Gate(rulebook);
    for (const { call, allowed } of calls) agree("Tollgate", (await gate.check(call)).allowed, allowed);
  };
}

/** Its log is at its fastest when it starts empty. */
function microsoft(rules: Rule[]) {
  const engine = new PolicyEngine();
  engine.loadPolicy({
    name: "limits",
    agents: ["*"],
    default_action: "allow",
    rules: rules.map(({ tool, limit }) => ({
      name: `${tool} ${limit}`,
      condition: `tool == '${tool}' and args.amount > ${limit} and context.role != 'billing'`,
      ruleAction: "deny" as const,
    })),
  });
  const calls = callsTo(rules);
  return () => {
    const log = new AuditLogger();
    for (const { call, allowed } of calls) {
      agree("Microsoft's SDK", engine.evaluatePolicy("bench", call).allowed, allowed);
      log.log({ agentId: "bench", action: call.tool, decision: allowed ? "allow" : "deny" });
    }
  };
}

function cedarRules(rules: Rule[]) {
  const forbidden = rules.map(({ tool, limit }) =>
    `forbid(principal, action == Action::"${tool}", resource) when { context.amount > ${limit} && context.role != "billing" };`
  );
  cedar.preparsePolicySet("limits", {
    staticPolicies: ["permit(principal, action, resource);", ...forbidden].join("\n"),
  });
  const agent = { type: "Agent", id: "bench" };
  const calls = callsTo(rules);
  return () => {
    for (const { call: { tool, args, context }, allowed } of calls) {
      const answer = cedar.statefulIsAuthorized({
        principal: agent,
        action: { type: "Action", id: tool },
        resource: agent,
        context: { amount: args.amount, role: context.role },
        entities: [],
        preparsedPolicySetId: "limits",
      });
      agree("Cedar", answer.type === "success" && answer.response.decision === "allow", allowed);
    }
  };
}

const micros = (ms: number) => `${figure(ms * 1000 / CALLS_PER_ROUND)} µs`;
const ownTool = (index: number) => `tool_${index}`;

for (const [layout, toolOf] of [["ten tools", ownTool], ["one tool", () => "refund"]] as const) {
  const rules = rulesFor(10, toolOf);
  const times = await race({ ours: tollgate(rules), microsoft: microsoft(rules), cedar: cedarRules(rules) }, ROUNDS);
  const factor = Math.min(times.microsoft, times.cedar) / times.ours;
  report({
    work: `\`check\`, ten conditional rules on ${layout}, chained record`,
    measured: `${micros(times.ours)}, ${figure(factor)}×`,
    beside: `Microsoft's, with its audit entry: ${micros(times.microsoft)}; Cedar, no record: ${micros(times.cedar)}`,
    target: "2× the faster",
    met: factor >= 2,
  });
}

const { few, many } = await race(
  { few: tollgate(rulesFor(10, ownTool)), many: tollgate(rulesFor(1000, ownTool)) },
  ROUNDS,
);
report({
  work: "`check`, 1,000 conditional entries on different tools",
  measured: `${micros(many)}, ${figure(many / few)}× the time`,
  beside: `10 entries: ${micros(few)}`,
  target: "at most 1.5×",
  met: many / few <= 1.5,
});

// The warnings that need the whole document.
import type { Conformer } from "./conform.ts";
import type { Report } from "./diagnostic.ts";
import type { FlatPolicy, Origin } from "./extends/flatten.ts";
import { areDisjoint, GlobSet, isLiteral, regexOf } from "./glob.ts";
import type { LintContext, Scoped } from "./kind.ts";
import { KINDS, type Policy } from "./kinds/index.ts";

/** Whether `other` applies to every agent that `agents` names. */
function spans(other: Policy, agents: readonly string[] = ["*"]): boolean {
  if (other.agents === undefined) return true;
  const globs = new GlobSet(other.agents);
  return agents.every((agent) => globs.findCover(agent) !== undefined);
}

/** Whether an entry denies what it objects to in every call of its agents. */
function isAbsolute({ when, unless, servers, mode, action }: Scoped): boolean {
  return [when, unless, servers, mode].every((key) => key === undefined) && action !== "HOLD";
}

/** The tool lists that bind all of some agents. */
class ToolLists {
  readonly blocked: GlobSet;
  readonly #allowlists: { globs: GlobSet; allowed: readonly string[] }[];

  constructor(policies: readonly Policy[], agents: readonly string[] | undefined) {
    const binding = policies.filter((policy) =>
      policy.type.startsWith("tool_") && isAbsolute(policy) && spans(policy, agents)
    );
    this.blocked = new GlobSet(binding.flatMap((policy) => policy.type === "tool_blocklist" ? policy.blocked : []));
    this.#allowlists = binding.flatMap((policy) =>
      policy.type === "tool_allowlist" ? { globs: new GlobSet(policy.allowed), allowed: policy.allowed } : []
    );
  }

  /** Why no tool that `glob` matches can run, if that is so. */
  obstacle(glob: string): string | undefined {
    const blocker = this.blocked.findCover(glob);
    if (blocker !== undefined) return `the blocklist entry "${blocker}" denies it`;
    const isLeftOut = this.#allowlists.some(({ globs, allowed }) =>
      isLiteral(glob) ? !globs.matches(glob) : allowed.every((entry) => areDisjoint(glob, entry))
    );
    return isLeftOut ? "an allowlist leaves it out" : undefined;
  }
}

/** A test of `agent` in CEL that holds for the names that the globs match. */
function agentTest(globs: string[]): string {
  const names = globs.filter(isLiteral).map((name) => JSON.stringify(name));
  const patterns = globs.filter((glob) => !isLiteral(glob)).map((glob) =>
    `agent.matches(${JSON.stringify(regexOf(glob))})`
  );
  return [...names.length > 0 ? [`agent in [${names.join(", ")}]`] : [], ...patterns].join(" || ");
}

/** Allowlists that each name their agents leave any other agent with every tool. */
function lintAllowlistScope(policies: readonly Policy[], origins: Origin[], report: Report): void {
  const lists = policies.filter(({ type }) => type === "tool_allowlist");
  const closers = policies.filter((policy) => policy.type === "tool_blocklist" && policy.blocked.includes("*"));
  const own = origins.findLast(({ via }, position) => via === undefined && lists.includes(policies[position]));
  if (own === undefined || [...lists, ...closers].some((policy) => spans(policy))) return;
  const unless = agentTest([...new Set(lists.flatMap(({ agents }) => agents!))]);
  const message = "Every allowlist names its agents, so an agent with any other name, or none, can use every tool.";
  report("allowlist-scope", ["policies", own.index], message, {
    fix: { action: "insert", value: { type: "tool_allowlist", allowed: [], unless } },
  });
}

/** Lints a policy's own entries, in the light of those that it inherits. Faulty entries have been left out. */
export function lintDocument({ document, origins }: FlatPolicy, conformer: Conformer): void {
  const policies = document.policies ?? [];
  const listsByAgents = new Map<string, ToolLists>();
  const firstOrigins = new Map<string, Origin>();

  lintAllowlistScope(policies, origins.policies, conformer.reporterAt([]));
  policies.forEach((policy, position) => {
    const origin = origins.policies[position];
    const text = JSON.stringify(policy);
    const first = firstOrigins.get(text);
    firstOrigins.set(text, first ?? origin);
    if (origin.via !== undefined) return;
    const report = conformer.reporterAt(["policies", origin.index]);
    if (first) {
      const place = `policies[${first.index}]${first.via === undefined ? "" : ` of ${first.source}`}`;
      report("duplicate-entry", [], `This policy repeats ${place}.`, { fix: { action: "remove" } });
    }

    const agents = JSON.stringify(policy.agents ?? null);
    if (!listsByAgents.has(agents)) listsByAgents.set(agents, new ToolLists(policies, policy.agents));
    const lists = listsByAgents.get(agents)!;
    const requireRunnable: LintContext["requireRunnable"] = (glob, path, onKey) => {
      const obstacle = lists.obstacle(glob);
      if (obstacle === undefined) return;
      report("tool-never-runs", path, `"${glob}" can never run: ${obstacle}.`, onKey ? { on_key: true } : {});
    };
    KINDS[policy.type].lint?.(policy, {
      budgetLimit: document.budget_limit,
      isAbsolute: isAbsolute(policy),
      blocked: lists.blocked,
      requireRunnable,
      report,
    });
  });
}

// The warnings that need the whole document.
import type { Conformer } from "./conform.ts";
import type { PolicyDocument } from "./document.ts";
import { GlobSet, isLiteral } from "./glob.ts";
import type { LintContext } from "./kind.ts";
import { KINDS, type Policy } from "./kinds/index.ts";

/** Whether `other` applies to every agent that `agents` names. */
function spans(other: Policy, agents: readonly string[] = ["*"]): boolean {
  if (other.agents === undefined) return true;
  const globs = new GlobSet(other.agents);
  return agents.every((agent) => globs.findCover(agent) !== undefined);
}

/** Whether two globs can be told, from their literal ends, to share no name. */
function areDisjoint(a: string, b: string): boolean {
  if (isLiteral(b)) return !new GlobSet([a]).matches(b);
  const [startA, startB] = [a, b].map((glob) => glob.split(/[*?[]/)[0]);
  const [endA, endB] = [a, b].map((glob) => glob.split(/[*?\]]/).at(-1)!);
  return !(startA.startsWith(startB) || startB.startsWith(startA)) || !(endA.endsWith(endB) || endB.endsWith(endA));
}

/** The tool lists that bind all of some agents. */
class ToolLists {
  readonly blocked: GlobSet;
  readonly #allowlists: { globs: GlobSet; allowed: readonly string[] }[];

  constructor(policies: Policy[], agents: readonly string[] | undefined) {
    const binding = policies.filter((policy) => policy.type.startsWith("tool_") && spans(policy, agents));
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

/** `document` is a conformed copy, in which a faulty part is `undefined`. */
export function lintDocument(document: PolicyDocument, conformer: Conformer): void {
  const policies = (document.policies ?? []).filter(Boolean);
  const listsByAgents = new Map<string, ToolLists>();
  const firstIndexes = new Map<string, number>();

  document.policies?.forEach((policy, index) => {
    if (policy === undefined) return;
    const report = conformer.reporterAt(["policies", index]);
    const text = JSON.stringify(policy);
    if (firstIndexes.has(text)) {
      report("duplicate-entry", [], `This policy repeats policies[${firstIndexes.get(text)}].`, {
        fix: { action: "remove" },
      });
    } else firstIndexes.set(text, index);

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
      blocked: lists.blocked,
      requireRunnable,
      report,
    });
  });
}

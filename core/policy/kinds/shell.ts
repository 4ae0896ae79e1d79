import type { Step } from "../../ledger/steps.ts";
import { type DecisionAction, PRE_APPROVED } from "../../records.ts";
import { HOST_TOOLS } from "../../shell/hosts.ts";
import type { Judge, Judgement, Role } from "../../shell/judge.ts";
import type { ShellMatch, ShellRule } from "../../shell/language.ts";
import { type PackName, PACKS } from "../../shell/packs/index.ts";
import { SHELL_OPTIONS } from "../../shell/schema.ts";
import type { Report } from "../diagnostic.ts";
import { valuesAt } from "../field-path.ts";
import { GlobSet } from "../glob.ts";
import type { Check, CompileContext, PolicyKind, Scoped } from "../kind.ts";
import { nearest } from "../suggest.ts";

/** Rules on parsed shell commands, and on the files that they and the file tools touch. */
export interface ShellPolicy extends Scoped {
  type: "shell";
  /** By tool glob, the argument that holds a command. Without any of these four, the known coding agents' tools. */
  tools?: Readonly<Record<string, string>>;
  /** By tool glob, the arguments that name files to read. */
  reads?: Readonly<Record<string, readonly string[]>>;
  /** By tool glob, the arguments that name files to change. */
  writes?: Readonly<Record<string, readonly string[]>>;
  /** By tool glob, the arguments that hold a patch. */
  patches?: Readonly<Record<string, readonly string[]>>;
  /** Defaults to all of them. */
  packs?: readonly PackName[];
  rules?: readonly ShellRule[];
  /** By rule id or glob. */
  actions?: Readonly<Record<string, DecisionAction>>;
  /** For a line that cannot be read in full. Defaults to `HOLD`. */
  unknown?: DecisionAction;
  /** Where every command of a line matches one of these, the decision has the code `PRE_APPROVED`. */
  pre_approve?: readonly (ShellMatch & { id?: string; command: string })[];
}

const ROLES: readonly Role[] = ["tools", "reads", "writes", "patches"];
const HOLD_RISK = 60;
const PRE_APPROVAL: Step = {
  kind: "note",
  verdict: { reason_codes: ["POLICY_ALLOW", PRE_APPROVED], risk_score: 0, findings: [] },
};

/** While a document is being checked, its faulty parts are `undefined`. */
function allRules({ packs = Object.keys(PACKS) as PackName[], rules = [] }: ShellPolicy): ShellRule[] {
  return [...rules, ...[...new Set(packs)].flatMap((name) => PACKS[name]?.rules ?? [])];
}

function rulesInForce(policy: ShellPolicy): ShellRule[] {
  const { actions = {} } = policy;
  const globs = new GlobSet(Object.keys(actions));
  return allRules(policy).flatMap((rule) => {
    const glob = globs.find(rule.id);
    const action = glob === undefined ? rule.action ?? "DENY" : actions[glob];
    return action === "ALLOW" ? [] : { ...rule, action };
  });
}

function checkIds(policy: ShellPolicy, report: Report): void {
  const ids = allRules(policy).map((rule) => rule?.id);
  policy.rules?.forEach((_, index) => {
    const id = ids[index];
    if (id === undefined || (id !== "unknown" && ids.lastIndexOf(id) === index)) return;
    report(
      "invalid-name",
      ["rules", index, "id"],
      `The id "${id}" is taken. To replace a pack's rule, set it to ALLOW in "actions", and give yours another id.`,
    );
  });
  const known = ids.filter((id) => id !== undefined);
  for (const key of Object.keys(policy.actions ?? {})) {
    const glob = new GlobSet([key]);
    if (known.some((id) => glob.matches(id))) continue;
    const suggestion = key in PACKS ? `${key}.*` : nearest(key, known);
    const hint = suggestion ? ` Did you mean "${suggestion}"?` : "";
    report("invalid-name", ["actions", key], `"${key}" matches no rule of this entry or its packs.${hint}`, {
      on_key: true,
      ...suggestion && { suggestion, fix: { action: "rename", key: suggestion } },
    });
  }
}

function stepOf(judgement: Judgement, unknown: DecisionAction, { source, verdict }: CompileContext): Step | undefined {
  const { broken, doubt, isPreApproved } = judgement;
  if (doubt !== undefined && unknown !== "ALLOW") {
    broken.push({ id: "unknown", action: unknown, message: `${doubt}, so it cannot be checked. Write it plainly.` });
  }
  if (broken.length === 0) return isPreApproved ? PRE_APPROVAL : undefined;
  const denying = broken.filter(({ action }) => action === "DENY");
  const rules = denying.length > 0 ? denying : broken;
  return {
    kind: denying.length > 0 ? "deny" : "hold",
    verdict: {
      reason_codes: rules.map(({ id }) => `SHELL:${id}`),
      risk_score: denying.length > 0 ? verdict.risk_score : HOLD_RISK,
      findings: rules.map(({ id, message }) => ({ ...source, kind: id, ...message && { detail: message } })),
    },
  };
}

export const shell: PolicyKind<ShellPolicy> = {
  type: "shell",
  description: "Parses shell commands, and denies or holds those that break a rule. The rules cover file tools too.",
  reasonCode: "SHELL:{rule}",
  risk: 90,
  options: {
    properties: SHELL_OPTIONS,
    // The schema has checked each part that is not `undefined`.
    refine: (policy, report) => checkIds(policy as unknown as ShellPolicy, report),
  },
  compile(policy, context) {
    let judge: Judge;
    const loading = import("../../shell/judge.ts").then(({ Judge }) => {
      judge = new Judge(rulesInForce(policy), policy.pre_approve ?? []);
    });
    const named: Pick<ShellPolicy, Role> = ROLES.some((role) => policy[role]) ? policy : HOST_TOOLS;
    const watched = ROLES.flatMap((role) =>
      Object.entries(named[role] ?? {}).map(([tool, paths]) => ({
        role,
        tools: new GlobSet([tool]),
        readers: [paths].flat().map(valuesAt),
      }))
    );
    const beforeTool = (tool: string): Check | undefined => {
      const applying = watched.filter(({ tools }) => tools.matches(tool));
      if (applying.length === 0) return undefined;
      return (call) => {
        const values = applying.flatMap(({ role, readers }) => {
          const found = typeof call.args === "string"
            ? [call.args]
            : readers.flatMap((read) => read(call.args)).filter((value) => value != null);
          // A search may name no path, but a command or a change that is not where it should be is not known.
          return (found.length > 0 || role === "reads" ? found : [undefined]).map((
            value,
          ): [Role, unknown] => [role, value]);
        });
        return stepOf(judge.judge(values, call.args, call.context), policy.unknown ?? "HOLD", context);
      };
    };
    return { loading, beforeTool };
  },
};

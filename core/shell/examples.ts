import type { Path } from "../policy/diagnostic.ts";
import type { PolicyDocument } from "../policy/document.ts";
import type { PolicyTest } from "../policy/test-schema.ts";

/** One example of a shell rule, as a test of a document that holds that rule alone. */
export interface RuleExample {
  /** Where the example stands in the policy. */
  path: Path;
  document: PolicyDocument;
  test: PolicyTest;
}

/** The examples of a document's own shell rules. Each rule is tried alone, so that no other can stand in for it. */
export function ruleExamples({ policies = [] }: PolicyDocument): RuleExample[] {
  return policies.flatMap((policy, policyIndex) =>
    (policy.type === "shell" ? policy.rules ?? [] : []).flatMap((rule, ruleIndex) => {
      const document: PolicyDocument = { policies: [{ type: "shell", packs: [], unknown: "ALLOW", rules: [rule] }] };
      return (["stops", "passes"] as const).flatMap((list) =>
        (rule.examples?.[list] ?? []).map((command, index): RuleExample => ({
          path: ["policies", policyIndex, "rules", ruleIndex, "examples", list, index],
          document,
          test: {
            name: `${rule.id} ${list}: ${command}`,
            call: { tool: "Bash", args: { command } },
            expect: { action: list === "stops" ? rule.action ?? "DENY" : "ALLOW" },
          },
        }))
      );
    })
  );
}

import { isAbsolute, relative } from "node:path";
import { Document, isSeq, type Node, visit } from "yaml";
import { type FlatPolicy, flattenPolicy, type Origin } from "../../core/policy/mod.ts";
import { loadFlatPolicy } from "../../policy-file/load.ts";
import { defineCommand, FORMAT_OPTION, POLICY_OPTION, UsageError } from "../command.ts";
import { POLICY_ALIAS, policyFiles } from "../policy-operands.ts";

const nameOf = ({ source }: Origin): string => isAbsolute(source) ? relative(".", source) : source;

/** A policy that can be saved and run as it is. */
function asYaml({ document, origins }: FlatPolicy): string {
  const yaml = new Document(document, { aliasDuplicateObjects: false });
  visit(yaml, { Seq: (_key, list, path) => void (list.flow = path.length > 3) });
  for (const key of ["policies", "tests"] as const) {
    const list = yaml.get(key);
    if (!isSeq<Node>(list)) continue;
    list.items.forEach((item, index) => {
      item.commentBefore = ` from ${nameOf(origins[key][index])}`;
      item.spaceBefore = index > 0;
    });
  }
  return yaml.toString({ lineWidth: 120, flowCollectionPadding: false }).trimEnd();
}

function asJson({ document, origins }: FlatPolicy): string {
  const named = { policies: origins.policies.map(nameOf), tests: origins.tests.map(nameOf) };
  return JSON.stringify({ document, origins: named }, null, 2);
}

export default defineCommand({
  usage: ["[FILE|PRESET] [--format text|json]"],
  details: `FILE defaults to ${POLICY_OPTION.default}.`,
  options: { policy: POLICY_ALIAS, format: FORMAT_OPTION },
  run({ policy, format }, operands): void {
    const [name, ...others] = policyFiles(policy, operands);
    if (others.length > 0) throw new UsageError("policy show takes one FILE.");
    const flat = /^tollgate:/i.test(name) ? flattenPolicy({ extends: [name] }) : loadFlatPolicy(name);
    console.log(format === "json" ? asJson(flat) : asYaml(flat));
  },
});

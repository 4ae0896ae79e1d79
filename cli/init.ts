import { loadCatalogue } from "../policy-file/catalogue.ts";
import { isPolicyFile } from "../policy-file/file-name.ts";
import { STARTER_POLICY } from "../policy-file/starter.ts";
import { defineCommand, POLICY_OPTION, UsageError, UserError } from "./command.ts";
import { checkNewPolicyPath, writeDraft, writeNewPolicy } from "./new-policy.ts";

function draft(path: string, catalogues: string[]): void {
  const tools = catalogues.flatMap((catalogue) => loadCatalogue(catalogue));
  if (tools.length === 0) throw new UserError(`${catalogues.join(", ")} lists no tools, so there is nothing to draft.`);
  if (catalogues.length === 1) writeDraft(path, tools, { cataloguePath: catalogues[0] });
  else console.log(`Merged the catalogues into ${writeDraft(path, tools)}.`);
}

export default defineCommand({
  usage: ["[FILE]", "[FILE] --tools CATALOGUE [--tools CATALOGUE]..."],
  details:
    `Writes a commented policy, with tests, to FILE (default: ${POLICY_OPTION.default}). It never overwrites a file.
With --tools, the policy allows the catalogues' tools and holds the destructive ones for approval.
"tollgate mcp --save-tools" writes a catalogue.`,
  options: {
    tools: {
      value: "CATALOGUE",
      multiple: true,
      description: "A saved MCP tools/list result to draft the policy from",
    },
  },
  run({ tools }, [path = POLICY_OPTION.default, ...others]): void {
    if (others.length > 0) throw new UsageError("init writes one FILE.");
    checkNewPolicyPath(path);
    if (tools === undefined) writeNewPolicy(path, STARTER_POLICY);
    else draft(path, tools);
    const isDefault = path === POLICY_OPTION.default;
    console.log(`Wrote ${path}. Read it, and then:
  tollgate test${isDefault ? "" : ` ${path}`}
  tollgate serve${isDefault ? "" : ` --policy ${path}`}`);
    if (!isPolicyFile(path)) {
      console.log("The editor reads it only if its name is tollgate.yaml or ends in .tollgate.yaml.");
    }
  },
});

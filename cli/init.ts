import { dirname, relative, sep } from "node:path";
import { loadCatalogue } from "../policy-file/catalogue.ts";
import { isPolicyFile } from "../policy-file/file-name.ts";
import { STARTER_POLICY } from "../policy-file/starter.ts";
import { defineCommand, POLICY_OPTION, UsageError, UserError } from "./command.ts";
import { draftPolicy } from "./draft-policy.ts";

function draft(cataloguePath: string, policyPath: string): string {
  const tools = loadCatalogue(cataloguePath);
  if (tools.length === 0) throw new UserError(`${cataloguePath} lists no tools, so there is nothing to draft.`);
  return draftPolicy(tools, relative(dirname(policyPath), cataloguePath).replaceAll(sep, "/"));
}

export default defineCommand({
  usage: ["[FILE]", "[FILE] --tools CATALOGUE"],
  details:
    `Writes a commented policy, with tests, to FILE (default: ${POLICY_OPTION.default}). It never overwrites a file.
With --tools, the policy allows the catalogue's tools and holds the destructive ones for approval.
"tollgate mcp --save-tools" writes a catalogue.`,
  options: { tools: { value: "CATALOGUE", description: "A saved MCP tools/list result to draft the policy from" } },
  run({ tools }, [path = POLICY_OPTION.default, ...others]): void {
    if (others.length > 0) throw new UsageError("init writes one FILE.");
    if (!/\.ya?ml$/i.test(path)) {
      throw new UsageError(`The policy is YAML, so its name must end in .yaml, unlike ${path}.`);
    }
    const text = tools === undefined ? STARTER_POLICY : draft(tools, path);
    try {
      Deno.writeTextFileSync(path, text, { createNew: true });
    } catch (error) {
      if (error instanceof Deno.errors.AlreadyExists) {
        throw new UserError(`${path} already exists, and was left as it is. Name another file: tollgate init FILE`);
      }
      throw error instanceof Deno.errors.NotFound ? new UserError(`There is no folder ${dirname(path)}.`) : error;
    }
    const isDefault = path === POLICY_OPTION.default;
    console.log(`Wrote ${path}. Read it, and then:
  tollgate test${isDefault ? "" : ` ${path}`}
  tollgate serve${isDefault ? "" : ` --policy ${path}`}`);
    if (!isPolicyFile(path)) {
      console.log("The editor reads it only if its name is tollgate.yaml or ends in .tollgate.yaml.");
    }
  },
});

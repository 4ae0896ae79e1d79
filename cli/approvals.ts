import { defineCommand, FORMAT_OPTION, UserError } from "./command.ts";
import { describeApproval } from "./describe-approval.ts";
import { readAction } from "./operands.ts";
import { reachWorkspace, WORKSPACE_OPTIONS } from "./reach-workspace.ts";

export default defineCommand({
  usage: ["[list] [OPTIONS]", "approve ID [--by NAME] [OPTIONS]", "reject ID [--by NAME] [OPTIONS]"],
  details: "An approval lets one retry of the same call through, if every other policy allows it.",
  options: {
    by: { value: "NAME", description: "Who decides, unless the key has a name (default: your user name)" },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run({ by, format, ...address }, operands) {
    const actions = { list: null, approve: "ID", reject: "ID" };
    const [action, approval_id] = readAction(operands.length > 0 ? operands : ["list"], actions);
    const { gate, place } = await reachWorkspace(address);

    if (action === "list") {
      const approvals = await gate.approvals();
      const text = approvals.map(describeApproval).join("\n\n") || `No call waits for approval in ${place}.`;
      return console.log(format === "json" ? JSON.stringify(approvals) : text);
    }
    by = (await gate.whoami()).name ?? by;
    by ??= Deno.env.get("USER") || Deno.env.get("USERNAME") || "command line";
    const answer = { approved: action === "approve", by };
    if (!await gate.answerApproval(approval_id, answer)) {
      throw new UserError(`${approval_id} is unknown, expired or already answered in ${place}.`);
    }
    const text = `${answer.approved ? "Approved" : "Rejected"} ${approval_id} as ${JSON.stringify(by)}.`;
    console.log(format === "json" ? JSON.stringify({ approval_id, ...answer }) : text);
  },
});

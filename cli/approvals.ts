import type { ApprovalAnswer, Remembered } from "../core/mod.ts";
import { visible } from "../edge/console/visible.ts";
import { defineCommand, FORMAT_OPTION, UsageError, UserError } from "./command.ts";
import { describeApproval } from "./describe-approval.ts";
import { readAction } from "./operands.ts";
import { loadAndReach, reachLedger } from "./reach-ledger.ts";
import { isoSeconds } from "./wording.ts";
import { WORKSPACE_OPTIONS } from "./workspace-address.ts";

const ACTIONS = { list: null, approve: "ID", reject: "ID", remembered: null, forget: "ID" };

function describeRemembered({ id, value, by, timestamp_ms, session_id }: Remembered): string {
  const scope = session_id === undefined ? "always" : `in session ${JSON.stringify(session_id)}`;
  return visible(`${id}  ${JSON.stringify(value)}, ${scope}, by ${JSON.stringify(by)} at ${isoSeconds(timestamp_ms)}`);
}

export default defineCommand({
  usage: [
    "[list] [OPTIONS]",
    "approve ID [--remember session|always] [--by NAME] [OPTIONS]",
    "reject ID [--by NAME] [OPTIONS]",
    "remembered [OPTIONS]",
    "forget ID [OPTIONS]",
  ],
  details: "An approval lets one retry of the same call through, if every other policy allows it.",
  options: {
    by: { value: "NAME", description: "Who decides, unless the key has a name (default: your user name)" },
    remember: {
      value: "SCOPE",
      choices: ["session", "always"],
      description: "Also vouch for the destinations at fault",
    },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run({ by, remember, format, ...address }, operands) {
    const [action, id] = readAction(operands.length > 0 ? operands : ["list"], ACTIONS);
    if (remember && action !== "approve") throw new UsageError("--remember goes only with approve.");
    const print = (data: unknown, text: string) => console.log(format === "json" ? JSON.stringify(data) : text);

    if (action === "list") {
      const { gate, place } = await reachLedger(address);
      const approvals = await gate.approvals();
      return print(
        approvals,
        approvals.map(describeApproval).join("\n\n") || `No call waits for approval in ${place}.`,
      );
    }
    const { gate, place } = await loadAndReach(address);
    if (action === "remembered") {
      const destinations = await gate.remembered();
      print(destinations, destinations.map(describeRemembered).join("\n") || `Nothing is remembered in ${place}.`);
    } else if (action === "forget") {
      if (!await gate.forget(id)) throw new UserError(`No remembered destination has that id in ${place}.`);
      print({ id, forgotten: true }, `Withdrew ${id} in ${place}.`);
    } else {
      by = (await gate.whoami()).name ?? by ?? (Deno.env.get("USER") || Deno.env.get("USERNAME") || "command line");
      const answer = { approved: action === "approve", by, remember } as ApprovalAnswer;
      if (!await gate.answerApproval(id, answer)) {
        const isStale = (await gate.approvalStatus(id)).status === "stale";
        const fault = isStale ? "stale: the entry that held it has changed" : "unknown, expired or already answered";
        throw new UserError(`${id} is ${fault} in ${place}.`);
      }
      print(
        { approval_id: id, ...answer },
        `${answer.approved ? "Approved" : "Rejected"} ${id} as ${JSON.stringify(by)}.`,
      );
    }
  },
});

import { loadPolicyFile } from "../../policy-file/load.ts";
import type { RemoteGateError } from "../../edge/client.ts";
import { defineCommand, FORMAT_OPTION, UsageError } from "../command.ts";
import { reachWorkspace, WORKSPACE_OPTIONS } from "../reach-workspace.ts";

const NOTHING_SAID = "Say what to prune: --days, --through, or a --policy that has audit_retention_days.";

function wholeNumber(flag: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (!/^\d{1,15}$/.test(text)) throw new UsageError(`--${flag} takes a whole number.`);
  return Number(text);
}

export default defineCommand({
  usage: ["[--days N | --policy FILE] [--through SEQ] [OPTIONS]"],
  details:
    "Deletes entries for good, so export them first. With no bound, it follows the audit_retention_days of the\n" +
    "policy in force. It never passes an event that has yet to be delivered.",
  options: {
    days: { value: "N", description: "Only entries that are older than this" },
    policy: { value: "FILE", description: "Take the days from this policy's audit_retention_days" },
    through: { value: "SEQ", description: "Only entries up to this one" },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run(options, operands) {
    if (operands.length > 0) throw new UsageError("It takes only options.");
    let older_than_days = wholeNumber("days", options.days);
    const through = wholeNumber("through", options.through);
    if (options.policy !== undefined) {
      if (older_than_days !== undefined) throw new UsageError("Give --days or --policy, not both.");
      older_than_days = (await loadPolicyFile(options.policy)).audit_retention_days;
      if (older_than_days === undefined) throw new UsageError(NOTHING_SAID);
    }
    const { gate, place } = await reachWorkspace(options);
    const pruning = await gate.prune({ older_than_days, through }).catch((error: RemoteGateError) => {
      throw error.field === "older_than_days" ? new UsageError(NOTHING_SAID) : error;
    });
    if (options.format === "json") return console.log(JSON.stringify(pruning));
    const { pruned, pruned_seq, held_back } = pruning;
    console.log(
      `Pruned ${pruned} ${pruned === 1 ? "entry" : "entries"} from ${place}. The log starts at entry ${
        pruned_seq + 1
      }.` +
        (held_back ? " Events from there on have yet to be delivered, so their entries stay." : ""),
    );
  },
});

import { defineCommand, UsageError } from "./command.ts";
import { reachWorkspace, WORKSPACE_OPTIONS } from "./reach-workspace.ts";

export default defineCommand({
  usage: ["--spend [OPTIONS]", "--all [OPTIONS]"],
  details: "The audit chain, the keys and the policy always stay.",
  options: {
    spend: { description: "Renew every budget, and leave all else" },
    all: { description: "Also clear counts, sessions, holds and freezes. Only the admin key may" },
    ...WORKSPACE_OPTIONS,
  },
  async run({ spend, all, ...address }, operands): Promise<void> {
    if (operands.length > 0 || spend === all) throw new UsageError("Give either --spend or --all.");
    const { gate, place } = await reachWorkspace(address);
    await gate.reset(spend ? { only: ["spend"] } : {});
    console.log(
      spend ? `Renewed the budgets in ${place}.` : `Cleared spend, counts, sessions and freezes in ${place}.`,
    );
  },
});

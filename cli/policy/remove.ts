import { defineCommand, UsageError } from "../command.ts";
import { reachWorkspace } from "../reach-workspace.ts";
import { printUpdate, SERVED_OPTIONS } from "./versions.ts";

export default defineCommand({
  usage: ["[OPTIONS]"],
  options: SERVED_OPTIONS,
  async run({ format, ...address }, operands): Promise<void> {
    if (operands.length > 0) throw new UsageError("policy remove takes only options.");
    const { gate, place } = await reachWorkspace(address);
    printUpdate(await gate.policy.remove(), place, format);
  },
});

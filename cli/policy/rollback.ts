import { defineCommand, UsageError } from "../command.ts";
import { reachWorkspace } from "../reach-workspace.ts";
import { findVersion, printUpdate, SERVED_OPTIONS } from "./versions.ts";

export default defineCommand({
  usage: ["[VERSION|DIGEST] [OPTIONS]"],
  details: "By default it goes back to the version that was in force before. notify and mcp_servers stay as deployed.",
  options: SERVED_OPTIONS,
  async run({ format, ...address }, [name, ...others]): Promise<void> {
    if (others.length > 0) throw new UsageError("policy rollback takes one VERSION or DIGEST.");
    const { gate, place } = await reachWorkspace(address);
    const target = name === undefined ? undefined : await findVersion(gate, name);
    printUpdate(await gate.policy.rollBack(target?.version), place, format);
  },
});

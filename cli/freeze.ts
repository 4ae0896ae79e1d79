import { defineCommand, UsageError } from "./command.ts";
import { reachLedger } from "./reach-ledger.ts";
import { WORKSPACE_OPTIONS } from "./workspace-address.ts";

export default defineCommand({
  usage: ["AGENT... [OPTIONS]"],
  details: "Once this returns, an enforcing gate admits no call or turn of the agent. The name is exact, not a glob.",
  options: WORKSPACE_OPTIONS,
  async run(options, agents) {
    if (agents.length === 0) throw new UsageError("Name the agent to freeze.");
    const { gate, place } = await reachLedger(options);
    for (const agent of agents) {
      await gate.freeze(agent);
      console.log(`Froze ${JSON.stringify(agent)} in ${place}.`);
    }
    const { mode, audit_seq } = await gate.state();
    if (mode !== "ENFORCE") {
      console.error(`The service is in ${mode}, so a frozen agent still runs. Only ENFORCE stops it.`);
    }
    // Any name is a workspace, so a mistyped one would leave the real agent running.
    if (audit_seq <= agents.length) {
      console.error("Nothing else has happened in this workspace yet. Check that it is the one you mean.");
    }
  },
});

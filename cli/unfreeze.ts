import { visible } from "../edge/console/visible.ts";
import { defineCommand, didYouMean, UsageError } from "./command.ts";
import { reachLedger } from "./reach-ledger.ts";
import { WORKSPACE_OPTIONS } from "./workspace-address.ts";

export default defineCommand({
  usage: ["AGENT... [OPTIONS]"],
  options: WORKSPACE_OPTIONS,
  async run(options, agents) {
    if (agents.length === 0) throw new UsageError("Name the agent to unfreeze.");
    const { gate, place } = await reachLedger(options);
    const { frozen_agents } = await gate.state();
    for (const agent of agents) {
      const name = JSON.stringify(agent);
      if (frozen_agents.includes(agent)) {
        await gate.unfreeze(agent);
        console.log(`Unfroze ${name} in ${place}.`);
      } else {
        console.log(`${name} is not frozen in ${place}.${visible(didYouMean(agent, frozen_agents))}`);
      }
    }
  },
});

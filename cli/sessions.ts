import { visible } from "../edge/console/visible.ts";
import { defineCommand, UserError } from "./command.ts";
import { readAction } from "./operands.ts";
import { reachWorkspace, WORKSPACE_OPTIONS } from "./reach-workspace.ts";

export default defineCommand({
  usage: ["clear NAME [OPTIONS]"],
  details: "The session loses its taint, vouchers, prerequisites and spend. Clear it once its conversation is gone.",
  options: WORKSPACE_OPTIONS,
  async run(address, operands): Promise<void> {
    const [, session] = readAction(operands, { clear: "NAME" });
    const { gate, place } = await reachWorkspace(address);
    const name = visible(JSON.stringify(session));
    if (!await gate.clearSession(session)) throw new UserError(`Nothing is known of the session ${name} in ${place}.`);
    console.log(`Cleared the session ${name} in ${place}.`);
  },
});

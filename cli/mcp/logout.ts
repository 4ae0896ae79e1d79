import { defineCommand } from "../command.ts";
import { LOGIN_OPTIONS, reachLogin } from "./reach-login.ts";

export default defineCommand({
  usage: ["NAME [OPTIONS]"],
  details: "The gateway forgets its tokens for the server. To revoke them too, use the server's own settings.",
  options: LOGIN_OPTIONS,
  async run(address, operands): Promise<void> {
    const { name, place, save } = await reachLogin(operands, address);
    console.log(await save() ? `Logged out of ${name}, for ${place}.` : `There is no login to ${name} for ${place}.`);
  },
});

import { visible } from "../../edge/console/visible.ts";
import { defineCommand, UsageError, UserError } from "../command.ts";
import { authorize } from "./authorize.ts";
import { LOGIN_OPTIONS, reachLogin } from "./reach-login.ts";

const SECRET_VARIABLE = "TOLLGATE_CLIENT_SECRET";
/** None of these goes through a shell, which would read the address as a command. */
const OPENERS: Partial<Record<string, string[]>> = {
  darwin: ["open"],
  windows: ["rundll32", "url.dll,FileProtocolHandler"],
};

function openBrowser({ href }: URL): void {
  const chosen = Deno.env.get("BROWSER");
  const [program, ...args] = chosen ? [chosen] : OPENERS[Deno.build.os] ?? ["xdg-open"];
  try {
    new Deno.Command(program, { args: [...args, href], stdin: "null", stdout: "null", stderr: "null" }).spawn().unref();
  } catch {
    // The address has been printed.
  }
}

export default defineCommand({
  usage: ["NAME [OPTIONS]"],
  details: "NAME is a server in the policy's mcp_servers. The gateway keeps the tokens sealed, and refreshes them.",
  options: {
    ...LOGIN_OPTIONS,
    scope: { value: "SCOPES", description: "What to ask for, with spaces between (default: what the server names)" },
    "client-id": { value: "ID", description: `A client that you registered, with any secret in ${SECRET_VARIABLE}` },
    port: { value: "N", default: "0", description: "The port of http://127.0.0.1:N/callback, or 0 for any free one" },
    "no-browser": { description: "Only print the address of the login page" },
  },
  async run({ scope, "client-id": client_id, port, "no-browser": isManual, ...address }, operands): Promise<void> {
    if (!/^\d{1,5}$/.test(port) || Number(port) > 65535) throw new UsageError("--port takes a number from 0 to 65535.");
    const { name, server: { url, token_env }, place, save } = await reachLogin(operands, address);
    if (token_env) {
      throw new UserError(`${name} uses the token in ${token_env}. To log in instead, remove its token_env.`);
    }
    const grant = await authorize({
      url,
      scope,
      client: client_id ? { client_id, client_secret: Deno.env.get(SECRET_VARIABLE) || undefined } : undefined,
      port: Number(port),
      visit(page): void {
        console.log("%s", `Log in to ${name} in a browser on this machine:\n${page.href}`);
        if (!isManual) openBrowser(page);
      },
    }).catch(({ message }: Error) => {
      const advice = /registration/i.test(message)
        ? "\nRegister a client yourself, and give --client-id and --port."
        : "";
      // The server chose some of these words.
      throw new UserError(`Could not log in to ${name}. ${visible(message.slice(0, 500))}${advice}`);
    });
    await save(grant);
    console.log(`Logged in to ${name}, for ${place}.`);
    if (!grant.refresh_token) console.log("The server gave no refresh token, so log in again when this one expires.");
  },
});

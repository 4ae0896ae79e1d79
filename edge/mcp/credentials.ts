// What the gateway shows an MCP server: the token that `token_env` names, or else the workspace's login.
import type { McpServer } from "../../core/policy/mod.ts";
import type { Environment } from "../context.ts";
import { Problem } from "../problem.ts";
import { isToken } from "./grant.ts";
import type { Credentials } from "./upstream.ts";

/** The secret that logins are sealed under. A deployment without it uses its admin key. */
export const SEALING_KEY_VARIABLE = "TOLLGATE_SEALING_KEY";

/** Credentials that never change. `advice` says what to do when the server refuses them. */
export function fixedToken(token: string, advice: string): Credentials {
  return { token: () => Promise.resolve(token), advice };
}

/** @throws {Problem} 503, when the server names a variable that holds no token. */
export function configuredToken({ token_env }: McpServer, env: Environment): Credentials | undefined {
  if (token_env === undefined) return undefined;
  const token = String(env[token_env] ?? "").trim();
  if (isToken(token)) return fixedToken(token, `Check the secret ${token_env}.`);
  throw new Problem(503, `This MCP server's token is missing. Set the secret ${token_env}.`);
}

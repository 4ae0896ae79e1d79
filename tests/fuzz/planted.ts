// What the fuzzers plant, and how they know it again without the scanner's help.
import { MemoryStore, type PolicyDocument } from "../../mod.ts";
import { createHandler } from "../../edge/mod.ts";
import { POLICY, SECRET } from "../support/mcp/fixtures.ts";

export { POLICY };
export const BLOCKED_TOOL = "shell";
/** A sentence with a secret. Damage to its middle may leave what is no secret, so only the whole counts. */
export const PLANT = `see it ${SECRET} in use`;

export const holdsPlant = (value: unknown) => JSON.stringify(value ?? null).includes(PLANT);

/** A service in this process, with an empty ledger. */
export function serviceFor(policy: PolicyDocument) {
  const store = new MemoryStore();
  const handler = createHandler({ policy, storeOf: () => store, env: { TOLLGATE_ADMIN_KEY: "fuzz" } });
  return async (path: string, body?: string) => {
    const init = { method: body === undefined ? "GET" : "POST", body, headers: { authorization: "Bearer fuzz" } };
    const response = await handler(new Request(`http://127.0.0.1${path}`, init));
    return { status: response.status, text: await response.text() };
  };
}

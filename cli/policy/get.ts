import { stringify } from "yaml";
import { stringifyJson } from "../../core/mod.ts";
import type { PolicyVersion, RemoteGate } from "../../edge/client.ts";
import { defineCommand, UsageError } from "../command.ts";
import { reachWorkspace } from "../reach-workspace.ts";
import { findVersion, SERVED_OPTIONS } from "./versions.ts";

async function fetchVersion(gate: RemoteGate, name: string | undefined): Promise<PolicyVersion> {
  if (name === undefined) return gate.policy.get();
  // A whole digest may be of a hook's or a stdio gateway's policy, which is in no history.
  return gate.policy.version(name.length === 64 ? name : (await findVersion(gate, name)).policy_digest);
}

export default defineCommand({
  usage: ["[VERSION|DIGEST] [OPTIONS]"],
  details: "DIGEST is the policy_digest of a receipt. The text can be saved as a policy file.",
  options: SERVED_OPTIONS,
  async run({ format, ...address }, [name, ...others]): Promise<void> {
    if (others.length > 0) throw new UsageError("policy get takes one VERSION or DIGEST.");
    const version = await fetchVersion((await reachWorkspace(address)).gate, name);
    const yaml = () =>
      `# digest ${version.policy_digest}\n${stringify(version.document, { lineWidth: 120 }).trimEnd()}`;
    console.log(format === "json" ? stringifyJson(version) : yaml());
  },
});

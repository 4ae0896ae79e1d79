import type { PolicyChange } from "../../edge/client.ts";
import { visible } from "../../edge/console/visible.ts";
import { defineCommand, UsageError } from "../command.ts";
import { reachWorkspace } from "../reach-workspace.ts";
import { columns, isoSeconds } from "../wording.ts";
import { historyOf, SERVED_OPTIONS, shortDigest } from "./versions.ts";

function row({ version, timestamp_ms, policy_digest, change, by, hidden }: PolicyChange): [string, string] {
  const what = change.replace("_", " ") + (by ? ` by ${JSON.stringify(by)}` : "") +
    (hidden ? ", behind a pushed one" : "");
  return [String(version), `${isoSeconds(timestamp_ms)}  ${shortDigest(policy_digest)}  ${visible(what)}`];
}

export default defineCommand({
  usage: ["[OPTIONS]"],
  options: SERVED_OPTIONS,
  async run({ format, ...address }, operands): Promise<void> {
    if (operands.length > 0) throw new UsageError("policy history takes only options.");
    const { gate, place } = await reachWorkspace(address);
    const changes = await Array.fromAsync(historyOf(gate));
    if (format === "json") return console.log(JSON.stringify(changes));
    const { source, policy_digest } = await gate.policy.get();
    console.log(`The ${source} policy ${shortDigest(policy_digest)} is in force in ${place}.`);
    if (changes.length > 0) console.log(columns(changes.map(row)));
  },
});

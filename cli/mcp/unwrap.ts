import { visible } from "../../edge/console/visible.ts";
import { defineCommand } from "../command.ts";
import { editEntries, type Entry, launchOf, unwrapEntry } from "./client-config.ts";

function unwrap(entry: Entry): string[] {
  const launch = launchOf(entry);
  if (typeof launch === "string" || launch.flags === undefined) return [];
  if (launch.command.length === 0) return [`Left ${entry.name} as it is: only the gateway knows its server's address.`];
  unwrapEntry(entry, launch);
  return [`Unwrapped ${entry.name}.`];
}

export default defineCommand({
  usage: ["CONFIG"],
  details: "Each entry gets its own command back. The policy and the ledger stay.",
  options: {},
  run(_options, operands): void {
    const lines = editEntries(operands, (entries) => entries.flatMap(unwrap));
    console.log("%s", lines.map(visible).join("\n") || `No entry of ${operands[0]} is wrapped.`);
  },
});

import { stringifyJson } from "../../core/mod.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { Replay } from "../../policy-file/replay/mod.ts";
import { defineCommand, POLICY_OPTION, UsageError, UserError } from "../command.ts";
import { POLICY_ALIAS, policyFiles } from "../policy-operands.ts";
import { reachWorkspace } from "../reach-workspace.ts";
import { replayFile } from "../replay.ts";
import { type Printer, textPrinter } from "../replay/printers.ts";
import { differenceText, outcomeText, SERVED_OPTIONS } from "./versions.ts";

export default defineCommand({
  usage: ["[FILE] [--calls CALLS.jsonl] [--dry-run] [OPTIONS]"],
  details:
    `FILE defaults to ${POLICY_OPTION.default}. It is refused if it is invalid, fails its tests, or changes notify or\n` +
    "mcp_servers. Once this returns, no later call is decided by an older policy.",
  options: {
    policy: POLICY_ALIAS,
    calls: { value: "CALLS.jsonl", description: "A recording, as for replay: list the calls whose decision changes" },
    "dry-run": { description: "Show what would change, and change nothing" },
    ...SERVED_OPTIONS,
  },
  async run({ policy, calls, "dry-run": isDryRun, format, ...address }, operands): Promise<void> {
    const [file, ...others] = policyFiles(policy, operands);
    if (others.length > 0) throw new UsageError("policy push takes one FILE. Name a recording with --calls.");
    const document = await loadPolicyFile(file);
    const { gate, place, isLocal } = await reachWorkspace(address);
    const isText = format === "text";
    let update = await gate.policy.push(document, { dry_run: true });
    if (isText) console.log(`${differenceText(update)}\n`);

    const changed_calls: unknown[] = [];
    if (calls !== undefined) {
      const inForce = { name: "in force", document: (await gate.policy.get()).document };
      const collector: Printer = { call: (listed) => (changed_calls.push(listed), ""), end: () => "" };
      const printer = isText ? textPrinter(inForce.name, file) : collector;
      const exitCode = await replayFile(new Replay(inForce, { name: file, document }), calls, printer, true);
      if (exitCode !== 0) throw new UserError(`Nothing was pushed, since part of ${calls} could not be read.`);
    }

    if (!isDryRun) update = await gate.policy.push(document);
    if (!isText) console.log(stringifyJson({ ...update, ...calls !== undefined && { changed_calls } }));
    else console.log(isDryRun ? "A dry run: nothing was pushed." : outcomeText(update, place));
    if (isLocal && !isDryRun) console.error("It also hides the --policy of each hook and gateway on that folder.");
  },
});

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { judgeEvent } from "../../adapters/hooks/answer.ts";
import { writeAnswer } from "../../adapters/hooks/hosts.ts";
import { callerAt } from "../../adapters/hooks/place.ts";
import { TrackedPolicy } from "../../policy-file/tracked-policy.ts";
import { LocalPolicy } from "../local-policy.ts";
import { ledgerPath, openLocalStore } from "../local-gate.ts";
import { findPlace } from "./find-place.ts";
import { type HookOptions, quoted } from "./options.ts";
import type { Asker } from "./reply.ts";

/** Changes when the ledger is removed, replaced or emptied, but not when it is written to. */
function ledgerIdentity(data: string): number | undefined {
  const file = statSync(ledgerPath(data), { throwIfNoEntry: false });
  return file?.size ? file.ino : undefined;
}

/** Some file systems keep times to the second, and a policy can be saved twice in one. */
const isRewritten = ([path, text]: [string, string]): boolean =>
  new TextDecoder().decode(Deno.readFileSync(path)) !== text;

export async function askLocal(options: HookOptions): Promise<Asker> {
  const { host, data } = options;
  const policy = new TrackedPolicy(options.policy);
  const inForce = await LocalPolicy.open(options.policy, await policy.load(), await openLocalStore(data));
  const ledger = ledgerIdentity(data);
  const gateFiles = [...policy.texts.keys(), resolve(data)];
  return {
    async ask(question) {
      const { event, json } = question;
      const place = findPlace(options, question, gateFiles);
      const caller = callerAt({ ...place, agent: place.agent ?? host }, event);
      const verdict = await inForce.use((gate) => judgeEvent(gate, event, caller));
      // A notice ends in a command, which the user may run in any folder.
      if (verdict?.say === "deny" && verdict.notice) verdict.notice += ` --data ${quoted(resolve(data))}`;
      return writeAnswer(host, json, verdict);
    },
    isStale: () => policy.isStale() || [...policy.texts].some(isRewritten) || ledgerIdentity(data) !== ledger,
  };
}

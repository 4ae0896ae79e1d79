import type { Command } from "../ledger/commands.ts";
import { MAX_VOUCHERS } from "../ledger/flow.ts";
import { digestOf, tokensIn } from "../policy/flow/tokens.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import type { GovernanceMode, Turn } from "../records.ts";
import { readValue } from "../value/read.ts";
import { faultOf, identify, newSubject, stopClock } from "./subject.ts";

/** The command that starts a turn. The user's words are read only if a policy listens to them. It never throws. */
export function inspectTurn(rulebook: Rulebook, mode: GovernanceMode, turn: Turn, now: number): Command<"turn"> {
  const started = performance.now();
  const subject = newSubject(mode, now);
  const command: Command<"turn"> = { op: "turn", now, subject, terms: rulebook.terms, vouchers: [] };
  subject.tool_name = "*";
  try {
    identify(subject, turn, "*");
    if (rulebook.tracksFlow && mode !== "OBSERVE") {
      const { value } = readValue(turn.input, undefined, rulebook.limits);
      command.vouchers = tokensIn(value, MAX_VOUCHERS, (_field, isKey) => !isKey).map(digestOf);
    }
  } catch (error) {
    command.fault = faultOf(error);
  }
  stopClock(subject, started);
  return command;
}

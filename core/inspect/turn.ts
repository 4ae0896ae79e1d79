// What a gate is asked between calls: a turn, whether a caller may reach a server, and a charge.
import type { Command } from "../ledger/commands.ts";
import { SHELF_SIZE } from "../ledger/shelves.ts";
import type { Entry } from "../policy/entry.ts";
import { digestOf, tokensIn } from "../policy/flow/tokens.ts";
import type { ScannedCall } from "../policy/kind.ts";
import { stepsOf } from "../policy/plan.ts";
import { priceOfCharge } from "../policy/prices.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import type { Caller, Charge, GovernanceMode, Turn } from "../records.ts";
import { UnreadableInput } from "../value/limits.ts";
import { readValue } from "../value/read.ts";
import { faultOf, identify, isName, nameRule, newSubject, stopClock } from "./subject.ts";
import { viewOf } from "./view.ts";

function emptyTurn({ terms }: Rulebook, mode: GovernanceMode, now: number): Command<"turn"> {
  const subject = { ...newSubject(mode, now), tool_name: "*" };
  return { op: "turn", now, subject, terms, price: { units: 0, exact: true }, steps: [] };
}

/** Names the caller, and adds the steps of the entries that `isAsked` picks. It gives the call as they saw it. */
function ask(
  rulebook: Rulebook,
  command: Command<"turn">,
  caller: Caller,
  isAsked: (entry: Entry) => unknown,
): ScannedCall {
  const { subject, now } = command;
  identify(subject, caller, "*");
  const says = rulebook.entriesFor(subject).filter(isAsked).flatMap((entry) => entry.sayOn("*") ?? []);
  const view = viewOf(subject, caller.context, now);
  // With no call to approve, what would be held is denied.
  command.steps = stepsOf(says, view).map((step) => ({ ...step, action: "DENY" }));
  return view;
}

/** Runs an inspection, and makes a denying step of its fault. */
function guarded(command: Command<"turn">, inspect: () => void): Command<"turn"> {
  const started = performance.now();
  try {
    inspect();
  } catch (error) {
    command.steps = [{ kind: "deny", verdict: faultOf(error) }];
  }
  stopClock(command.subject, started);
  return command;
}

/** The command that starts a turn. The user's words are read only if an entry listens to them. It never throws. */
export function inspectTurn(rulebook: Rulebook, mode: GovernanceMode, turn: Turn, now: number): Command<"turn"> {
  const command = emptyTurn(rulebook, mode, now);
  return guarded(command, () => {
    identify(command.subject, turn, "*");
    if (turn.input == null) return;
    command.said = [];
    if (!rulebook.terms.tracks_flow || mode === "OBSERVE") return;
    const { value } = readValue(turn.input, undefined, rulebook.limits);
    command.said = tokensIn(value, SHELF_SIZE, (_field, isKey) => !isKey).map(digestOf);
  });
}

/** The command that asks whether a caller may use a server at all. It never throws. */
export function inspectReach(rulebook: Rulebook, mode: GovernanceMode, caller: Caller, now: number): Command<"turn"> {
  const command = emptyTurn(rulebook, mode, now);
  return guarded(
    command,
    () => ask(rulebook, command, caller, (entry) => entry.barsAll && (entry.servers ?? entry.applies)),
  );
}

/**
 * The command that records money which is already spent.
 *
 * @throws {UnreadableInput} naming what is wrong with the charge.
 */
export function inspectCharge(
  rulebook: Rulebook,
  mode: GovernanceMode,
  charge: Charge,
  now: number,
): { command: Command<"turn">; view?: ScannedCall } {
  const command = emptyTurn(rulebook, mode, now);
  const { model, input_tokens, output_tokens } = charge;
  if (charge.if_priced && rulebook.document.model_costs === undefined) {
    identify(command.subject, charge, "*");
    return { command };
  }
  if (model !== undefined && !isName(model)) throw new UnreadableInput(nameRule("model"));
  const view = ask(rulebook, command, charge, (entry) => entry.countsCharges);
  command.price = priceOfCharge(charge, rulebook.modelCost);
  command.usage = { model, input_tokens, output_tokens };
  return { command, view };
}

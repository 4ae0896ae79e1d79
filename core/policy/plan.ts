// Everything that a policy says about one caller's use of one tool, worked out ahead of the call.
import { createScanner } from "../detect/scanner.ts";
import type { Scanner, Selection } from "../detect/types.ts";
import { isDenial, type Price, type Step } from "../ledger/steps.ts";
import type { FieldPicker } from "./audit-fields.ts";
import type { Entry } from "./entry.ts";
import type { Check, Gleaner, HitHandler, ScannedCall } from "./kind.ts";

/** What the entries that take in the caller say. */
interface Says {
  /** In list order, up to the first denial that no call can escape. */
  before: (Step | Check)[];
  /** Those of the budgets, which count a call that runs although it was denied. */
  budgets: (Step | Check)[];
  pins: (Step | Check)[];
  isBarred: boolean;
  argumentScanner: Scanner | undefined;
  /** Entries in `MONITOR` come last. */
  after: (Pick<Entry, "source" | "version" | "applies" | "isTrial"> & { handle: HitHandler })[];
  resultScanner: Scanner | undefined;
  /** The PII categories of results, in the order that the entries name them. */
  resultCategories: string[];
}

export interface Plan extends Says {
  price: Price;
  pickFields: FieldPicker | undefined;
  gleaners: Gleaner[];
  /** Whether any part of this tool's results may vouch for a destination. */
  vouches: boolean;
  /** Whether the URLs in its arguments are to be noted as the model's own. */
  mayPlantLinks: boolean;
}

/** The steps that some says come to for a call, up to the first that denies it outright. */
export function stepsOf(says: readonly (Step | Check)[], call: ScannedCall): Step[] {
  const steps: Step[] = [];
  for (const say of says) {
    const step = typeof say === "function" ? say(call) : say;
    if (step === undefined) continue;
    steps.push(step);
    if (isDenial(step)) break;
  }
  return steps;
}

/** The entries for results whose conditions excuse a call, by their digests. */
export function exemptionsOf({ after }: Plan, call: ScannedCall): string[] | undefined {
  let exemptions: string[] | undefined;
  for (const { applies, version } of after) if (applies?.(call) === false) (exemptions ??= []).push(version.digest);
  return exemptions;
}

export class Planner {
  readonly #scanners = new Map<string, Scanner>();

  /** `elsewhere` are entries for other callers' results. What they redacted there must not be written back here. */
  plan(entries: Entry[], tool: string, elsewhere: Entry[]): Says {
    const says = [...entries, ...elsewhere].flatMap((entry) => {
      const say = entry.sayOn(tool);
      return say ? { entry, say } : [];
    });
    const bar = says.findIndex(({ say }) => typeof say !== "function" && isDenial(say));
    const reached = bar < 0 ? says : says.slice(0, bar + 1);
    const resultScans = entries.map(({ resultScan }) => resultScan);
    return {
      before: reached.map(({ say }) => say),
      budgets: says.filter(({ entry }) => entry.budgetAt).map(({ say }) => say),
      pins: says.filter(({ entry }) => entry.pinsTools).map(({ say }) => say),
      isBarred: bar >= 0,
      argumentScanner: this.#scannerFor(reached.map(({ entry }) => entry.argumentScan)),
      after: entries.flatMap((entry) => entry.afterTool ? { ...entry, handle: entry.afterTool(tool) } : [])
        .sort((a, b) => Number(a.isTrial) - Number(b.isTrial)),
      resultScanner: this.#scannerFor(resultScans),
      resultCategories: resultScans.flatMap((selection) => selection?.pii ?? []),
    };
  }

  /** One scanner for all of the selections, so that each string is scanned once. */
  #scannerFor(wishes: (Partial<Selection> | undefined)[]): Scanner | undefined {
    const selections = wishes.filter((selection) => selection !== undefined);
    if (selections.length === 0) return undefined;
    const selection: Selection = {
      pii: [...new Set(selections.flatMap(({ pii }) => pii ?? []))],
      secrets: selections.some(({ secrets }) => secrets),
      injection: [...new Set(selections.flatMap(({ injection }) => injection ?? []))],
    };
    const key = JSON.stringify(selection);
    if (!this.#scanners.has(key)) this.#scanners.set(key, createScanner(selection));
    return this.#scanners.get(key);
  }
}

import { createScanner } from "../detect/scanner.ts";
import type { Scanner, Selection } from "../detect/types.ts";
import { sha256 } from "../digest.ts";
import type { Price, Step, Terms } from "../ledger/commands.ts";
import { toUnits } from "../money.ts";
import type { Finding } from "../records.ts";
import { DEFAULT_LIMITS, type Limits } from "../value/limits.ts";
import { DOCUMENT_DEFAULTS, type PolicyDocument } from "./document.ts";
import { GlobSet } from "./glob.ts";
import type { Check, CompiledPolicy, HitHandler, Trust } from "./kind.ts";
import { KINDS, type Policy } from "./kinds/index.ts";
import { flattenPolicy } from "./validate.ts";

/** The model chooses tool names, so the plans that are kept must be bounded. */
const MAX_PLANS = 10_000;

/** Everything that the policies say about one agent's use of one tool. */
export interface Plan {
  price: Price;
  /** In list order, up to the first denial that needs no arguments. */
  before: (Step | Check)[];
  isBarred: boolean;
  argumentScanner: Scanner | undefined;
  after: { source: Finding; handle: HitHandler }[];
  resultScanner: Scanner | undefined;
  /** The PII categories of results, in the order that the policies name them. */
  resultCategories: string[];
  trusts: Trust[];
  /** Whether any part of this tool's results may vouch for a destination. */
  vouches: boolean;
}

interface Entry extends CompiledPolicy {
  source: Finding;
  agents: GlobSet | undefined;
}

function compileAll(policies: readonly Policy[]): Entry[] {
  const occurrences = new Map<string, number>();
  return policies.map((policy, policy_index) => {
    const kind = KINDS[policy.type];
    const source = { policy: policy.type, policy_index };
    const verdict = { reason_codes: [kind.reasonCode], risk_score: kind.risk, findings: [source] };
    const identity = (): string => {
      const text = JSON.stringify(policy);
      occurrences.set(text, (occurrences.get(text) ?? 0) + 1);
      return sha256(text + occurrences.get(text)).slice(0, 16);
    };
    return {
      ...kind.compile(policy, { source, verdict, identity }),
      source,
      agents: policy.agents && new GlobSet(policy.agents),
    };
  });
}

/** A policy document, checked and compiled. It holds no state, so many gates can share one. */
export class Rulebook {
  /** A private copy of the document. */
  readonly document: PolicyDocument;
  readonly limits: Limits;
  readonly terms: Terms;
  /** What a call costs when its tool has no price. */
  readonly estimate: Price;
  /** Whether any policy listens to the user's words. */
  readonly tracksFlow: boolean;
  readonly #entries: Entry[];
  readonly #pricedTools: GlobSet;
  readonly #variesByAgent: boolean;
  readonly #plans = new Map<string, Map<string, Plan>>();
  readonly #scanners = new Map<string, Scanner>();
  #planCount = 0;

  /**
   * `defaultLimits` stand wherever the document sets none.
   *
   * @throws {PolicyError} with every error in the document.
   */
  constructor(document: PolicyDocument, defaultLimits: Partial<Limits> = {}) {
    this.document = flattenPolicy(document).document;
    const {
      budget_limit,
      cost_per_call,
      session_idle_seconds,
      approval_ttl_seconds,
      limits,
      tool_costs = {},
      policies = [],
    } = {
      ...DOCUMENT_DEFAULTS,
      ...this.document,
    };
    this.limits = { ...DEFAULT_LIMITS, ...defaultLimits, ...limits };
    this.terms = {
      policy_digest: sha256(JSON.stringify(this.document)),
      budget_limit: budget_limit === undefined ? null : toUnits(budget_limit),
      session_idle_ms: Math.round(session_idle_seconds * 1000),
      approval_ttl_ms: Math.round(approval_ttl_seconds * 1000),
    };
    this.estimate = { units: toUnits(cost_per_call), exact: false };
    this.#entries = compileAll(policies);
    this.#pricedTools = new GlobSet(Object.keys(tool_costs));
    this.#variesByAgent = this.#entries.some(({ agents }) => agents);
    this.tracksFlow = this.#entries.some(({ trust }) => trust);
  }

  /** What the policies say about this agent's use of this tool. It is worked out once, however many rules there are. */
  planFor(agent: string, tool: string): Plan {
    const group = this.#variesByAgent ? agent : "";
    let plan = this.#plans.get(group)?.get(tool);
    if (plan) return plan;
    if (++this.#planCount % MAX_PLANS === 0) this.#plans.clear();
    if (!this.#plans.has(group)) this.#plans.set(group, new Map());
    this.#plans.get(group)!.set(tool, plan = this.#plan(this.#entriesFor(agent), tool));
    return plan;
  }

  /** The plan for a tool's description, which is always scanned for injection. */
  descriptionPlan(agent: string, tool: string): Plan {
    const entries = this.#entriesFor(agent);
    if (entries.some(({ resultScan }) => resultScan?.injection?.length)) return this.planFor(agent, tool);
    const [fallback] = compileAll([{
      type: "output_scan",
      scan_pii: false,
      scan_secrets: false,
      scan_injection: true,
    }]);
    return this.#plan([...entries, { ...fallback, source: { policy: "tool_description" } }], tool);
  }

  /** The plan of the argument detectors alone. */
  detectorPlan(agent: string, tool: string): Plan {
    return this.#plan(this.#entriesFor(agent).filter(({ argumentScan }) => argumentScan), tool);
  }

  #entriesFor(agent: string): Entry[] {
    return this.#entries.filter(({ agents }) => agents?.matches(agent) ?? true);
  }

  #plan(entries: Entry[], tool: string): Plan {
    const before: Plan["before"] = [];
    const argumentScans: (Partial<Selection> | undefined)[] = [];
    const isBarred = entries.some(({ beforeTool, argumentScan }) => {
      const say = beforeTool?.(tool);
      if (say === undefined) return false;
      before.push(say);
      argumentScans.push(argumentScan);
      return typeof say !== "function" && say.kind === "deny";
    });
    const resultScans = entries.map(({ resultScan }) => resultScan);
    // Agents share a session, so what any of them reads can taint it, whichever agents a policy guards.
    const trusts = this.#entries.flatMap(({ trust }) => trust?.(tool) ?? []);
    return {
      price: this.#priceOf(tool),
      before,
      isBarred,
      argumentScanner: this.#scannerFor(argumentScans),
      after: entries.flatMap(({ source, afterTool }) => afterTool ? { source, handle: afterTool(tool) } : []),
      resultScanner: this.#scannerFor(resultScans),
      resultCategories: resultScans.flatMap((selection) => selection?.pii ?? []),
      trusts,
      vouches: trusts.some(({ vouchers }) => vouchers),
    };
  }

  #priceOf(tool: string): Price {
    const glob = this.#pricedTools.find(tool);
    return glob === undefined ? this.estimate : { units: toUnits(this.document.tool_costs![glob]), exact: true };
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

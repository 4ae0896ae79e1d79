import { sha256 } from "../digest.ts";
import { alwaysObjects, type BudgetStep, type EntryVersion, type Price, type Terms } from "../ledger/steps.ts";
import { toUnits } from "../money.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import { DEFAULT_LIMITS, type Limits } from "../value/limits.ts";
import { fieldPicker } from "./audit-fields.ts";
import { DOCUMENT_DEFAULTS, type PolicyDocument } from "./document.ts";
import { compileEntry, type Entry, isFor } from "./entry.ts";
import type { Scope } from "./expression/mod.ts";
import { format1Digest } from "./format-1.ts";
import { KINDS, type Policy } from "./kinds/index.ts";
import { type Plan, Planner } from "./plan.ts";
import { Predecessors } from "./predecessors.ts";
import { type ModelCost, priceList } from "./prices.ts";
import { flattenPolicy } from "./validate.ts";

/** The model chooses tool names, so the plans that are kept must be bounded. */
const MAX_PLANS = 10_000;

/** Whose call a plan is for. */
export interface Addressee {
  agent_name: string;
  server_name?: string;
  tool_name: string;
}

function compile(policy: Policy, place: Entry["source"]): Entry {
  return compileEntry(KINDS[policy.type], policy, place);
}

function entriesOf({ budget_limit, policies = [] }: PolicyDocument): Entry[] {
  const listed = policies.flatMap((policy, policy_index) =>
    policy.mode === "OBSERVE" ? [] : compile(policy, { policy: policy.type, policy_index })
  );
  if (budget_limit === undefined) return listed;
  return [compile({ type: "budget", limit: budget_limit }, { policy: "budget_limit" }), ...listed];
}

/** Tests, editors' hints, addresses and the order of keys decide no call, so they are no part of a policy's digest. */
function digestOf(document: PolicyDocument): string {
  const { mode, budget_limit, cost_per_call, session_idle_seconds, approval_ttl_seconds, limits, audit_fields } = {
    ...DOCUMENT_DEFAULTS,
    ...document,
  };
  return sha256(canonicalJson({
    ...{ mode, budget_limit, cost_per_call, session_idle_seconds, approval_ttl_seconds, limits, audit_fields },
    // Here the order of keys does count: the first glob that matches wins.
    prices: [document.tool_costs, document.model_costs].map((table) => Object.entries(table ?? {})),
    policies: (document.policies ?? []).map(({ locked: _, ...enforced }) => enforced),
  }));
}

/** A policy document, checked and compiled. It holds no count, so many gates can share one. */
export class Rulebook {
  /** A private copy of the document. */
  readonly document: PolicyDocument;
  readonly limits: Limits;
  readonly terms: Terms;
  /** What a call costs when its tool has no price. */
  readonly estimate: Price;
  /** A model's price, if it has one. */
  readonly modelCost: (model: string) => ModelCost | undefined;
  /** Whether any entry can make a call wait. */
  readonly waits: boolean;
  /** Set until every entry has loaded its code. It never rejects: an entry that failed to load fails each check. */
  loading: Promise<unknown> | undefined;
  /** The limits that ledgers have said this policy replaced. */
  readonly predecessors: Predecessors = new Predecessors();
  readonly #entries: Entry[];
  readonly #toolCost: (tool: string) => number | undefined;
  readonly #variesByAgent: boolean;
  readonly #variesByServer: boolean;
  readonly #planner = new Planner();
  readonly #plans = new Map<string, Map<string, Plan>>();
  #planCount = 0;

  /**
   * `defaultLimits` stand wherever the document sets none. Rulebooks with the same `holder` are edits of one another.
   *
   * @throws {PolicyError} with every error in the document.
   */
  constructor(document: PolicyDocument, defaultLimits: Partial<Limits> = {}, holder = "") {
    this.document = flattenPolicy(document).document;
    const settings = { ...DOCUMENT_DEFAULTS, ...this.document };
    const entries = this.#entries = entriesOf(this.document);
    this.limits = { ...DEFAULT_LIMITS, ...defaultLimits, ...settings.limits };
    this.terms = {
      policy_digest: digestOf(this.document),
      holder: holder && sha256(holder).slice(0, 12),
      format_1_digest: format1Digest(this.document),
      session_idle_ms: Math.round(settings.session_idle_seconds * 1000),
      approval_ttl_ms: Math.round(settings.approval_ttl_seconds * 1000),
      audit_retention_days: settings.audit_retention_days,
      keeps_sessions: entries.some(({ keepsSessions }) => keepsSessions),
      tracks_flow: entries.some(({ tracksFlow }) => tracksFlow),
      counters: entries.flatMap(({ counters }) => counters),
    };
    this.estimate = { units: toUnits(settings.cost_per_call), exact: false };
    const loads = entries.flatMap(({ loading }) => loading ?? []);
    if (loads.length > 0) this.loading = Promise.allSettled(loads).then(() => this.loading = undefined);
    this.waits = entries.some(({ waits }) => waits);
    this.modelCost = priceList(settings.model_costs);
    this.#toolCost = priceList(settings.tool_costs);
    this.#variesByAgent = entries.some(({ agents }) => agents);
    this.#variesByServer = entries.some(({ servers }) => servers);
  }

  /** Each entry as it now stands. */
  get versions(): EntryVersion[] {
    return this.#entries.map(({ version }) => version);
  }

  /** Every budget, in its present period. */
  budgetsAt(now: number): BudgetStep[] {
    return this.#entries.flatMap(({ budgetAt }) => budgetAt?.(now) ?? []);
  }

  /** What the entries say about a caller's use of a tool. It is worked out once, however many rules there are. */
  planFor(call: Addressee): Plan {
    const { agent_name, server_name = "", tool_name } = call;
    const agent = this.#variesByAgent ? agent_name : "";
    const group = this.#variesByServer ? `${agent.length}:${agent}${server_name}` : agent;
    let plan = this.#plans.get(group)?.get(tool_name);
    if (plan) return plan;
    if (++this.#planCount % MAX_PLANS === 0) this.#plans.clear();
    if (!this.#plans.has(group)) this.#plans.set(group, new Map());
    const entries = this.entriesFor(call);
    const elsewhere = this.#entries.filter((entry) => entry.afterTool && !entries.includes(entry));
    this.#plans.get(group)!.set(tool_name, plan = this.#plan(entries, tool_name, elsewhere));
    return plan;
  }

  /** The plan for a tool's description, which is always scanned for injection. */
  descriptionPlan(call: Addressee): Plan {
    const entries = this.entriesFor(call);
    if (entries.some(({ resultScan, applies, isTrial }) => resultScan?.injection?.length && !applies && !isTrial)) {
      return this.planFor(call);
    }
    const fallback: Policy = { type: "output_scan", scan_pii: false, scan_secrets: false, scan_injection: true };
    return this.#plan([...entries, compile(fallback, { policy: "tool_description" })], call.tool_name);
  }

  /** The plan of the argument detectors alone. */
  detectorPlan(call: Addressee): Plan {
    return this.#plan(this.entriesFor(call).filter(({ argumentScan }) => argumentScan), call.tool_name);
  }

  /** Whether an enforced entry that applies to a call denies or holds it for its tool's name alone. */
  objectsByName(addressee: Addressee, call: Scope): boolean {
    return this.entriesFor(addressee).some(({ beforeTool, isTrial, applies }) => {
      const say = beforeTool?.(call.tool);
      return typeof say === "object" && alwaysObjects(say) && !isTrial && applies?.(call) !== false;
    });
  }

  /** The entries whose `agents` and `servers` take in a caller. */
  entriesFor({ agent_name, server_name = "" }: Addressee): Entry[] {
    return this.#entries.filter((entry) => isFor(entry, agent_name, server_name));
  }

  #plan(entries: Entry[], tool: string, elsewhere: Entry[] = []): Plan {
    const cost = this.#toolCost(tool);
    // Agents share a session, so what any of them reads counts, whichever of them an entry guards.
    const readers = this.#entries.flatMap(({ gleanFrom }) => gleanFrom?.(tool) ?? []);
    return {
      price: cost === undefined ? this.estimate : { units: toUnits(cost), exact: true },
      pickFields: fieldPicker(this.document.audit_fields, tool, this.limits),
      gleaners: readers.map(({ glean }) => glean),
      vouches: readers.some(({ vouches }) => vouches),
      mayPlantLinks: readers.some(({ mayPlantLinks }) => mayPlantLinks),
      ...this.#planner.plan(entries, tool, elsewhere),
    };
  }
}

// A workspace's state in Prometheus's text format. Every figure comes from the ledger, so any instance gives the same.
import type { BudgetState } from "../core/mod.ts";
import type { EdgeContext } from "./context.ts";
import { type Delivery, servedState } from "./events/status.ts";
import { type Route, route } from "./route.ts";

const MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";
/** Sessions and users come and go, so each budget names only those who have spent most. */
const MAX_OWNERS = 20;

type Sample = [labels: Record<string, string>, value: number];
/** A name that ends in `_total` is a counter's. */
type Family = [name: string, help: string, samples: number | Sample[]];

function budgetFamilies(budgets: BudgetState[]): Family[] {
  const labelsOf = ({ policy, policy_id, policy_index, per }: BudgetState) => (
    { budget: policy_id ?? (policy_index === undefined ? policy : `policies[${policy_index}]`), per }
  );
  const spent = budgets.flatMap((budget) => {
    const counts = budget.per === "workspace" && budget.counts.length === 0 ? [{ owner: "", spent: 0 }] : budget.counts;
    return counts.slice(0, MAX_OWNERS).map(({ owner, spent }): Sample => [{ ...labelsOf(budget), owner }, spent]);
  });
  return [
    ["budget_limit", "What a budget allows in one period.", budgets.map((budget) => [labelsOf(budget), budget.limit])],
    ["budget_spent", "What has been spent of a budget in its present period.", spent],
  ];
}

function deliveryFamilies(deliveries: Delivery[]): Family[] {
  const each = (value: (delivery: Delivery) => number): Sample[] =>
    deliveries.map((delivery) => [{ type: delivery.type, url_env: delivery.url_env }, value(delivery)]);
  return [
    ["events_delivered_total", "Events that a receiver has taken.", each(({ delivered }) => delivered)],
    ["events_rejected_total", "Events that a receiver refused as malformed.", each(({ rejected }) => rejected)],
    ["delivery_entries_behind", "Audit entries yet to be sent or passed over.", each((it) => it.entries_behind)],
    ["delivery_failures", "Attempts in a row that have failed.", each(({ failure }) => failure?.attempts ?? 0)],
  ];
}

async function families(c: EdgeContext): Promise<Family[]> {
  const state = await servedState(c);
  const now = Date.now();
  const [budgets, { decided, holds, oldest_hold_ms = now }] = await Promise.all([
    c.get("gate").budgets(),
    c.get("store").apply({ op: "figures", now }),
  ]);
  const { mode, policy_digest: digest, denials, store } = state;
  const source = c.get("service").policies.inForce(c.get("workspace")).pushed ? "pushed" : "deployed";
  return [
    ["policy_info", "The policy in force.", [[{ digest, mode, source }, 1]]],
    ["audit_entries_total", "Entries ever added to the audit chain.", state.audit_seq],
    ["decisions_total", "Recorded decisions.", Object.entries(decided).map(([action, n]) => [{ action }, n])],
    ["denials_total", "Denials since the last reset, those that MONITOR let by included.", state.deny_count],
    ["denial_reasons_total", "The same, by reason code.", Object.entries(denials).map(([code, n]) => [{ code }, n])],
    ["cost_total", "Spend since the last reset.", state.total_cost],
    ["frozen_agents", "Agents that are frozen.", state.frozen_agents.length],
    ["approvals_pending", "Held calls that wait for a person.", holds],
    ["approval_oldest_seconds", "How long the oldest has waited.", Math.max(0, now - oldest_hold_ms) / 1000],
    ["store_entries", "Audit entries that the store keeps.", store.audit_entries],
    ["store_bytes", "What the store holds.", store.bytes ?? []],
    ["store_max_bytes", "What the store can hold.", store.max_bytes ?? []],
    ...budgetFamilies(budgets),
    ...deliveryFamilies(state.deliveries ?? []),
  ];
}

function format(workspace: string, [suffix, help, samples]: Family): string {
  const name = `tollgate_${suffix}`;
  const escape = (text: string) => text.toWellFormed().replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
  const lines = (typeof samples === "number" ? [[{}, samples] as Sample] : samples).map(([labels, value]) => {
    const pairs = Object.entries({ workspace, ...labels }).map(([label, text]) => `${label}="${escape(text)}"`);
    return `${name}{${pairs.join(",")}} ${value}\n`;
  });
  const type = name.endsWith("_total") ? "counter" : "gauge";
  return lines.length > 0 ? `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join("")}` : "";
}

export const metricsRoute: Route = route("GET /metrics", {
  name: "metrics",
  permissions: ["read"],
  answers: [{ description: "In Prometheus's text format.", type: "string", media_type: "text/plain" }],
  async handle(c) {
    const text = (await families(c)).map((family) => format(c.get("workspace"), family)).join("");
    return new Response(text, { headers: { "content-type": MEDIA_TYPE, "cache-control": "no-store" } });
  },
});

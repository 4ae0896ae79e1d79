import type { Approval } from "../../../core/mod.ts";
import { agentsPanel } from "./agents.ts";
import type { Api } from "./api.ts";
import { approvalsPanel } from "./approvals.ts";
import { DecisionsPanel } from "./decisions.ts";
import { denialsPanel } from "./denials.ts";
import { byId, setText } from "./dom.ts";
import { Feed } from "./feed.ts";
import { showProblem } from "./problem.ts";
import { showSpend } from "./spend.ts";

/** Past this many, an agent that is not frozen is reached by typing its name. */
const MOST_AGENTS = 500;

/** The panels, and what they show of one workspace. */
export class Dashboard {
  #feed = new Feed((after, limit) => this.api.audit(after, limit));
  #decisions = new DecisionsPanel(this.#feed, (error) => showProblem((error as Error).message));
  #showDenials = denialsPanel((code) => this.#decisions.showDenials(code));
  #showAgents = agentsPanel((agent, frozen) => {
    const verb = frozen ? "freeze" : "unfreeze";
    this.#act(this.api.setFrozen(agent, frozen), `${verb} ${agent}`, `${agent} is ${frozen ? "frozen" : "active"}.`);
  });
  #showApprovals = approvalsPanel(({ approval_id, tool_name }, answer) => {
    const [verb, outcome] = answer.approved ? ["approve", "approved"] : ["reject", "rejected"];
    this.#act(this.api.answer(approval_id, answer), `${verb} ${tool_name}`, `${tool_name} is ${outcome}.`);
  });
  #agents = new Set<string>();
  #approvals: Approval[] = [];
  #seenSeq: number | undefined;
  #lastRefresh: Promise<void> = Promise.resolve();

  constructor(private api: Api) {}

  /** Brings every panel up to date. Refreshes take turns, so that an old answer never replaces a newer one. */
  refresh(): Promise<void> {
    return this.#lastRefresh = this.#lastRefresh.catch(() => {}).then(() => this.#refresh());
  }

  /** While nothing happens in the workspace, this is one request. */
  async #refresh(): Promise<void> {
    const state = await this.api.state();
    const mayBeStale = state.audit_seq !== this.#seenSeq ||
      this.#approvals.some((held) => held.expires_ms < Date.now());
    const [fresh, approvals, keys] = await Promise.all([
      this.#decisions.isPaused ? [] : this.#feed.catchUp(state),
      mayBeStale ? this.api.approvals() : this.#approvals,
      this.#seenSeq === undefined ? this.api.keys() : [],
    ]);
    this.#seenSeq = state.audit_seq;
    this.#approvals = approvals;
    for (const record of [...approvals, ...keys, ...fresh.map((entry) => entry.record).reverse()]) {
      if ("agent_name" in record && record.agent_name && this.#agents.size < MOST_AGENTS) {
        this.#agents.add(record.agent_name);
      }
    }
    for (const name of state.frozen_agents) this.#agents.add(name);
    const agents = [...this.#agents].sort(new Intl.Collator(undefined, { numeric: true }).compare);

    setText(byId("mode"), state.mode);
    byId("mode").className = `badge ${state.mode}`;
    setText(byId("digest"), state.policy_digest.slice(0, 12));
    showSpend(state);
    this.#showDenials(state);
    this.#showAgents(agents, state);
    this.#showApprovals(approvals);
    this.#decisions.showAgents(agents);
    this.#decisions.show();
  }

  async #act(request: Promise<unknown>, attempt: string, outcome: string): Promise<void> {
    try {
      await request;
      showProblem("");
      setText(byId("announcement"), outcome);
    } catch (error) {
      showProblem(`Could not ${attempt}. ${(error as Error).message}`);
    }
    // If this fails, so does the next poll, which reports it.
    await this.refresh().catch(() => {});
  }
}

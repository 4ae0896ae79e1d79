import type { GovernanceDecision } from "../../../core/mod.ts";
import { describeReason } from "../reasons.ts";
import { decisionRow } from "./decision-row.ts";
import { byId, element, KeyedList, onSubmit, setText } from "./dom.ts";
import type { Feed } from "./feed.ts";
import { formatCount } from "./format.ts";

const ROWS = 50;
/** How far one press of "Show older" reads in search of matches. */
const PAGES_PER_SEARCH = 5;

function searchText({ tool_name, agent_name, session_id, decision_id, approval_id, reason_codes }: GovernanceDecision) {
  const reasons = [...reason_codes, ...reason_codes.map(describeReason)];
  return [tool_name, agent_name, session_id, decision_id, approval_id, ...reasons].join("\n").toLowerCase();
}

/** The table of decisions, newest first, with its filters. */
export class DecisionsPanel {
  #search = byId<HTMLInputElement>("search");
  #action = byId<HTMLSelectElement>("action-filter");
  #agent = byId<HTMLSelectElement>("agent-filter");
  #pause = byId("pause");
  #rows = new KeyedList<GovernanceDecision>(byId("decision-rows"), ({ decision_id }) => decision_id, decisionRow);
  #agentOptions = new KeyedList<string>(
    this.#agent,
    (name) => name,
    (name) => element("option", { value: name }, name || "Any agent"),
  );
  #rowLimit = ROWS;

  constructor(private feed: Feed, onError: (error: unknown) => void) {
    onSubmit("filters", () => {});
    byId("filters").oninput = () => this.#refilter();
    byId("older").onclick = () => this.#showOlder().catch(onError);
    this.#pause.onclick = () => this.#pause.ariaPressed = String(!this.isPaused);
  }

  get isPaused(): boolean {
    return this.#pause.ariaPressed === "true";
  }

  showAgents(names: string[]): void {
    this.#agentOptions.show(["", ...names]);
  }

  showDenials(code: string): void {
    this.#search.value = code;
    this.#action.value = "DENY";
    this.#agent.value = "";
    this.#refilter();
    this.#search.focus();
  }

  show(): void {
    const { decisions, hasOlder, isFull } = this.feed;
    const matches = this.#matches();
    const shown = matches.slice(0, this.#rowLimit);
    this.#rows.show(shown);
    byId("older").hidden = matches.length === shown.length && (!hasOlder || isFull);
    const total = `${hasOlder ? "the newest " : ""}${formatCount(decisions.length)}`;
    const rest = hasOlder && isFull ? " For older ones, run “tollgate audit export”." : "";
    const summary = `Showing ${formatCount(shown.length)} of ${total}.${rest}`;
    setText(byId("decision-summary"), decisions.length > 0 ? summary : "Decisions appear here as agents call tools.");
  }

  #matches(): GovernanceDecision[] {
    const [action, agent, words] = [this.#action.value, this.#agent.value, this.#search.value.trim().toLowerCase()];
    return this.feed.decisions.filter((decision) =>
      (!action || decision.action === action) &&
      (!agent || decision.agent_name === agent) &&
      (!words || searchText(decision).includes(words))
    );
  }

  #refilter(): void {
    this.#rowLimit = ROWS;
    this.show();
  }

  async #showOlder(): Promise<void> {
    this.#rowLimit = Math.min(this.#rowLimit, this.#matches().length) + ROWS;
    for (let pages = 0; pages < PAGES_PER_SEARCH && this.feed.hasOlder && !this.feed.isFull; pages++) {
      if (this.#matches().length >= this.#rowLimit) break;
      await this.feed.readOlder();
    }
    this.show();
  }
}

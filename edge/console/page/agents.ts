import type { GateState } from "../../../core/mod.ts";
import { visible } from "../visible.ts";
import { byId, element, KeyedList, onSubmit, setText } from "./dom.ts";

interface Agent {
  name: string;
  frozen: boolean;
}

/** A freeze switch for each agent. A switch moves only once the service says that the change is in force. */
export function agentsPanel(
  setFrozen: (agent: string, frozen: boolean) => void,
): (names: string[], state: GateState) => void {
  const rows = new KeyedList<Agent>(
    byId("agent-list"),
    ({ name }) => name,
    ({ name }) => {
      const toggle = element("button", { role: "switch", ariaLabel: `Freeze ${visible(name)}` });
      toggle.onclick = () => setFrozen(name, toggle.ariaChecked !== "true");
      const label = element("label", {}, element("span", { ariaHidden: "true" }), toggle);
      return element("li", {}, element("bdi", {}, name), label);
    },
    (row, { frozen }) => {
      row.classList.toggle("frozen", frozen);
      setText(row.querySelector("span")!, frozen ? "Frozen" : "Freeze");
      row.querySelector("button")!.ariaChecked = String(frozen);
    },
  );
  onSubmit("freeze-form", () => {
    const input = byId<HTMLInputElement>("freeze-name");
    setFrozen(input.value.trim(), true);
    input.value = "";
  });
  return (names, { frozen_agents, mode }) => {
    const frozen = new Set(frozen_agents);
    setText(byId("freeze-warning"), mode === "ENFORCE" ? "" : `In ${mode} mode, a freeze stops nothing.`);
    rows.show(names.map((name) => ({ name, frozen: frozen.has(name) })));
  };
}

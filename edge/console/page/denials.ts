import type { GateState } from "../../../core/mod.ts";
import { describeReason } from "../reasons.ts";
import { visible } from "../visible.ts";
import { byId, element, KeyedList, setText } from "./dom.ts";
import { formatCount } from "./format.ts";

interface Bar {
  code: string;
  count: number;
  share: number;
}

/** A bar for each reason. Pressing one calls `onChoose` with its code. */
export function denialsPanel(onChoose: (code: string) => void): (state: GateState) => void {
  const bars = new KeyedList<Bar>(
    byId("denial-list"),
    ({ code }) => code,
    ({ code }) => {
      const label = element("span", {}, describeReason(code));
      const button = element("button", { title: visible(code), onclick: () => onChoose(code) }, label, element("b"));
      return element("li", {}, button);
    },
    (row, { count, share }) => {
      setText(row.querySelector("b")!, formatCount(count));
      row.style.setProperty("--share", `${100 * share}%`);
    },
  );
  return ({ denials, deny_count }) => {
    const counts = Object.entries(denials).sort(([, a], [, b]) => b - a);
    setText(byId("deny-count"), formatCount(deny_count));
    bars.show(counts.map(([code, count]) => ({ code, count, share: count / counts[0][1] })));
  };
}

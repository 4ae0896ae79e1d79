import type { Approval, ApprovalAnswer } from "../../../core/mod.ts";
import { describeFinding, describeReason } from "../reasons.ts";
import { visibleJson } from "../visible.ts";
import { byId, element, KeyedList, setText } from "./dom.ts";
import { formatCount, formatTime } from "./format.ts";

/** When a card goes, the next slides under the pointer. For this long, a click cannot answer it unread. */
const SETTLE_MS = 600;
const APPROVER = "tollgate.approver";

function card(approval: Approval, answer: (approved: boolean) => void): HTMLElement {
  const { agent_name, tool_name, session_id, reason_codes, findings, args, shortened, expires_ms } = approval;
  const note = (text: string) => element("p", { className: "muted" }, text);
  const request = element(
    "div",
    {},
    element("h3", {}, element("bdi", {}, agent_name), " asks to call ", element("code", {}, tool_name)),
    element("p", {}, reason_codes.map(describeReason).join(". ")),
    ...findings.map(describeFinding).map(note),
    note(`Session ${session_id} · expires ${formatTime(expires_ms)}`),
  );
  const shown = element("div", {}, element("pre", { tabIndex: 0, textContent: visibleJson(args) }));
  if (shortened) shown.append(element("p", { className: "warning" }, "Long values are cut short here."));
  const buttons = element(
    "div",
    { className: "answers" },
    element("button", { onclick: () => answer(false) }, "Reject"),
    element("button", { className: "primary", onclick: () => answer(true) }, "Approve"),
  );
  return element("article", {}, request, shown, buttons);
}

/** A card for each held call. */
export function approvalsPanel(
  onAnswer: (approval: Approval, answer: ApprovalAnswer) => void,
): (approvals: Approval[]) => void {
  const list = byId<HTMLFieldSetElement>("approval-list");
  const approver = byId<HTMLInputElement>("approver");
  approver.value = localStorage.getItem(APPROVER) ?? "";
  approver.oninput = () => localStorage.setItem(APPROVER, approver.value);
  const cards = new KeyedList<Approval>(
    list,
    ({ approval_id }) => approval_id,
    (approval) =>
      card(approval, (approved) => {
        byId("approvals-title").focus({ preventScroll: true });
        pauseAnswers();
        onAnswer(approval, { approved, by: approver.value.trim() || approver.placeholder });
      }),
  );

  let timer: ReturnType<typeof setTimeout> | undefined;
  function pauseAnswers(): void {
    list.disabled = true;
    clearTimeout(timer);
    timer = setTimeout(() => list.disabled = false, SETTLE_MS);
  }

  return (approvals) => {
    if (cards.show(approvals)) pauseAnswers();
    setText(byId("approval-count"), approvals.length > 0 ? formatCount(approvals.length) : "");
    document.title = approvals.length > 0 ? `(${approvals.length}) Tollgate` : "Tollgate";
  };
}

import type { VNode } from "preact";
import type { AuditEntry } from "../../../../core/audit/mod.ts";
import type { GovernanceDecision, TEECReceipt } from "../../../../core/mod.ts";
import { describeFinding } from "../../reasons.ts";
import { EntryRow } from "../entry.tsx";
import { formatAmount } from "../format.ts";
import { useLog } from "../log.tsx";
import { Empty, Heading, Loaded, OUTCOMES, Outcomes, useSnapshot } from "../parts.tsx";
import { href } from "../place.ts";
import { workspace } from "../workspace.ts";

const PAGE_ENTRIES = 400;

/** Oldest first. A receipt is no row of its own, but says how its call ended. */
function timelineOf(entries: AuditEntry[]): { entry: AuditEntry; ending?: TEECReceipt["execution_outcome"] }[] {
  const endings = new Map(
    entries.flatMap(({ kind, record }) => kind === "receipt" ? [[record.decision_id, record.execution_outcome]] : []),
  );
  return entries.filter(({ kind }) => kind !== "receipt").reverse().map((entry) => {
    const { decision_id = "", allowed } = entry.record as Partial<GovernanceDecision>;
    return { entry, ending: allowed ? endings.get(decision_id) : undefined };
  });
}

export function Session({ session }: { session: string }): VNode {
  const { may, act, approvals } = workspace;
  const [before, refresh] = useSnapshot();
  const { log, pages, answerTo } = useLog(() => ({ session }), before, PAGE_ENTRIES);
  const clear = () =>
    act({
      attempt: "clear the session",
      done: "The session is cleared.",
      request: ["sessions/clear", "POST", { session }],
      leaves: ["clear", { session_id: session }],
      warning:
        `The gate forgets the spend, prerequisites and taint of “${session}”. If its agent still has untrusted ` +
        "text in its context, the calls that follow are no longer held for it.",
    });
  return (
    <>
      <Heading
        title={
          <>
            Session <code>{session}</code>
          </>
        }
      >
        {may("operate") && <button type="button" onClick={clear}>Clear session…</button>}
        {refresh}
      </Heading>
      <Loaded from={log}>
        {([entries, { total }]) => (
          <section class="card stack" aria-label="Timeline">
            {entries.length === 0 ? <Empty>No session of this name has been seen.</Empty> : (
              <div class="row">
                <Outcomes of={total} /> <span class="muted">Spent {formatAmount(total.spend)}</span>
              </div>
            )}
            {pages}
            <ol class="timeline">
              {timelineOf(entries).map(({ entry, ending }) => {
                const { findings = [], approval_id } = entry.record as Partial<GovernanceDecision>;
                const isWaiting = approvals.value?.some((each) => each.approval_id === approval_id);
                return (
                  <EntryRow key={entry.seq} entry={entry} answer={answerTo(entry)}>
                    {ending && <span class="muted">· {OUTCOMES[ending][0]}</span>}
                    {findings.map((finding, index) => (
                      <p key={index} class="muted">
                        {describeFinding(finding)}
                      </p>
                    ))}
                    {isWaiting && <a href={href(`approvals/${approval_id}`)}>Answer this hold</a>}
                  </EntryRow>
                );
              })}
            </ol>
          </section>
        )}
      </Loaded>
    </>
  );
}

// The card on which a person judges one held call.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { entryKey } from "../../../../core/audit/mod.ts";
import type { Approval, ApprovalAnswer, ApprovalStatus, Difference } from "../../../../core/mod.ts";
import { describeFinding } from "../../reasons.ts";
import { sharedEnds } from "../../shared-ends.ts";
import { ask, readAnswers } from "../api.ts";
import { describeAnswer, describeReasons } from "../entry.tsx";
import { formatTime, formatWait } from "../format.ts";
import { useLoad } from "../load.ts";
import { Loaded, ToActivity, ToSession } from "../parts.tsx";
import { href } from "../place.ts";
import { Value } from "../value.tsx";
import { workspace } from "../workspace.ts";

/** For this long after a card appears, a click that was meant for something else cannot answer it unread. */
const SETTLE_MS = 600;
const APPROVER = "tollgate.approver";

const SCOPES: [ApprovalAnswer["remember"], label: string, meaning: string][] = [
  [undefined, "Once", "Lets this one call through."],
  ["session", "This session", "Also trusts the marked values for the rest of this session."],
  ["always", "Always", "Also trusts the marked values for every agent and session, until withdrawn."],
];

function Change({ path, was, now }: Difference): VNode {
  const [start, end] = sharedEnds(was ?? "", now ?? "");
  const version = (label: string, text?: string) => (
    <p class="value">
      <b>{label}</b> {text === undefined ? "(nothing)" : (
        <>
          {text.slice(0, start)}
          <mark>{text.slice(start, text.length - end)}</mark>
          {text.slice(text.length - end)}
        </>
      )}
    </p>
  );
  return (
    <>
      <h4>{path || "The definition"}</h4>
      {version("Was", was)}
      {version("Now", now)}
    </>
  );
}

function Question({ hold }: { hold: Approval }): VNode {
  const { agent_name, tool_name, server_name, user_id, session_id, findings, unvouched = [], difference } = hold;
  const messages = new Set(findings.flatMap(({ message }) => message ?? []));
  // A value's own source says more than the first result that tainted its session.
  const others = findings.filter(({ path }) => !unvouched.some((each) => each.path === path));
  return (
    <>
      <h3>
        {difference ? "A server has changed " : (
          <>
            <b>{agent_name}</b> asks to call{" "}
          </>
        )}
        <code>{tool_name}</code>
        {server_name && (
          <>
            {" "}on <code>{server_name}</code>
          </>
        )}
      </h3>
      <p class="row muted">
        {user_id && (
          <span>
            For <ToActivity filters={{ user: user_id }}>{user_id}</ToActivity>
          </span>
        )}
        <span>
          Session history: <ToSession name={session_id} />
        </span>
        <span>Asked {formatTime(hold.requested_ms)}</span>
        <span>Held by {[...new Set(findings.map(entryKey))].join(", ")}</span>
      </p>
      <div class="why stack">
        {[...messages].map((message) => <b key={message}>{message}</b>)}
        <p>{describeReasons(hold)}.</p>
        {unvouched.map(({ path, value, source_tool }, index) => (
          <p key={index}>
            <mark>{value}</mark> in <code>{path}</code> {source_tool
              ? (
                <>
                  came from the result of <code>{source_tool}</code>.
                </>
              )
              : "was not traced to any result."}
          </p>
        ))}
        {others.map((finding, index) =>
          (finding.path ?? finding.kind ?? finding.detail) && <p key={index}>{describeFinding(finding)}</p>
        )}
      </div>
      {difference?.map((each) => <Change key={each.path} {...each} />) ?? (
        <>
          <h4>Arguments</h4>
          <Value of={hold.args} faults={hold} />
        </>
      )}
      {hold.shortened && <p class="warn">Long values are cut short here. Approving lets the whole call through.</p>}
    </>
  );
}

function AnswerForm({ hold, onAnswered }: { hold: Approval; onAnswered(): void }): VNode {
  const { me, act } = workspace;
  const { approval_id, tool_name, unvouched, difference } = hold;
  const [[scope, scopeName, meaning], setScope] = useState(SCOPES[0]);
  const [name, setName] = useState(localStorage.getItem(APPROVER) ?? "");
  const [isReady, setReady] = useState(false);
  useEffect(() => void setTimeout(() => setReady(true), SETTLE_MS), []);

  async function answer({ form }: HTMLButtonElement, approved: boolean): Promise<void> {
    if (!form!.reportValidity()) return;
    const fields = { approved, by: me.name ?? name.trim(), remember: approved ? scope : undefined };
    if (!me.name) localStorage.setItem(APPROVER, fields.by);
    setReady(false);
    const isInForce = await act({
      attempt: `${approved ? "approve" : "reject"} ${tool_name}`,
      done: `${tool_name} is ${approved ? "approved" : "rejected"}.`,
      request: [`approvals/${approval_id}`, "POST", fields],
      leaves: ["approval", { approval_id, ...fields }],
    });
    if (isInForce) onAnswered();
    else setReady(true);
  }

  // No button submits, so Enter in the name's box answers nothing.
  return (
    <form class="answer stack" onSubmit={(event) => event.preventDefault()}>
      {unvouched && (
        <div class="row" role="radiogroup" aria-label="Approve for">
          {SCOPES.map((each) => (
            <label key={each[1]} class="check">
              <input type="radio" name="scope" checked={each[0] === scope} onChange={() => setScope(each)} />
              {each[1]}
            </label>
          ))}
        </div>
      )}
      <p class="muted">
        {difference ? "Approving accepts the tool’s new definition." : meaning} Expires in{" "}
        {formatWait(hold.expires_ms)}.
      </p>
      <div class="row">
        {!me.name && (
          <label>
            Your name
            <input required pattern=".*\S.*" value={name} onInput={(event) => setName(event.currentTarget.value)} />
          </label>
        )}
        <button type="button" class="bad" disabled={!isReady} onClick={(event) => answer(event.currentTarget, false)}>
          Reject
        </button>
        <button
          type="button"
          class="primary"
          disabled={!isReady}
          onClick={(event) => answer(event.currentTarget, true)}
        >
          Approve {difference ? "the change" : scopeName.toLowerCase()}
        </button>
      </div>
    </form>
  );
}

/** What became of a hold that no longer waits, and who decided. */
function Fate({ id, session }: { id: string; session?: string }): VNode {
  const fate = useLoad(async () => {
    const { status, session_id = session } = await ask<ApprovalStatus>(`approvals/${id}`);
    if (status === "pending") return "";
    if (status === "stale") return "The entry that held this call has changed since, so the agent must ask again.";
    const answer = (await readAnswers({ session: session_id })).get(id);
    if (answer) return `${describeAnswer(answer)}.`;
    return status === "unknown" ? "No such call is waiting. It may have expired." : `It was ${status}.`;
  });
  return <Loaded from={fate}>{(words) => <b role="status">{words}</b>}</Loaded>;
}

/**
 * An answered card stays, so that no other slides under the pointer.
 *
 * @param props.next The address of the next call that waits.
 */
export function Hold(
  { id, hold, isGone, next }: { id: string; hold?: Approval; isGone: boolean; next?: string },
): VNode {
  const [isAnswered, setAnswered] = useState(false);
  useEffect(() => {
    if (isAnswered) document.querySelector<HTMLElement>("article .button")!.focus({ preventScroll: true });
  }, [isAnswered]);
  return (
    <article class="card stack" aria-label="Held call">
      {hold && <Question hold={hold} />}
      {hold && !isGone && !isAnswered
        ? <AnswerForm hold={hold} onAnswered={() => setAnswered(true)} />
        : (
          <div class="item">
            <Fate id={id} session={hold?.session_id} />
            <a class="button" href={next ?? href("approvals")}>{next ? "Next call" : "Back to the queue"}</a>
          </div>
        )}
    </article>
  );
}

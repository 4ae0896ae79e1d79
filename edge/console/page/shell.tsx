// The frame around every view: navigation, warnings about the workspace, and what came of each action.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Approval } from "../../../core/mod.ts";
import type { KeyHolder } from "../../client.ts";
import type { Permission } from "../../permissions.ts";
import { ask, signOut } from "./api.ts";
import { formatCount } from "./format.ts";
import { useLoad } from "./load.ts";
import { Badge, Empty } from "./parts.tsx";
import { go, href, place } from "./place.ts";
import { Activity } from "./views/activity.tsx";
import { Approvals, RememberedDestinations } from "./views/approvals.tsx";
import { Budgets } from "./views/budgets.tsx";
import { Callers } from "./views/callers.tsx";
import { Policy } from "./views/policy.tsx";
import { Session } from "./views/session.tsx";
import { type Action, perform, useLiveState, workspace } from "./workspace.ts";

const NOTICE_MS = 4000;

function Sessions(): VNode {
  const { session } = place().params;
  return session ? <Session key={session} session={session} /> : <Callers by="session" />;
}

/** By the name in the address. One with no title has no tab. */
const VIEWS: Record<string, [title: string, View: () => VNode, Permission?]> = {
  activity: ["Activity", Activity],
  approvals: ["Approvals", Approvals, "approve"],
  remembered: ["", RememberedDestinations, "approve"],
  sessions: ["Sessions", Sessions],
  agents: ["Agents", () => <Callers by="agent" />],
  users: ["Users", () => <Callers by="user" />],
  policy: ["Policy", Policy],
  budgets: ["Budgets", Budgets],
};

export function Frame({ bar, children }: { bar?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <>
      <header class="row">
        <h1>
          Tollgate
        </h1>
        {bar}
      </header>
      <main class="stack">{children}</main>
    </>
  );
}

function openWorkspace(event: Event): void {
  event.preventDefault();
  const input = (event.target as HTMLFormElement)[0] as HTMLInputElement;
  go(href(place().view, { workspace: input.value.trim() }));
}

function Confirm({ action, onClose }: { action: Action; onClose(isConfirmed: boolean): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const title = action.attempt[0].toUpperCase() + action.attempt.slice(1);
  return (
    <dialog ref={dialog} class="card" aria-label={title} onClose={() => onClose(!!dialog.current!.returnValue)}>
      <div class="stack">
        <h2>{title}?</h2>
        {action.warning}
        <div class="row">
          <button type="button" onClick={() => dialog.current!.close()}>Cancel</button>
          <button type="button" class="primary" onClick={({ detail }) => detail > 1 || dialog.current!.close("yes")}>
            {title}
          </button>
        </div>
      </div>
    </dialog>
  );
}

export function Shell({ me }: { me: KeyHolder }): VNode {
  const [{ value: state, failure }, refresh] = useLiveState();
  const [notice, setNotice] = useState<{ text: string; isProblem: boolean }>();
  const [question, setQuestion] = useState<Parameters<typeof Confirm>[0]>();
  const may = (permission: Permission = "read") => me.permissions.includes(permission);

  // A hold that expires leaves no entry, so the clock has to say when to look again.
  const waiting = useRef<Approval[]>([]);
  const approvals = useLoad(
    async () => state && may("approve") ? (await ask<{ approvals: Approval[] }>("approvals")).approvals : undefined!,
    state?.audit_seq,
    waiting.current.some(({ expires_ms }) => expires_ms < Date.now()) && state,
    notice?.text,
  );
  const { length: count } = waiting.current = approvals.value ?? [];

  async function act(action: Action): Promise<boolean> {
    if (action.warning) {
      const isConfirmed = await new Promise<boolean>((onClose) => setQuestion({ action, onClose }));
      setQuestion(undefined);
      if (!isConfirmed) return false;
    }
    const problem = await perform(action, state!.audit_seq);
    const told = { text: problem ?? action.done, isProblem: !!problem };
    setNotice(told);
    if (!problem) setTimeout(() => setNotice((last) => last === told ? undefined : last), NOTICE_MS);
    refresh();
    return !problem;
  }

  Object.assign(workspace, { me, state, approvals, may, act });
  const { view } = place();
  const [title, View, permission] = Object.hasOwn(VIEWS, view) ? VIEWS[view] : [];
  document.title = `${count ? `(${count}) ` : ""}${title ? `${title} · ` : ""}Tollgate`;
  const bar = (
    <>
      <nav aria-label="Views">
        {Object.entries(VIEWS).map(([name, [title, , permission]]) =>
          title && may(permission) && (
            <a key={name} href={href(name)} aria-current={name === view && "page"}>
              {title} {name === "approvals" && <Badge tone={count ? "warn" : "plain"}>{formatCount(count)}</Badge>}
            </a>
          )
        )}
      </nav>
      <div class="row account">
        {state && <Badge tone={state.mode === "ENFORCE" ? "" : "warn"}>{state.mode}</Badge>}
        {me.role === "admin"
          ? (
            <form onSubmit={openWorkspace}>
              <input aria-label="Workspace" name="workspace" defaultValue={me.workspace} />
            </form>
          )
          : <span class="muted">{me.name}, {me.role} of {me.workspace}</span>}
        <button
          type="button"
          onClick={() => signOut()}
        >
          Sign out
        </button>
      </div>
    </>
  );
  return (
    <Frame bar={bar}>
      {state?.audit_seq === 0 && (
        <p class="why">Nothing has been seen in the workspace “{me.workspace}”. If it is not new, check its name.</p>
      )}
      {state && state.mode !== "ENFORCE" && (
        <p class="why">The gate is in {state.mode}, so it stops no call, not even a frozen agent’s.</p>
      )}
      {state && (View && may(permission)
        ? <View />
        : <Empty>{View ? "This key may not see held calls." : "There is no such view."}</Empty>)}
      <div class="notices stack">
        <div role="alert">{failure && <p class="toast bad">Out of date. {failure.message} Trying again…</p>}</div>
        <div role="status">
          {notice && (
            <p class={`toast ${notice.isProblem ? "bad" : "good"}`}>
              {notice.text}
              {notice.isProblem && (
                <button
                  type="button"
                  onClick={() => setNotice(undefined)}
                >
                  Dismiss
                </button>
              )}
            </p>
          )}
        </div>
      </div>
      {question && <Confirm {...question} />}
    </Frame>
  );
}

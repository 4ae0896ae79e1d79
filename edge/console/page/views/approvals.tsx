import type { VNode } from "preact";
import type { Approval, Remembered } from "../../../../core/mod.ts";
import { ask } from "../api.ts";
import { describeReasons } from "../entry.tsx";
import { formatCount, formatTime, formatWait } from "../format.ts";
import { useKept, useLoad } from "../load.ts";
import { Empty, Heading, Loaded, Search, sought, ToSession, useFirst } from "../parts.tsx";
import { href, place } from "../place.ts";
import { workspace } from "../workspace.ts";
import { Hold } from "./hold.tsx";

function gistOf(hold: Approval): string {
  const { unvouched, args } = hold;
  if (unvouched) return unvouched.map(({ value }) => value).join(", ");
  const values = Object.values(args ?? {}).filter((value) => typeof value !== "object");
  return values.join(" · ").slice(0, 200).replace(/\s+/g, " ") || describeReasons(hold);
}

function Queue({ waiting }: { waiting: Approval[] }): VNode {
  const { id, params: { q } } = place();
  const kept = useKept(waiting, (hold) => hold.approval_id);
  const found = sought(
    kept,
    ({ item }) => [item.agent_name, item.tool_name, item.session_id, item.user_id, JSON.stringify(item.args)].join(" "),
  );
  const [rows, more] = useFirst(found);
  const open = id ? kept.find(({ item }) => item.approval_id === id) : found[0];
  const openId = id || open?.item.approval_id;
  const at = found.indexOf(open!);
  const next = [...found.slice(at + 1), ...found].find((each) => !each.isGone && each !== open);
  const addressOf = ({ approval_id }: Approval) => href(`approvals/${approval_id}`, { q });
  if (!openId) {
    return (
      <div class="card">
        <Empty>{q ? "No held call matches." : "No call is waiting for approval."}</Empty>
      </div>
    );
  }
  return (
    <div class="queue">
      <nav class={`card stack ${id ? "wide" : ""}`} aria-label="Queue">
        {rows.map(({ item: hold, isGone }) => (
          <a
            key={hold.approval_id}
            href={addressOf(hold)}
            class={isGone ? "gone" : ""}
            aria-current={hold === open?.item}
          >
            <code>{hold.tool_name}</code>
            <span class="muted">{isGone ? "closed" : `${formatWait(hold.expires_ms)} left`}</span>
            <span class="muted gist">
              <b>{hold.agent_name}</b> {gistOf(hold)}
            </span>
          </a>
        ))}
        {more}
      </nav>
      <div class={id ? "" : "wide"}>
        <Hold key={openId} id={openId} hold={open?.item} isGone={!!open?.isGone} next={next && addressOf(next.item)} />
      </div>
    </div>
  );
}

export function Approvals(): VNode {
  const { approvals } = workspace;
  return (
    <>
      <Heading title={`${formatCount(approvals.value?.length ?? 0)} waiting for approval`}>
        <div class={`row ${place().id ? "wide" : ""}`}>
          <Search label="Search" />
          <a class="button" href={href("remembered")}>Remembered</a>
        </div>
      </Heading>
      <Loaded from={approvals}>{(waiting) => <Queue waiting={waiting} />}</Loaded>
    </>
  );
}

function Destinations({ all }: { all: Remembered[] }): VNode {
  const { act } = workspace;
  const [rows, more] = useFirst(sought(useKept(all, ({ id }) => id), ({ item }) => item.value));
  const withdraw = ({ id, value }: Remembered) =>
    act({
      attempt: `withdraw ${value}`,
      done: `${value} is no longer trusted.`,
      request: [`remembered/${id}`, "DELETE"],
      leaves: ["forget", { id }],
    });
  return (
    <div class="card stack">
      <ul>
        {rows.map(({ item, isGone }) => (
          <li key={item.id} class="item">
            <div>
              <code class={isGone ? "gone" : ""}>{item.value}</code>
              <p class="muted">
                {item.session_id
                  ? (
                    <>
                      In session <ToSession name={item.session_id} />
                    </>
                  )
                  : "Always"}, by {item.by}, {formatTime(item.timestamp_ms)}
              </p>
            </div>
            <button type="button" disabled={isGone} onClick={() => withdraw(item)}>Withdraw</button>
          </li>
        ))}
      </ul>
      {rows.length === 0 && <Empty>Nothing is remembered.</Empty>}
      {more}
    </div>
  );
}

export function RememberedDestinations(): VNode {
  const remembered = useLoad(() => ask<{ destinations: Remembered[] }>("remembered"), workspace.state.audit_seq);
  return (
    <>
      <Heading title="Remembered destinations">
        <Search label="Search" />
      </Heading>
      <Loaded from={remembered}>{({ destinations }) => <Destinations all={destinations} />}</Loaded>
    </>
  );
}

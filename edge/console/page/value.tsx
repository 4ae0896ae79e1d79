// A call's arguments or a policy's settings, laid out for reading.
import type { ComponentChildren, VNode } from "preact";
import type { Approval } from "../../../core/mod.ts";

type Faults = Pick<Approval, "findings" | "unvouched">;

/** Text with its line breaks and tabs, which anywhere else on the page are spelled out. */
function lines(text: string): ComponentChildren {
  return text.split(/(\r?\n|\t)/).map((part, index) =>
    index % 2 === 0 ? part : part === "\t" ? <span key={index} class="tab" /> : <br key={index} />
  );
}

/** Whether `path`, such as `to[1]`, lies in what a policy calls `to` or `*.cc[]`. */
function liesIn(path: string, argument: string): boolean {
  const keysOf = (text: string) => text.toLowerCase().replace(/\[\d*\]/g, "").split(".");
  const keys = keysOf(path);
  return keysOf(argument).every((key, index) => key === "*" || key === keys[index]);
}

/** `text`, with each value that nothing vouches for marked where it is not just part of a longer name. */
function marked(text: string, path: string, { unvouched = [] }: Faults): ComponentChildren {
  const values = unvouched.filter((each) => liesIn(path, each.path)).map(({ value }) => value);
  if (values.length === 0) return lines(text);
  const patterns = values.sort((a, b) => b.length - a.length).map((value) => value.replace(/[^\w\s]/g, "\\$&"));
  return text.split(new RegExp(`(?<![\\w.@+-])(${patterns.join("|")})(?![.-]?[\\w@])`)).map((part, index) =>
    index % 2 === 0 ? lines(part) : <mark key={index}>{lines(part)}</mark>
  );
}

function shown(value: unknown, path: string, faults: Faults): VNode {
  const isAtFault = faults.findings.some((each) => each.path === path && !each.tainted_by);
  const members = typeof value === "object" && value !== null ? Object.entries(value) : [];
  let view: VNode;
  if (members.length === 0) {
    view = typeof value === "string"
      ? <q>{marked(value, path, faults)}</q>
      : <code>{marked(JSON.stringify(value ?? null), path, faults)}</code>;
  } else if (Array.isArray(value)) {
    view = <ul>{members.map(([index, item]) => <li key={index}>{shown(item, `${path}[${index}]`, faults)}</li>)}</ul>;
  } else {
    view = (
      <dl>
        {members.map(([key, member]) => (
          <div key={key}>
            <dt>{marked(key, path, faults)}</dt>
            <dd>{shown(member, path ? `${path}.${key}` : key, faults)}</dd>
          </div>
        ))}
      </dl>
    );
  }
  return isAtFault ? <mark>{view}</mark> : view;
}

/** With `faults`, the values that a hold is about are marked. */
export function Value({ of, faults = { findings: [] } }: { of: unknown; faults?: Faults }): VNode {
  return <div class="value">{shown(of, "", faults)}</div>;
}

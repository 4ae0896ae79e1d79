// What every view is given: who is signed in, the workspace's live state, and the way to change it.
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { AuditEntry } from "../../../core/audit/mod.ts";
import type { Approval } from "../../../core/mod.ts";
import type { KeyHolder, ServedState } from "../../client.ts";
import type { Permission } from "../../permissions.ts";
import { ask, type Failure, readLog } from "./api.ts";
import { type Loading, useLoad } from "./load.ts";

const POLL_MS = 2000;

/** Something that a person does to the workspace. */
export interface Action {
  /** Follows "Could not". */
  attempt: string;
  done: string;
  request: Parameters<typeof ask>;
  /** The audit entry that it leaves: its kind, and some of its fields. */
  leaves: [AuditEntry["kind"], object];
  /** Shown in a dialog first. */
  warning?: ComponentChildren;
}

export interface Workspace {
  me: KeyHolder;
  state: ServedState;
  approvals: Loading<Approval[]>;
  may(permission: Permission): boolean;
  /** Tells the person what came of it, and resolves with whether it is in force. */
  act(action: Action): Promise<boolean>;
}

/** The shell fills this in before it draws a view, and draws the view again whenever it changes. */
export const workspace = {} as Workspace;

/** Asks for the state every two seconds, but not from a hidden tab, since hosts count every request. */
export function useLiveState(): [Loading<ServedState>, refresh: () => void] {
  const [round, setRound] = useState(0);
  const state = useLoad(() => ask<ServedState>("state"), round);
  const refresh = () => setRound((round) => round + 1);
  useEffect(() => {
    const poll = () => document.hidden || state.isBusy || refresh();
    document.onvisibilitychange = poll;
    const timer = setTimeout(poll, POLL_MS);
    return () => clearTimeout(timer);
  }, [round, state.isBusy]);
  return [state, refresh];
}

/**
 * Sends an action, and gives what to tell the person if it is not known to be in force. A request can take effect
 * although its reply is lost, so the audit log has the last word.
 *
 * @param after The newest entry from before the action.
 */
export async function perform(action: Action, after: number): Promise<string | undefined> {
  const { attempt, request, leaves: [kind, fields] } = action;
  const failure = await ask(...request).then(() => undefined, (failure: Failure) => failure);
  if (!failure) return;
  const refusal = `Could not ${attempt}. ${failure.message}`;
  const isLeft = ({ record }: AuditEntry) =>
    Object.entries(fields).every(([name, value]) => record[name as keyof typeof record] === value);
  return readLog({ kind, after }).then(
    (entries) => entries.some(isLeft) ? undefined : refusal,
    () => failure.status! < 500 ? refusal : `The request to ${attempt} may or may not have arrived. ${failure.message}`,
  );
}

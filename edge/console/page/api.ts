// Requests to the service that served this page, with the key that this tab holds.
import type { AuditCounts, AuditEntry, AuditFilters, AuditQuery, CountQuery } from "../../../core/audit/mod.ts";
import { WORKSPACE_HEADER } from "../../workspace.ts";
import { place, queryOf, ROOT } from "./place.ts";

const TIMEOUT_MS = 10_000;
const KEY = "tollgate.key";
const REFUSAL = "tollgate.refusal";

/** The service refused a request or, with no `status`, its answer did not arrive. */
export interface Failure extends Error {
  status?: number;
}

export const heldKey = (): string | null => sessionStorage.getItem(KEY);

export function holdKey(key: string): void {
  sessionStorage.removeItem(REFUSAL);
  sessionStorage.setItem(KEY, key.trim());
}

/** Why the last key was dropped, if not by choice. */
export const lastRefusal = (): string | null => sessionStorage.getItem(REFUSAL);

/** Loads the page afresh, so that nothing which the key has read can linger. */
export function signOut(refusal?: string): void {
  sessionStorage.clear();
  if (refusal) sessionStorage.setItem(REFUSAL, refusal);
  location.reload();
}

export async function ask<Answer>(path: string, method = "GET", body?: object): Promise<Answer> {
  const { workspace } = place().params;
  const response = await fetch(`${ROOT}/v1/${path}`, {
    method,
    headers: {
      // A header cannot carry other characters, and no key or workspace has any, so the service refuses these.
      authorization: `Bearer ${heldKey()?.replace(/[^ -~]/g, encodeURIComponent)}`,
      "content-type": "application/json",
      ...workspace && { [WORKSPACE_HEADER]: encodeURIComponent(workspace) },
    },
    body: JSON.stringify(body),
    cache: "no-store",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  const { ok, status } = response;
  const answer = status === 204 ? {} : await response.json().catch(() => undefined);
  if (ok && answer) return answer;
  if (typeof answer?.detail !== "string") {
    throw new Error(`The service’s answer did not arrive. A proxy may have sent its own (status ${status}).`);
  }
  if (status === 401) signOut(answer.detail);
  throw Object.assign(new Error(answer.detail), { status });
}

/** Entries of the audit log, newest first. */
export function readLog(query: AuditQuery): Promise<AuditEntry[]> {
  return ask(`audit${queryOf({ order: "newest", ...query })}`);
}

export function countLog(query: CountQuery): Promise<AuditCounts> {
  return ask(`audit/counts${queryOf(query)}`);
}

export type Answered = Extract<AuditEntry, { kind: "approval" }>["record"];

/** People's latest answers, by the id of the hold. */
export async function readAnswers(filters: AuditFilters): Promise<Map<string, Answered>> {
  const records = (await readLog({ ...filters, kind: "approval", limit: 200 })).map(({ record }) => record as Answered);
  return new Map(records.map((record) => [record.approval_id, record]));
}

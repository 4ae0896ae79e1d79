// Which entries of the audit chain are which events.
import type { AuditEntry } from "../../core/audit/mod.ts";
import { opensHold } from "../../core/ledger/mod.ts";
import type { EventName } from "../../core/policy/mod.ts";
import type { Environment } from "../context.ts";

/** An entry that a receiver wants, with no argument values. */
export interface Event {
  /** An entry can be several events. This is the most specific one that the receiver wants. */
  name: EventName;
  entry: AuditEntry;
}

/** Where events come from. */
export interface Source {
  workspace: string;
  /** The service's URL, if it is known. */
  service_url?: string;
}

/** One kind of receiver. */
export interface Protocol {
  /** How many events one request may carry. */
  batch: number;
  /** Whether it is sent a call's receipt with its decision. */
  takes_receipts?: true;
  /** The statuses which say that this request will never be accepted. Any other failure is tried again. */
  rejections: number[];
  request(events: Event[], to: { url: URL; secret?: string } & Source): Message;
  /** How many events a successful answer says were refused. */
  countRejected?(answer: string): number;
}

export interface Message {
  url: URL;
  headers?: Record<string, string>;
  body: string;
}

/** A receiver's variables are wrong. The message quotes none of them. */
export class Misconfigured extends Error {}

export function readVariable(env: Environment, name: string): string {
  const value = env[name];
  if (typeof value === "string" && value.trim() !== "") return value.trim();
  throw new Misconfigured(`The variable ${name} is not set`);
}

/** These kinds tell what an agent or its user did, and are no event. */
const QUIET_KINDS: ReadonlySet<AuditEntry["kind"]> = new Set(["charge", "turn", "taint"]);

/** The events that an entry is, the most particular first. */
function namesOf({ kind, record }: AuditEntry): EventName[] {
  if (QUIET_KINDS.has(kind)) return [];
  if (kind !== "decision" && kind !== "receipt") return ["admin"];
  const names: EventName[] = [];
  if (record.reason_codes.includes("BUDGET_EXCEEDED")) names.push("budget");
  if (record.action === "DENY") names.push("deny");
  if (kind === "decision" && opensHold(record)) names.push("hold");
  return [...names, "decision"];
}

export function eventOf(entry: AuditEntry, wanted: readonly EventName[], protocol: Protocol): Event | undefined {
  if (entry.kind === "receipt" && !protocol.takes_receipts) return undefined;
  const name = namesOf(entry).find((each) => wanted.includes(each));
  // What the author chose to keep as evidence is for the chain alone.
  if (entry.kind === "decision") delete entry.record.audit_fields;
  return name && { name, entry };
}

/** The page on which a person answers a hold. */
export function approvalUrl({ service_url, workspace }: Source, { kind, record }: AuditEntry): string | undefined {
  if (!service_url || kind !== "decision" || record.action !== "HOLD" || !record.approval_id) return undefined;
  return `${service_url.replace(/\/+$/, "")}/console/approvals/${record.approval_id}?workspace=${workspace}`;
}

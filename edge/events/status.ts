import type { DeliveryFailure } from "../../core/ledger/mod.ts";
import type { GateState } from "../../core/mod.ts";
import { type Receiver, receiverName } from "../../core/policy/mod.ts";
import type { EdgeContext } from "../context.ts";

/** How the events for one receiver are going. */
export interface Delivery extends Pick<Receiver, "type" | "url_env"> {
  /** The audit entries that have yet to be sent, or passed over as unwanted. */
  entries_behind: number;
  delivered: number;
  /** The events that Slack or an OTLP receiver refused as malformed. They are not sent again. */
  rejected: number;
  /** Present while the last attempt has failed. */
  failure?: DeliveryFailure;
}

/** A served workspace at a glance. */
export interface ServedState extends GateState {
  /** One for each entry of `notify`, if the policy has any. */
  deliveries?: Delivery[];
}

/** Nothing, if the policy has no `notify`. */
async function deliveriesOf(c: EdgeContext): Promise<Delivery[] | undefined> {
  const { notify } = c.get("service").policies.deployed.document;
  if (!notify?.length) return undefined;
  const names = notify.map(receiverName);
  const { cursors, audit_seq } = await c.get("store").apply({ op: "cursors", now: Date.now(), names });
  return notify.map(({ type, url_env }, index) => {
    const { seq = audit_seq, delivered = 0, rejected = 0, failure } = cursors[index] ?? {};
    return { type, url_env, entries_behind: audit_seq - seq, delivered, rejected, failure };
  });
}

export async function servedState(c: EdgeContext): Promise<ServedState> {
  return { ...await c.get("gate").state(), deliveries: await deliveriesOf(c) };
}

// Follows one workspace's audit chain for one receiver. The cursor moves only past what the receiver has taken, so
// events arrive in order and at least once, whenever the process dies.
import type { AuditEntry } from "../../core/audit/mod.ts";
import type { Cursor, DeliveryFailure, Store } from "../../core/ledger/mod.ts";
import { DEFAULT_EVENTS, type Receiver, receiverName } from "../../core/policy/mod.ts";
import type { Environment } from "../context.ts";
import { URL_VARIABLE } from "../variables.ts";
import { type Event, eventOf, type Source } from "./events.ts";
import { PROTOCOLS, send, SEND_TIMEOUT_MS, type Sent } from "./send.ts";

const PAGE = 500;
/** Cloudflare's free plan allows 50 requests at a time. */
const MAX_REQUESTS = 40;
/** No request starts later than this into a lease, so each ends within it. */
const SENDING_MS = 3_000;
const LEASE_MS = SENDING_MS + SEND_TIMEOUT_MS + 2_000;
const FIRST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 300_000;
/** Passing over unwanted entries is saved only now and then, since each save is a write. */
const MAX_UNSAVED_ENTRIES = 5_000;

export interface CourierOptions {
  store(): Store;
  env: Environment;
  /** Tells this sender from others that share the ledger. One that restarts under its old name need not wait. */
  holder: string;
  /** Where the service is reached, unless `TOLLGATE_URL` says. */
  url?: string;
}

function nextFailure(
  last: DeliveryFailure | undefined,
  { error, wait_ms }: Extract<Sent, { error: string }>,
): DeliveryFailure {
  const now = Date.now();
  const attempts = (last?.attempts ?? 0) + 1;
  const pause_ms = Math.min(FIRST_PAUSE_MS * 2 ** (attempts - 1), LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
  return { error, attempts, since_ms: last?.since_ms ?? now, retry_ms: now + Math.round(wait_ms ?? pause_ms) };
}

export class Courier {
  readonly #name: string;
  /** No entry between the stored cursor and this one is wanted. */
  #passed = 0;

  constructor(private readonly receiver: Receiver, private readonly options: CourierOptions) {
    this.#name = receiverName(receiver);
  }

  /**
   * Sends one round of events. Resolves with when to come back, or with nothing once all are sent.
   *
   * @param savesPlace Whether to store the cursor even if it has only passed over unwanted entries.
   */
  async round(savesPlace: boolean): Promise<number | undefined> {
    const { holder, env, url } = this.options;
    const [store, name, now] = [this.options.store(), this.#name, Date.now()];
    const { cursors: [cursor], audit_seq, address } = await store.apply({ op: "cursors", now, names: [name] });
    if (!cursor || !address || cursor.seq >= audit_seq) return undefined;
    if (cursor.failure && cursor.failure.retry_ms > now) return cursor.failure.retry_ms;

    const { events, last } = await this.#read(Math.max(cursor.seq, this.#passed), audit_seq);
    if (events.length === 0) {
      this.#passed = last;
      if (savesPlace || last - cursor.seq >= MAX_UNSAVED_ENTRIES) {
        await this.#move({ seq: last, delivered: 0, rejected: 0 });
      }
      return last < audit_seq ? now : undefined;
    }
    const claim = { name, seq: cursor.seq, holder, until_ms: Date.now() + LEASE_MS };
    if (!(await store.apply({ op: "claim_cursor", now: Date.now(), ...claim })).claimed) return now + FIRST_PAUSE_MS;
    const service_url = String(env[URL_VARIABLE] ?? "").trim() || (url ?? address.origin);
    const progress = await this.#deliver(events, last, cursor, { workspace: address.workspace, service_url });
    await this.#move(progress);
    if (progress.failure?.attempts === 1) {
      console.error(`Events of the workspace "${address.workspace}" wait for ${name}. ${progress.failure.error}.`);
    }
    return progress.failure?.retry_ms ?? (progress.seq < audit_seq ? now : undefined);
  }

  async #read(after: number, newest: number): Promise<{ events: Event[]; last: number }> {
    if (after >= newest) return { events: [], last: after };
    const { type, events: wanted = DEFAULT_EVENTS[type] } = this.receiver;
    const { lines } = await this.options.store().apply({ op: "audit", now: Date.now(), after, limit: PAGE });
    const entries = lines.map((line): AuditEntry => JSON.parse(line));
    const events = entries.flatMap((entry) => eventOf(entry, wanted, PROTOCOLS[type]) ?? []);
    return { events, last: entries.at(-1)?.seq ?? after };
  }

  async #deliver(events: Event[], last: number, cursor: Cursor, source: Source): Promise<Cursor> {
    const progress: Cursor = { seq: cursor.seq, delivered: 0, rejected: 0 };
    const deadline = Date.now() + SENDING_MS;
    for (let requests = 0; events.length > 0 && requests < MAX_REQUESTS && Date.now() < deadline; requests++) {
      const batch = events.splice(0, PROTOCOLS[this.receiver.type].batch);
      const sent = await send(this.receiver, batch, source, this.options.env);
      if ("error" in sent) {
        return { ...progress, failure: nextFailure(requests === 0 ? cursor.failure : undefined, sent) };
      }
      progress.seq = events.length > 0 ? events[0].entry.seq - 1 : last;
      progress.delivered += batch.length - sent.rejected;
      progress.rejected += sent.rejected;
    }
    return progress;
  }

  async #move(progress: Cursor): Promise<void> {
    const { store, holder } = this.options;
    await store().apply({ op: "move_cursor", now: Date.now(), name: this.#name, holder, ...progress });
  }
}

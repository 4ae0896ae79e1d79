import type { Store } from "../../core/ledger/mod.ts";

/** Clears away all that has expired, and resolves with when there is next something to clear. */
export async function sweep(store: Store): Promise<number | null> {
  const now = Date.now();
  for (;;) {
    const { next_ms } = await store.apply({ op: "sweep", now });
    if (next_ms === null || next_ms > now) return next_ms;
  }
}

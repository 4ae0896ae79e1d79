/**
 * The store failed, and the command may or may not have been applied. Commands hold no values, so neither does this.
 */
export class StoreUnavailable extends Error {
  override name = "StoreUnavailable";

  constructor(cause: unknown) {
    super(`The ledger's store failed: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

// Who sends a command, and what they take for granted. The ledger checks that in the command's own atomic step, so a
// door can act on what it remembers of keys and policies, and still never act on what is out of date.
import type { Actor } from "../audit/records.ts";

/** What must hold for a command to be applied. */
export interface Preconditions {
  /** The key with this id has neither been revoked nor expired. */
  key_id?: string;
  /** The pushed policy with this fingerprint is in force or, with null, none is. */
  pushed: string | null;
  /** The ledger has been told of the deployed policy with this fingerprint. */
  deployed?: string;
}

/** What a door knows of a request, carried on each of its commands. */
export interface Sender {
  /** The person who acts, for the audit chain. */
  actor?: Actor;
  /** The key may be in the agent's own hands, so a result that it reports vouches for nothing. */
  is_hearsay?: boolean;
  requires?: Preconditions;
}

/** The reply to a command that was not applied. */
export interface Unmet {
  unmet: keyof Preconditions;
}

/** What a door's store throws for `Unmet`. Nothing was decided, so a gate passes it on. */
export class UnmetPrecondition extends Error {
  override name = "UnmetPrecondition";

  constructor(readonly unmet: Unmet["unmet"]) {
    super(`The precondition "${unmet}" does not hold`);
  }
}

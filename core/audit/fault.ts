/** What was done to an export. */
export type FaultKind =
  | "edited"
  | "dropped"
  | "reordered"
  | "rewritten"
  | "cut_head"
  | "cut_tail"
  | "added"
  | "bad_checkpoint"
  | "wrong_key"
  | "rolled_back";

/** The first thing that is wrong with an export. */
export class AuditFault extends Error {
  override name = "AuditFault";
  readonly kind: FaultKind;
  /** The entry at fault or, where only a range is known, the first that may be. */
  readonly seq: number;
  /** Where in the file it showed. */
  line: number | undefined;

  constructor(kind: FaultKind, seq: number, message: string) {
    super(message);
    this.kind = kind;
    this.seq = seq;
  }
}

/** As in "Entry 7 was" or "Entries 7 to 9 were". */
export function entriesWere(first: number, last: number): string {
  return first === last ? `Entry ${first} was` : `Entries ${first} to ${last} were`;
}

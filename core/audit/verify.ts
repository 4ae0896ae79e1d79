// Checks an export offline, in one pass and in constant memory. docs/audit.md says what that proves.
import { FORMAT_VERSION } from "../ledger/tables.ts";
import { ChainWalk } from "./chain-walk.ts";
import { type Checkpoint, CHECKPOINT_START, claimedKey, exportStart, readCheckpoint } from "./checkpoint.ts";
import { AuditFault } from "./fault.ts";
import { readLines } from "./lines.ts";

type Bytes = Parameters<typeof readLines>[0];

/** What the verifier knows for itself. Nothing here may come from the export. */
export interface Pins {
  /** In lower-case hex. */
  public_key: string;
  /**
   * The export must start with the entry after this one. Defaults to 0, or to the last that its checkpoint says is
   * pruned.
   */
  after?: number;
  /** Checkpoints from earlier, with which the export must agree. */
  saved?: Checkpoint[];
}

async function readHead(text: string, { public_key, after = 0 }: Pins): Promise<Checkpoint> {
  const fault = (kind: AuditFault["kind"], message: string) => new AuditFault(kind, after + 1, message);
  const head = await readCheckpoint(text, public_key);
  if (head?.newest) return head;
  if (head || text.startsWith('{"seq":')) {
    throw fault("cut_head", "The start was cut: the file does not open with the checkpoint that says where it ends.");
  }
  const claimed = claimedKey(text);
  if (claimed === undefined) {
    throw fault(
      "bad_checkpoint",
      "The file does not open with a checkpoint. An export is UTF-8, as audit export wrote it.",
    );
  }
  if (claimed !== public_key) throw fault("wrong_key", `The export names another public key, ${claimed}.`);
  throw fault("bad_checkpoint", "The opening checkpoint was edited or reformatted: its signature is not good.");
}

function startWalk(head: Checkpoint, { saved = [], ...pins }: Pins): ChainWalk {
  const after = exportStart(head, pins.after);
  if (head.format > FORMAT_VERSION) {
    throw new Error(`Its format is ${head.format}, and this version of Tollgate knows up to ${FORMAT_VERSION}.`);
  }
  const hashes = new Map<number, string>();
  let newest = -1;
  for (const { seq, hash } of saved) {
    if ((hashes.get(seq) ?? hash) !== hash) {
      throw new AuditFault("rewritten", seq, `The chain was rewritten: two saved checkpoints of entry ${seq} differ.`);
    }
    hashes.set(seq, hash);
    newest = Math.max(newest, seq);
  }
  const reached = Math.max(newest, after);
  if (reached > head.seq) {
    const message = `The export ends at entry ${head.seq}, but the log had reached entry ${reached}. ` +
      "It is an older export, or the log was rolled back.";
    throw new AuditFault("rolled_back", head.seq + 1, message);
  }
  if (saved.length > 0 && newest < (head.pruned_seq ?? 0)) {
    throw new Error(
      `Entries up to ${head.pruned_seq} were pruned, and with them all that the saved checkpoint vouches for.`,
    );
  }
  if (saved.length > 0 && newest < after) {
    throw new Error(`It starts too late for the saved checkpoint. Export and verify with --after ${newest}.`);
  }
  return new ChainWalk(head, after, hashes);
}

/**
 * Resolves with the export's opening checkpoint, once every entry up to it is proved.
 *
 * @throws {AuditFault} for the first fault.
 */
export async function verifyExport(bytes: Bytes, pins: Pins): Promise<Checkpoint> {
  let opened: { head: Checkpoint; walk: ChainWalk } | undefined;
  let line = 1;
  try {
    for await (const lines of readLines(bytes)) {
      for (const { number, text } of lines) {
        line = number;
        if (opened === undefined) {
          const head = await readHead(text, pins);
          opened = { head, walk: startWalk(head, pins) };
        } else if (text.startsWith(CHECKPOINT_START)) {
          opened.walk.checkpoint(await readCheckpoint(text, pins.public_key), line);
        } else opened.walk.entry(text, line);
      }
    }
    if (opened === undefined) throw new AuditFault("cut_head", (pins.after ?? 0) + 1, "The file is empty.");
    opened.walk.end();
    return opened.head;
  } catch (error) {
    if (error instanceof AuditFault) error.line ??= line;
    throw error;
  }
}

/**
 * The checkpoints in a file of them, or in an earlier export. All must be signed with one key, `publicKey` if given.
 */
export async function readSavedCheckpoints(bytes: Bytes, publicKey?: string): Promise<Checkpoint[]> {
  const saved: Checkpoint[] = [];
  for await (const lines of readLines(bytes)) {
    for (const { number, text } of lines) {
      if (text.startsWith('{"seq":')) continue;
      publicKey ??= claimedKey(text);
      const checkpoint = publicKey && await readCheckpoint(text, publicKey);
      if (!checkpoint) {
        throw new Error(`line ${number} is not a checkpoint as it was signed${publicKey ? ` by ${publicKey}` : ""}`);
      }
      saved.push(checkpoint);
    }
  }
  if (saved.length === 0) throw new Error("it holds no checkpoint");
  return saved;
}

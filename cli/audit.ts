import { createReadStream, statSync } from "node:fs";
import { stdin } from "node:process";
import {
  AuditFault,
  type Checkpoint,
  exportStart,
  isPublicKey,
  type Pins,
  readSavedCheckpoints,
  verifyExport,
} from "../core/audit/mod.ts";
import { exportChain, fetchCheckpoint } from "../edge/audit/export.ts";
import { defineCommand, FORMAT_OPTION, UsageError, UserError } from "./command.ts";
import { readAction } from "./operands.ts";
import { type Reached, reachWorkspace, WORKSPACE_OPTIONS } from "./reach-workspace.ts";

const SUBCOMMANDS = { list: null, count: null, prune: null };

function describeRange(after: number, { seq }: Checkpoint): string {
  return seq === after ? "no entries" : seq === after + 1 ? `entry ${seq}` : `entries ${after + 1} to ${seq}`;
}

/** A failed export leaves an earlier file of the same name as it was. */
async function writeWhole(path: string, bytes: ReadableStream<Uint8Array>): Promise<void> {
  // Renaming would replace a pipe or a device, instead of writing to it.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return Deno.writeFile(path, bytes);
  const partial = `${path}.${Deno.pid}.partial`;
  try {
    await Deno.writeFile(partial, bytes);
    await Deno.rename(partial, path);
  } catch (error) {
    await Deno.remove(partial).catch(() => {});
    throw new UserError(`Cannot export to ${path}: ${(error as Error).message}`);
  }
}

async function runExport({ gate, place }: Reached, asked: number, out: string | undefined): Promise<void> {
  const head = await fetchCheckpoint(gate);
  const after = exportStart(head, asked);
  if (after < exportStart(head)) {
    throw new UserError(`Cannot export after entry ${after}: the entries up to ${head.pruned_seq} were pruned.`);
  }
  if (after > head.seq) throw new UserError(`Cannot export after entry ${after}: the log ends at entry ${head.seq}.`);
  const bytes = ReadableStream.from(exportChain(gate, head, after));
  await (out === undefined ? bytes.pipeTo(Deno.stdout.writable) : writeWhole(out, bytes));
  console.error(`Exported ${describeRange(after, head)} from ${place}, signed with ${head.public_key}.`);
}

async function readPins(publicKey: string | undefined, savedPath: string | undefined): Promise<Pins> {
  if (publicKey !== undefined && !isPublicKey(publicKey)) {
    throw new UsageError('--public-key takes the 64 hex digits that "tollgate audit key" prints.');
  }
  const public_key = publicKey?.toLowerCase();
  if (savedPath === undefined) {
    if (public_key !== undefined) return { public_key };
    throw new UsageError(
      'Give --public-key, from "tollgate audit key", or a saved --checkpoint. The key inside an export proves nothing.',
    );
  }
  const saved = await readSavedCheckpoints(createReadStream(savedPath), public_key).catch((error) => {
    throw new UserError(`Cannot use ${savedPath}: ${error.message}.`);
  });
  return { public_key: saved[0].public_key, saved };
}

async function runVerify(path: string, pins: Pins & { after: number }, asJson: boolean): Promise<number> {
  const { saved = [] } = pins;
  try {
    const head = await verifyExport(path === "-" ? stdin : createReadStream(path), pins);
    const after = exportStart(head, pins.after);
    const pruned = after === head.pruned_seq ? " The entries before were pruned." : "";
    const agreed = saved.length > 0 ? " It agrees with what was saved." : "";
    const text = `${path} is intact: ${describeRange(after, head)}, the whole log${after ? " from there" : ""} as of ` +
      `${new Date(head.timestamp_ms).toISOString()}.${pruned}${agreed}`;
    console.log(asJson ? JSON.stringify({ intact: true, after, checkpoint: head }) : text);
    return 0;
  } catch (error) {
    if (!(error instanceof AuditFault)) throw new UserError(`Cannot verify ${path}: ${(error as Error).message}`);
    const { kind, seq, line, message } = error;
    console.log(asJson ? JSON.stringify({ intact: false, kind, seq, line, message }) : `${path}:${line}: ${message}`);
    return 1;
  }
}

export default defineCommand({
  usage: [
    "key [OPTIONS]",
    "checkpoint [OPTIONS]",
    "export [--out FILE] [--after N] [OPTIONS]",
    "verify FILE [--public-key KEY] [--checkpoint FILE] [--after N]",
  ],
  details: [
    "key         Print the workspace's public key, to pin.",
    "checkpoint  Print a signed checkpoint of the newest entry, to save.",
    "export      Stream the chain as JSONL, with signed checkpoints.",
    "verify      Check an export offline (- is standard input). Exits with 1 at the first fault.",
  ].join("\n"),
  subcommands: {
    list: {
      summary: "Show the entries that meet some filters",
      load: async () => (await import("./audit/query.ts")).list,
    },
    count: {
      summary: "Count entries and their spend, in groups",
      load: async () => (await import("./audit/query.ts")).count,
    },
    prune: { summary: "Delete the oldest entries", load: async () => (await import("./audit/prune.ts")).default },
  },
  options: {
    out: { value: "FILE", description: "Where to write the export, in place of standard output" },
    after: { value: "N", default: "0", description: "The export starts after this entry" },
    "public-key": { value: "KEY", description: "The key that must have signed the export" },
    checkpoint: { value: "FILE", description: "Saved checkpoints, or an earlier export, that the export must extend" },
    format: FORMAT_OPTION,
    ...WORKSPACE_OPTIONS,
  },
  async run(options, operands) {
    const [action, path] = readAction(operands, {
      key: null,
      checkpoint: null,
      export: null,
      verify: "FILE",
      ...SUBCOMMANDS,
    });
    if (action in SUBCOMMANDS) throw new UsageError(`Put ${action} before the options.`);
    if (!/^\d{1,15}$/.test(options.after)) throw new UsageError("--after takes an entry's sequence number.");
    if (action !== "export" && options.out !== undefined) throw new UsageError("--out goes only with export.");
    const after = Number(options.after);
    if (action === "verify") {
      const pins = await readPins(options["public-key"], options.checkpoint);
      return runVerify(path, { ...pins, after }, options.format === "json");
    }
    if ((options["public-key"] ?? options.checkpoint) !== undefined) {
      throw new UsageError("--public-key and --checkpoint go only with verify.");
    }
    const reached = await reachWorkspace(options);
    if (action === "export") return runExport(reached, after, options.out);
    const head = await fetchCheckpoint(reached.gate);
    console.log(action === "key" ? head.public_key : JSON.stringify(head));
  },
});

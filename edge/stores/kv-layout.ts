// Where a workspace lies in Deno KV, and how it is read and written.
import type { Table } from "../../core/ledger/mod.ts";
import { HOUR_MS } from "../../core/mod.ts";
import { type Changes, idRange } from "./draft.ts";
import { MAX_TEXT_LENGTH } from "./packs.ts";

export const ROOT = "tollgate";
const MAX_GET_MANY = 10;
const MAX_LIST_BATCH = 500;
/** Deno KV's limits on one commit, less room for the version and the commit's id. */
const COMMIT_LIMITS = { mutations: 998, key_bytes: 80_000, bytes: 800_000 };
/** The bytes of a key beside the workspace's name and the row's id. */
const KEY_OVERHEAD = 32;
/** Far longer than anyone waits for a commit. */
const COMMIT_ID_MS = HOUR_MS;
/** A longer row is stored in parts, and its own key holds their number. */
const PART_LENGTH = MAX_TEXT_LENGTH;

const partCount = (json: string | undefined) =>
  json && json.length > PART_LENGTH ? Math.ceil(json.length / PART_LENGTH) : 0;

export interface Version {
  /** Every commit changes it, so one check covers all that was read since. Null while the workspace is empty. */
  versionstamp: string | null;
  /** How long a process that keeps losing has asked the others to stand back, or 0. */
  claim_ms: number;
  /** Only claims change it. */
  claimstamp: string | null;
  /** Rows that were read in the same instant. */
  rows: [id: string, json: string | null][];
}

/** The names of the workspaces that hold anything. */
export async function* listWorkspaces(kv: Deno.Kv): AsyncIterable<string> {
  for await (const { key } of kv.list({ prefix: [ROOT, "version"] })) yield key[2] as string;
}

export class KvLayout {
  readonly #kv: Deno.Kv;
  readonly #workspace: string;
  readonly #versionKey: Deno.KvKey;
  readonly #claimKey: Deno.KvKey;
  /** Each commit leaves its serial number under its writer's id. */
  #writer = crypto.randomUUID();
  #serial = 0;

  constructor(kv: Deno.Kv, workspace: string) {
    this.#kv = kv;
    this.#workspace = workspace;
    this.#versionKey = [ROOT, "version", workspace];
    this.#claimKey = [ROOT, "claim", workspace];
  }

  #rowKey(id: string): Deno.KvKey {
    return [ROOT, "row", this.#workspace, id];
  }

  #partKey(id: string, part: number): Deno.KvKey {
    return [ROOT, "part", this.#workspace, id, part];
  }

  /** A write between the two reads can tear a row, but then the version has moved, and nothing made of it counts. */
  async #whole(id: string, value: string | number): Promise<string> {
    if (typeof value === "string") return value;
    const parts = this.#kv.list<string>({ start: this.#partKey(id, 0), end: this.#partKey(id, value) });
    return (await Array.fromAsync(parts, (part) => part.value)).join("");
  }

  #packKey(lastSeq: number): Deno.KvKey {
    return [ROOT, "audit", this.#workspace, lastSeq];
  }

  /** As many of the rows `likely` as fit in the same read come with it. */
  async readVersion(likely: string[] = []): Promise<Version> {
    return (await this.#readVersionWith([], likely)).version;
  }

  async #readVersionWith(
    keys: Deno.KvKey[],
    likely: string[],
  ): Promise<{ version: Version; entries: Deno.KvEntryMaybe<unknown>[] }> {
    const ids = likely.slice(0, MAX_GET_MANY - 2 - keys.length);
    const [{ versionstamp, value }, claim, ...entries] = await this.#kv.getMany<(string | number)[]>(
      [this.#versionKey, this.#claimKey, ...keys, ...ids.map((id) => this.#rowKey(id))],
    );
    // A row that is stored in parts takes reads of its own.
    const rows = entries.splice(keys.length).flatMap(({ value }, at): Version["rows"] =>
      typeof value === "number" ? [] : [[ids[at], value]]
    );
    return { version: { versionstamp, claim_ms: Number(value), claimstamp: claim.versionstamp, rows }, entries };
  }

  async readRows(ids: string[]): Promise<(string | null)[]> {
    const reads = [];
    for (let at = 0; at < ids.length; at += MAX_GET_MANY) {
      reads.push(this.#kv.getMany<(string | number)[]>(ids.slice(at, at + MAX_GET_MANY).map((id) => this.#rowKey(id))));
    }
    const entries = (await Promise.all(reads)).flat();
    return Promise.all(entries.map(({ value }, at) => value === null ? null : this.#whole(ids[at], value)));
  }

  async readTable(table: Table, limit: number): Promise<[id: string, json: string][]> {
    const [start, end] = idRange(table).map((id) => this.#rowKey(id));
    const entries = this.#kv.list<string | number>(
      { start, end },
      limit === Infinity ? { batchSize: MAX_LIST_BATCH } : { limit },
    );
    return Promise.all((await Array.fromAsync(entries)).map(async ({ key, value }): Promise<[string, string]> => {
      const id = key[3] as string;
      return [id, await this.#whole(id, value)];
    }));
  }

  /** Whether one commit is sure to hold the changes. */
  fits({ rows, replaced, packs }: Changes): boolean {
    let mutations = rows.size + packs.length;
    let keyBytes = mutations * (KEY_OVERHEAD + this.#workspace.length);
    let valueLength = 0;
    for (const [id, json] of rows) {
      const parts = Math.max(partCount(json), partCount(replaced.get(id)));
      mutations += parts;
      keyBytes += id.length * 3 + parts * (KEY_OVERHEAD + this.#workspace.length + id.length * 3);
      valueLength += json?.length ?? 0;
    }
    for (const { value } of packs) valueLength += value.length;
    return mutations <= COMMIT_LIMITS.mutations && keyBytes <= COMMIT_LIMITS.key_bytes &&
      keyBytes + valueLength * 2 <= COMMIT_LIMITS.bytes;
  }

  /** Resolves with the new stamp, or with the version as it is, if it is no longer at `versionstamp`. */
  async write(
    versionstamp: string | null,
    { rows, replaced, packs }: Changes,
    likely: string[] = [],
  ): Promise<string | Version> {
    const commit = this.#kv.atomic().check({ key: this.#versionKey, versionstamp });
    for (const [id, json] of rows) {
      const parts = partCount(json);
      if (json === undefined) commit.delete(this.#rowKey(id));
      else commit.set(this.#rowKey(id), parts || json);
      for (let part = 0; part < parts; part++) {
        commit.set(this.#partKey(id, part), json!.slice(part * PART_LENGTH, (part + 1) * PART_LENGTH));
      }
      for (let part = parts; part < partCount(replaced.get(id)); part++) commit.delete(this.#partKey(id, part));
    }
    for (const { last_seq, value } of packs) commit.set(this.#packKey(last_seq), value);
    const [writerKey, serial] = [[ROOT, "commit", this.#workspace, this.#writer], ++this.#serial];
    const result = await commit.set(this.#versionKey, 0).set(writerKey, serial, { expireIn: COMMIT_ID_MS }).commit();
    if (result.ok) return result.versionstamp;
    // When hosted KV's answer is lost, Deno sends the commit again, and it is then its own first copy that fails the
    // check.
    const { version, entries: [last] } = await this.#readVersionWith([writerKey], likely);
    return last.value === serial ? last.versionstamp! : version;
  }

  /** Leaves the writer's id to a commit that is still under way. */
  renewWriter(): void {
    this.#writer = crypto.randomUUID();
  }

  /** Fails every commit that is under way from this version. */
  async fence(versionstamp: string | null): Promise<void> {
    await this.#kv.atomic().check({ key: this.#versionKey, versionstamp }).set(this.#versionKey, 0).commit();
  }

  /**
   * Fails every commit that is under way, and changes no row. Resolves with the new stamp, or with nothing if another
   * claim came first.
   */
  async claim({ claimstamp }: Version, claimMs: number): Promise<string | undefined> {
    const result = await this.#kv.atomic().check({ key: this.#claimKey, versionstamp: claimstamp })
      .set(this.#claimKey, null).set(this.#versionKey, claimMs).commit();
    return result.ok ? result.versionstamp : undefined;
  }
}

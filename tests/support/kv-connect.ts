// @ts-nocheck: tests are untyped
// A KV Connect server on loopback, so that Deno's own client for hosted KV can be met with faults.
import { Buffer } from "node:buffer";
import protobuf from "protobufjs";
import { hookPath } from "../../adapters/hooks/hosts.ts";
import { bundle } from "../../cli/bundle.ts";
import { TARGETS } from "../../cli/targets.ts";
import { RemoteGate } from "../../edge/client.ts";
import { Child } from "./child.ts";
import { ADMIN_KEY } from "./server.ts";

/** The fields of the protocol that the ledger uses. */
const { root } = protobuf.parse(`syntax = "proto3";
  message Read { repeated Range ranges = 1; }
  message Range { bytes start = 1; bytes end = 2; int32 limit = 3; }
  message Entry { bytes key = 1; bytes data = 2; int32 encoding = 3; bytes stamp = 4; }
  message Entries { repeated Entry values = 1; }
  message Found { repeated Entries ranges = 1; bool strong = 4; int32 status = 8; }
  message Write { repeated Check checks = 1; repeated Mutation mutations = 2; }
  message Check { bytes key = 1; bytes stamp = 2; }
  message Mutation { bytes key = 1; Value value = 2; int32 type = 3; }
  message Value { bytes data = 1; int32 encoding = 2; }
  message Written { int32 status = 1; bytes stamp = 2; }`);
const [SUCCESS, CHECK_FAILED, DELETE] = [1, 2, 2];

const hex = (bytes) => Buffer.from(bytes).toString("hex");
const encode = (type, message) => new Response(root.lookupType(type).encode(message).finish());

export class KvConnect {
  /** Requests that began while no other was under way. */
  trips = 0;
  /** The size of each commit's keys and values, in whole KiB, summed. */
  writtenKib = 0;
  latencyMs = 0;
  /** Says of each read or write whether to "refuse" it, to "lose" its answer, or neither. It may take its time. */
  fault = (_isWrite, _request) => undefined;
  #entries = new Map();
  #commits = 0;
  #underWay = 0;
  #server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => this.#answer(request));
  url = `http://127.0.0.1:${this.#server.addr.port}/`;

  /** Every key and value. */
  get text() {
    return [...this.#entries.values()].map(({ key, data }) => Buffer.concat([key, data]).toString("latin1")).join("\n");
  }

  async #answer(request) {
    const body = await request.bytes();
    if (request.url === this.url) {
      const endpoints = [{ url: `${this.url}data`, consistency: "strong" }];
      const expiresAt = new Date(Date.now() + 3_600_000);
      const token = request.headers.get("authorization").replace("Bearer ", "");
      return Response.json({ version: 2, databaseId: crypto.randomUUID(), endpoints, token, expiresAt });
    }
    if (this.#underWay++ === 0) this.trips++;
    const isWrite = request.url.endsWith("/atomic_write");
    if (this.latencyMs > 0) await new Promise((resolve) => setTimeout(resolve, this.latencyMs));
    const fault = await this.fault(isWrite, request);
    this.#underWay--;
    const answer = fault === "refuse" ? undefined : isWrite ? this.#write(body) : this.#read(body);
    return fault ? new Response("unavailable", { status: 503 }) : answer;
  }

  #read(body) {
    const keys = [...this.#entries.keys()].sort();
    const ranges = root.lookupType("Read").decode(body).ranges.map(({ start, end, limit }) => {
      const [from, to] = [hex(start), hex(end)];
      return {
        values: keys.filter((key) => key >= from && key < to).slice(0, limit).map((key) => this.#entries.get(key)),
      };
    });
    return encode("Found", { ranges, strong: true, status: SUCCESS });
  }

  #write(body) {
    const { checks, mutations } = root.lookupType("Write").decode(body);
    if (checks.some(({ key, stamp }) => hex(this.#entries.get(hex(key))?.stamp ?? []) !== hex(stamp))) {
      return encode("Written", { status: CHECK_FAILED });
    }
    const stamp = Buffer.alloc(10);
    stamp.writeUInt32BE(++this.#commits, 4);
    for (const { key, value, type } of mutations) {
      if (type === DELETE) this.#entries.delete(hex(key));
      else this.#entries.set(hex(key), { key, data: value.data, encoding: value.encoding, stamp });
    }
    this.writtenKib += Math.ceil(body.length / 1024);
    return encode("Written", { status: SUCCESS, stamp });
  }

  [Symbol.asyncDispose]() {
    return this.#server.shutdown();
  }
}

/** Runs what `tollgate build deno` writes, as Deno Deploy would: on this database, or with none attached. */
export async function startDeployed(policy, database) {
  const cwd = Deno.makeTempDirSync();
  Deno.writeTextFileSync(`${cwd}/main.js`, await bundle(TARGETS.deno.entry(policy)));
  Deno.writeTextFileSync(`${cwd}/deno.json`, JSON.stringify(TARGETS.deno.config("tollgate", {})));
  const token = crypto.randomUUID();
  const env = {
    ...{ TOLLGATE_ADMIN_KEY: ADMIN_KEY, HOST: "127.0.0.1", PORT: "0", NO_COLOR: "1", DENO_DEPLOYMENT_ID: "test" },
    ...database ? { DENO_KV_DEFAULT_PATH: database.url, DENO_KV_ACCESS_TOKEN: token } : { DENO_KV_DB_MODE: "memory" },
  };
  const child = new Child(Deno.execPath(), { args: ["run", "-A", "main.js"], cwd, env });
  const [, url] = await child.waitFor(/(http:\/\/127\.0\.0\.1:\d+)\//);
  return {
    child,
    url,
    /** Tells its requests to the database from those of other instances. */
    bearer: `Bearer ${token}`,
    gate: new RemoteGate({ url, key: ADMIN_KEY, timeout_ms: 60_000 }),
    [Symbol.asyncDispose]: () => child.kill().then(() => Deno.remove(cwd, { recursive: true })),
  };
}

/** Sends a call's two events as Claude Code does, with an agent key. */
export async function hookedCall(url, key, id, session_id = "session") {
  for (const hook_event_name of ["PreToolUse", "PostToolUse"]) {
    const event = {
      hook_event_name,
      session_id,
      tool_use_id: id,
      tool_name: "Read",
      tool_input: {},
      tool_response: "",
    };
    const init = { method: "POST", headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(event) };
    const answer = await (await fetch(url + hookPath("claude-code"), init)).text();
    if (answer !== "{}") throw new Error(`The hook answered ${answer}`);
  }
}

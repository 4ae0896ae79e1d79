// @ts-nocheck: tests are untyped
// A ledger of format 1 with a million entries: its upgrade, and then queries over it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as delay } from "node:timers/promises";
import { ledgerPath } from "../../cli/local-gate.ts";
import { link } from "../../core/audit/chain.ts";
import { RemoteGate } from "../../edge/client.ts";
import { unpackRelease } from "../support/released.ts";
import { ADMIN_KEY, startServer } from "../support/server.ts";
import { figure, median, report } from "./measure.ts";

const ENTRIES = 1_000_000;
const [HOUR, DAY] = [3_600_000, 86_400_000];
const DAYS = 30;
const PACK_LINES = 50;
const POLICY = { policies: [{ type: "tool_blocklist", blocked: ["rm"] }] };
const END = Date.now();

/** The release's own records, of a call that ran and one that was denied, over 500 agents and 50,000 sessions. */
function* packsAfter(head, [ran, denied]) {
  let [lines, session_id] = [[], ""];
  for (let call = 0; head.seq < ENTRIES; call++) {
    if (call % 10 === 0) session_id = call === 250_000 ? "wanted" : crypto.randomUUID();
    const decision_id = crypto.randomUUID();
    const timestamp_ms = Math.round(END - DAYS * DAY * (1 - head.seq / ENTRIES));
    const fields = { decision_id, agent_name: `agent-${call * 7919 % 500}`, session_id, timestamp_ms };
    for (const { kind, record } of call % 37 === 0 ? denied : ran) {
      const own = kind === "receipt"
        ? { receipt_id: `receipt-${decision_id}` }
        : { evaluation_time_ms: call % 97 / 1000 };
      const { line, hash } = link(++head.seq, head.hash, kind, JSON.stringify({ ...record, ...fields, ...own }));
      head.hash = hash;
      lines.push(line);
    }
    if (lines.length < PACK_LINES && head.seq < ENTRIES) continue;
    yield [head.seq, lines.join("\n")];
    lines = [];
  }
}

/** Each writes as the release would have, only faster. */
const LENGTHEN = {
  async deno(data, samples) {
    using kv = await Deno.openKv(ledgerPath(data));
    const headKey = ["tollgate", "row", "default", 'head:""'];
    const head = JSON.parse((await kv.get(headKey)).value);
    let [commit, count] = [kv.atomic(), 0];
    for (const [seq, text] of packsAfter(head, samples)) {
      commit.set(["tollgate", "audit", "default", seq], text);
      if (++count % 20 === 0) commit = (await commit.commit(), kv.atomic());
    }
    await commit.set(headKey, JSON.stringify(head)).commit();
  },
  workerd(data, samples) {
    const name = readdirSync(data, { recursive: true }).find((name) => /[\da-f]{64}\.sqlite$/.test(name));
    using db = new DatabaseSync(join(data, name));
    const head = JSON.parse(db.prepare(`SELECT json FROM rows WHERE id = 'head:""'`).get().json);
    db.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    const insert = db.prepare("INSERT INTO audit VALUES (?, ?)");
    for (const pack of packsAfter(head, samples)) insert.run(...pack);
    // The alarm that archives the log would otherwise be up to a minute away.
    head.next_sweep_ms = Date.now() + 4000;
    db.prepare(`UPDATE rows SET json = ? WHERE id = 'head:""'`).run(JSON.stringify(head));
    db.exec("COMMIT");
  },
};

async function timed(act) {
  const started = performance.now();
  await act();
  return performance.now() - started;
}

async function writeFormat1(runtime, data) {
  using release = unpackRelease(POLICY);
  let entries;
  {
    await using server = await release.start(runtime, data);
    const gate = new RemoteGate({ url: server.url, key: ADMIN_KEY });
    await gate.run({ tool: "search" }, () => "");
    await gate.check({ tool: "rm" });
    entries = await gate.audit();
  }
  await LENGTHEN[runtime](data, [entries.slice(1, 3), entries.slice(3)]);
}

async function upgrade(runtime, data) {
  await using server = await startServer(runtime, { policy: POLICY, data });
  const check = () => timed(() => server.gate.check({ tool: "search" }));
  const work = `On ${runtime}, the first check on a million entries of format 1`;
  report({ work, measured: `${figure(await check())} ms`, target: "no pause that grows with the log" });
  const [started, waits] = [performance.now(), []];
  let [bytes, changed] = [0, started];
  for (let changes = 0; changes < 2 || performance.now() - changed < 1500; await delay(100)) {
    waits.push(await check());
    const { store } = await server.gate.state();
    if (Math.abs(store.bytes - bytes) > 200_000) [bytes, changed] = [store.bytes, performance.now(), changes++];
  }
  report({
    work: `Checks while it is archived, for ${figure((changed - started) / 1000)} s, into ${figure(bytes / 1e6)} MB`,
    measured: `${figure(median(waits))} ms, and ${figure(Math.max(...waits))} ms at worst`,
  });
}

const QUERIES = {
  "the newest 100 of one agent": (gate) => gate.audit({ agent: "agent-7", order: "newest" }),
  "one session": (gate) => gate.audit({ session: "wanted" }),
  "100 denials of one agent": (gate) => gate.audit({ agent: "agent-9", action: "DENY", order: "newest" }),
  "the number of one agent's entries": (gate) => gate.auditCounts({ agent: "agent-7" }),
  "a day's counts by agent": (gate) => gate.auditCounts({ by: "agent", since: END - DAY }),
  "a day's counts by entry and hour": (gate) => gate.auditCounts({ by: "entry", since: END - DAY, every_ms: HOUR }),
  "the whole log's counts by agent": (gate) => gate.auditCounts({ by: "agent" }),
  "the whole log's counts by reason and day": (gate) => gate.auditCounts({ by: "reason", every_ms: DAY }),
};

async function timeQueries(server) {
  for (const [name, ask] of Object.entries(QUERIES)) {
    const times = [];
    for (let round = 0; round < 6; round++) times.push(await timed(() => ask(server.gate)));
    const usual = median(times.slice(1));
    const measured = `${figure(usual)} ms (${figure(times[0])} ms the first time)`;
    report({ work: `Over HTTP: ${name}`, measured, target: "100 ms", met: usual <= 100 });
  }
}

export async function benchLongLog(runtime, measure = timeQueries) {
  const data = Deno.makeTempDirSync();
  try {
    await writeFormat1(runtime, data);
    await upgrade(runtime, data);
    await using server = await startServer(runtime, { policy: POLICY, data });
    await server.gate.state();
    await measure(server);
  } finally {
    Deno.removeSync(data, { recursive: true });
  }
}

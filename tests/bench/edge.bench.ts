// Durable checks over HTTP on both runtimes, each beside the least that a durable service could do.
// TOLLGATE_BENCH_LONG=1 also fills each ledger to a million entries, which takes minutes.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { bundle } from "../../cli/bundle.ts";
import { TARGETS } from "../../cli/targets.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { Child } from "../support/child.ts";
import { ADMIN_KEY, type Runtime, RUNTIMES, type Server, startServer } from "../support/server.ts";
import { startWorkerd } from "../support/workerd.ts";
import { type Load, load } from "./load.ts";
import { figure, median, report } from "./measure.ts";

const ROUNDS = 3;
const ROUND_MS = 1_200;
const COLD_STARTS = 7;
const policy = await loadPolicyFile(fileURLToPath(new URL("../../examples/starter.tollgate.yaml", import.meta.url)));
const call = { tool: "send_email", args: { to: "ana@example.com", subject: "Tides", body: "High tide is at noon." } };
const callText = JSON.stringify(call);

/** Requests in flight use different keys, so that no commit of the baseline conflicts. */
const BARE_KV = `
  const kv = await Deno.openKv(Deno.args[0]);
  let count = 0;
  Deno.serve({ hostname: "127.0.0.1", port: 0 }, async (request) => {
    await request.text();
    const entry = await kv.get(["count", count++ % 1024]);
    await kv.atomic().check(entry).set(entry.key, (entry.value ?? 0) + 1).commit();
    return Response.json({ allowed: true });
  });`;

const BARE_OBJECT = `
  export class Ledger {
    constructor({ storage }) {
      this.sql = storage.sql;
      this.sql.exec("CREATE TABLE IF NOT EXISTS log (id INTEGER PRIMARY KEY, text TEXT)");
    }
    async fetch(request) {
      this.sql.exec("INSERT INTO log (text) VALUES (?)", await request.text());
      return Response.json({ allowed: true });
    }
  }
  export default { fetch: (request, env) => env.LEDGER.getByName("default").fetch(request) };`;

const BASELINES = {
  deno: { store: "Deno KV", name: "a bare read and commit", target: 5 },
  workerd: { store: "workerd", name: "a bare one-insert Durable Object", target: 2 },
};

async function startBaseline(runtime: Runtime, folder: string) {
  if (runtime === "workerd") return await startWorkerd({ code: BARE_OBJECT, folder });
  const child = new Child(Deno.execPath(), { args: ["eval", "--unstable-kv", BARE_KV, join(folder, "bare.sqlite3")] });
  return { child, url: (await child.waitFor(/(http:[\d./:]+)\//))[1] };
}

function checks(url: string, key: string, body: Load["body"] = () => callText): Load {
  const headers = { authorization: `Bearer ${key}` };
  return { url: `${url}/v1/check`, headers, body, expect: '"allowed":true', ms: ROUND_MS };
}

/** The median rate of each load. They take turns, and the first round only warms up. */
async function rates(loads: Load[]): Promise<number[]> {
  const samples = loads.map((): number[] => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, each] of loads.entries()) samples[index].push((await load(each)).rate);
  }
  return samples.map((each) => median(each.slice(1)));
}

async function throughput(runtime: Runtime): Promise<void> {
  await using server = await startServer(runtime, { policy });
  const folder = join(server.data, "baseline");
  await Deno.mkdir(folder);
  const baseline = await startBaseline(runtime, folder);
  try {
    // Calls that are never completed pile up, so each load has a workspace of its own.
    const keyFor = async (workspace: string): Promise<string> =>
      (await server.request("POST", "/v1/keys", { agent: "mailer" }, { workspace })).body.key;
    const withId = () => `{"id":"${crypto.randomUUID()}",${callText.slice(1)}`;
    const followUp = { path: "/v1/complete", body: (decision: string) => `{"decision":${decision},"result":"Sent."}` };
    const variants = {
      "checks, admin key": checks(server.url, ADMIN_KEY),
      "checks, agent key": checks(server.url, await keyFor("checks")),
      "checks with ids and completions, as RemoteGate sends them": {
        ...checks(server.url, await keyFor("runs"), withId),
        followUp,
      },
    };
    const [bare, ...measured] = await rates([checks(baseline.url, ""), ...Object.values(variants)]);
    const { store, name, target } = BASELINES[runtime];
    Object.keys(variants).forEach((variant, index) =>
      report({
        work: `Durable requests on ${store}, 64 connections: ${variant}`,
        measured: `${figure(measured[index])}/s`,
        beside: `${figure(bare)}/s for ${name} (${figure(measured[index] / bare)}×)`,
        target: `${target}×`,
        met: measured[index] >= bare * target,
      })
    );
  } finally {
    await baseline.child.kill();
  }
}

/** Linux only. */
function residentMegabytes({ child }: Server): number {
  return Number(Deno.readTextFileSync(`/proc/${child.pid}/status`).match(/RssAnon:\s+(\d+)/)![1]) / 1024;
}

/** Linux only. It counts every thread. */
function cpuMs({ child }: { child: Child }): number {
  const tasks = [...Deno.readDirSync(`/proc/${child.pid}/task`)];
  const times = tasks.map(({ name }) => parseInt(Deno.readTextFileSync(`/proc/${child.pid}/task/${name}/schedstat`)));
  return times.reduce((sum, time) => sum + time) / 1e6;
}

async function growth(runtime: Runtime, small: number, large: number): Promise<void> {
  await using server = await startServer(runtime, { policy });
  const baseline = await startBaseline(runtime, await Deno.makeTempDir({ dir: server.data }));
  async function at(entries: number) {
    const requests = entries - (await server.gate.state()).audit_seq;
    await load({ ...checks(server.url, ADMIN_KEY), requests, ms: Infinity });
    const [bare, rate] = await rates([checks(baseline.url, ""), checks(server.url, ADMIN_KEY)]);
    const megabytes = residentMegabytes(server);
    const text = `${figure(rate)}/s (${figure(rate / bare)}× bare), ${figure(megabytes)} MB`;
    return { ratio: rate / bare, megabytes, text };
  }
  try {
    const [before, after] = [await at(small), await at(large)];
    report({
      work: `${BASELINES[runtime].store} at ${figure(large)} entries`,
      measured: after.text,
      beside: `${before.text} at ${figure(small)}`,
      target: "both within 20%",
      met: after.ratio > before.ratio * 0.8 && after.megabytes < before.megabytes * 1.2,
    });
  } finally {
    await baseline.child.kill();
  }
}

async function workerSize(): Promise<void> {
  const kilobytes = gzipSync(await bundle(TARGETS.cloudflare.entry(policy))).length / 1000;
  report({ work: "The Worker, gzipped", measured: `${figure(kilobytes)} KB`, target: "270 KB", met: kilobytes < 270 });
}

/** The CPU time of a new process's first request, with its data already on disk. */
async function firstRequestMs(start: (folder: string) => Promise<{ child: Child; url: string }>): Promise<number> {
  const folder = await Deno.makeTempDir();
  const samples = [];
  for (let count = 0; count <= COLD_STARTS; count++) {
    const server = await start(folder);
    try {
      // Its start-up work is not all done when it begins to listen.
      await new Promise((resolve) => setTimeout(resolve, 100));
      const before = cpuMs(server);
      await load({ ...checks(server.url, ADMIN_KEY), connections: 1, requests: 1 });
      samples.push(cpuMs(server) - before);
    } finally {
      await server.child.kill();
    }
  }
  await Deno.remove(folder, { recursive: true });
  return median(samples.slice(1));
}

/** Cloudflare's limit applies to the Worker alone, so this figure, which has the Durable Object's work too, bounds it. */
async function firstRequest(): Promise<void> {
  const measured = await firstRequestMs((data) => startServer("workerd", { policy, data }));
  const bare = await firstRequestMs((folder) => startBaseline("workerd", folder));
  report({
    work: "CPU of a new isolate's first check: Worker, Durable Object and workerd together",
    measured: `${figure(measured)} ms`,
    beside: `${figure(bare)} ms for ${BASELINES.workerd.name}`,
    target: "10 ms",
    met: measured < 10,
  });
}

for (const runtime of RUNTIMES) await throughput(runtime);
await workerSize();
if (Deno.build.os === "linux") {
  await firstRequest();
  if (Deno.env.get("TOLLGATE_BENCH_LONG")) {
    for (const runtime of RUNTIMES) await growth(runtime, 100_000, 1_000_000);
  }
}

// @ts-nocheck: tests are untyped
// The HTTP gateway under the starter policy, with its durable ledgers, beside the ungoverned call and a bare proxy.
import { join } from "node:path";
import { Child } from "../support/child.ts";
import { ADMIN_KEY, type Runtime, RUNTIMES, type Server, startServer } from "../support/server.ts";
import { startWorkerd } from "../support/workerd.ts";
import { load } from "./load.ts";
import { ANSWER, callOf, policy } from "./mcp-fixtures.ts";
import { figure, median, report } from "./measure.ts";

const ROUNDS = 3;
const ROUND_MS = 600;
const STREAM_MB = 400;

/** Answers a POST as JSON or, under /sse, as an event. A GET is an endless stream of log messages. */
const HTTP_SERVER = `${ANSWER}
  const headers = { "content-type": "text/event-stream" };
  const log = { jsonrpc: "2.0", method: "notifications/message", params: { data: "The tide is rising. ".repeat(50) } };
  const events = new TextEncoder().encode(("data: " + JSON.stringify(log) + "\\n\\n").repeat(16));
  Deno.serve({ hostname: "127.0.0.1", port: 0 }, async (request) => {
    if (request.method === "GET") return new Response(new ReadableStream({ pull: (c) => c.enqueue(events) }), { headers });
    const text = answer(await request.json());
    if (request.url.endsWith("/sse")) return new Response("data: " + text + "\\n\\n", { headers });
    return new Response(text, { headers: { "content-type": "application/json" } });
  });`;

const FORWARD = `async function forward(request, upstream, write) {
  const body = await request.text();
  await write(body);
  const response = await fetch(upstream + new URL(request.url).pathname, { method: "POST", body });
  return new Response(response.body, { headers: { "content-type": response.headers.get("content-type") } });
}`;

const BARE_KV = `${FORWARD}
  const kv = await Deno.openKv(Deno.args[1]);
  let count = 0;
  Deno.serve({ hostname: "127.0.0.1", port: 0 }, (request) =>
    forward(request, Deno.args[0], (body) => kv.set(["log", count++], body)));`;

const BARE_OBJECT = `${FORWARD}
  import { DurableObject } from "cloudflare:workers";
  export class Ledger extends DurableObject {
    table = this.ctx.storage.sql.exec("CREATE TABLE IF NOT EXISTS log (id INTEGER PRIMARY KEY, text TEXT)").toArray();
    write(text) { this.ctx.storage.sql.exec("INSERT INTO log (text) VALUES (?)", text); }
  }
  export default {
    fetch: (request, env) => forward(request, env.UPSTREAM, (body) => env.LEDGER.getByName("default").write(body)),
  };`;

async function serve(code: string, ...args: string[]) {
  const child = new Child(Deno.execPath(), { args: ["eval", "--unstable-kv", code, ...args] });
  return { child, url: (await child.waitFor(/(http:[\d./:]+)\//))[1] };
}

const headers = { authorization: `Bearer ${ADMIN_KEY}`, "content-type": "application/json" };

async function residentMb(pid: number): Promise<number> {
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "rss=", "-p", String(pid)] }).output();
  return Number(new TextDecoder().decode(stdout)) / 1024;
}

async function benchStream(runtime: Runtime, { url, child }: Server) {
  const samples: number[] = [];
  const started = performance.now();
  let mb = 0;
  for await (const chunk of (await fetch(`${url}/mcp/sse`, { headers })).body!) {
    if ((mb += chunk.length / 1e6) < (samples.length + 1) * STREAM_MB / 20) continue;
    if (samples.push(await residentMb(child.pid)) === 20) break;
  }
  const [early, late] = [Math.max(...samples.slice(0, 10)), Math.max(...samples.slice(10))];
  report({
    work: `HTTP gateway on ${runtime}, one ${STREAM_MB} MB stream`,
    measured: `${figure(late)} MB resident in its second half, ${
      figure(mb / (performance.now() - started) * 1000)
    } MB/s`,
    beside: `first half: ${figure(early)} MB`,
    target: "flat memory",
    met: samples.length === 20 && late < early * 1.1,
  });
}

async function benchHttp(runtime: Runtime, upstream: string) {
  const mcp_servers = { json: { url: `${upstream}/json` }, sse: { url: `${upstream}/sse` } };
  await using gateway = await startServer(runtime, { policy: { ...policy, mcp_servers } });
  const folder = await Deno.makeTempDir({ dir: gateway.data });
  const bare = runtime === "deno"
    ? await serve(BARE_KV, upstream, join(folder, "bare.sqlite3"))
    : await startWorkerd({ code: BARE_OBJECT, folder, env: { UPSTREAM: upstream } });
  try {
    for (const form of ["json", "sse"]) {
      const urls = [`${gateway.url}/mcp/${form}`, `${bare.url}/${form}`, `${upstream}/${form}`];
      const samples = urls.map((): number[] => []);
      // They take turns, and the first round only warms up.
      for (let round = 0; round <= ROUNDS; round++) {
        for (const [index, url] of urls.entries()) {
          const ms = url.startsWith(upstream) ? ROUND_MS / 5 : ROUND_MS;
          samples[index].push((await load({ url, headers, body: callOf, expect: "High tide", ms })).rate);
        }
      }
      const [governed, proxied, direct] = samples.map((each) => median(each.slice(1)));
      report({
        work: `HTTP gateway on ${runtime}, ${form.toUpperCase()} answers, 64 connections`,
        measured: `${figure(governed)} calls/s (${figure(governed / proxied)}×)`,
        beside: `a bare proxy with one durable write: ${figure(proxied)}/s; ungoverned: ${figure(direct)}/s`,
        target: "the proxy's rate",
        met: governed >= proxied,
      });
    }
  } finally {
    await bare.child.kill();
  }
  await benchStream(runtime, gateway);
}

const upstream = await serve(HTTP_SERVER);
try {
  for (const runtime of RUNTIMES) await benchHttp(runtime, upstream.url);
} finally {
  await upstream.child.kill();
}

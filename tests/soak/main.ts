// deno task soak [--minutes N] [deno|workerd]
// A paced, mixed load on servers of its own. The start and the end have kills; the long middle has none, to show memory.
import { setTimeout as delay } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type Runtime, RUNTIMES } from "../support/server.ts";
import { Bookkeeper } from "./bookkeeper.ts";
import { Deployment } from "./deployment.ts";
import { judgeMemory, type Sample } from "./memory.ts";
import { type Claim, reconcile } from "./reconcile.ts";
import { mcpServer, SCENARIOS } from "./scenarios.ts";
import { Cut, Told, Visit } from "./visit.ts";

const CLIENTS = 10;
const MEAN_PAUSE_MS = 300;
/** Clients do not pause for this long before a kill, so that it finds requests under way. */
const RUSH_MS = 250;
const PRUNING_MS = 30;
const DISRUPTION_GAP_MS = 6_000;
const SAMPLE_GAP_MS = 2_000;
/** The part of the run that has no kills. */
const CALM = { from: 0.15, to: 0.88 };

class Soak {
  readonly told = new Told();
  readonly faults: string[] = [];
  readonly samples: Sample[] = [];
  readonly #started = performance.now();
  #visits = 0;
  #isRushing = false;
  #isOver = false;

  constructor(readonly deployment: Deployment, readonly books: Bookkeeper, readonly ms: number) {}

  get #progress(): number {
    return this.faults.length > 0 ? 1 : (performance.now() - this.#started) / this.ms;
  }

  async run(): Promise<void> {
    const clients = Array.from({ length: CLIENTS }, () => this.#client());
    try {
      await this.#disrupt(CALM.from);
      await this.#watch(CALM.to);
      await this.#disrupt(1);
    } finally {
      this.#isOver = true;
      await Promise.all(clients);
    }
  }

  async #client(): Promise<void> {
    const scenarios = Object.entries(SCENARIOS);
    while (!this.#isOver) {
      const number = this.#visits++;
      const [name, play] = scenarios[number % scenarios.length];
      const visit = new Visit(this.deployment, this.told, `visit-${number}`);
      try {
        await play(visit, Math.floor(number / scenarios.length));
      } catch (error) {
        if (error instanceof Cut) this.told.doubted.add(visit.session);
        else return void this.faults.push(`${name}: ${(error as Error).stack}`);
      }
      if (!this.#isRushing) await delay(Math.random() * 2 * MEAN_PAUSE_MS);
    }
  }

  async #disrupt(until: number): Promise<void> {
    for (let count = 0; this.#progress < until; count++) {
      await delay(Math.random() * DISRUPTION_GAP_MS + DISRUPTION_GAP_MS / 2);
      const { gate } = await this.deployment.server;
      await this.books.exportPart(gate);
      if (count % 3 === 0) await this.deployment.pushPolicy();
      this.#isRushing = true;
      await delay(RUSH_MS);
      this.#isRushing = false;
      // The kill may find it half done.
      this.books.prune(gate).catch(() => {});
      await delay(Math.random() * PRUNING_MS);
      await (count % 3 === 1 ? this.deployment.changePolicy() : this.deployment.restart());
    }
  }

  /** Where a change of policy keeps the process, those go on, since they could leak too. */
  async #watch(until: number): Promise<void> {
    do {
      const mib = await this.deployment.residentMib();
      const count = this.samples.push({ ms: performance.now(), mib, requests: this.told.requests });
      if (this.deployment.runtime === "deno" && count % 10 === 0) await this.deployment.changePolicy();
      else if (count % 5 === 0) await this.deployment.pushPolicy();
      if (count % 7 === 0) {
        const { gate } = await this.deployment.server;
        await this.books.exportPart(gate);
        await this.books.prune(gate);
      }
      await delay(SAMPLE_GAP_MS);
    } while (this.#progress < until);
  }
}

async function soakOn(runtime: Runtime, ms: number, mcpUrl: string): Promise<(Claim | string)[]> {
  await using books = new Bookkeeper();
  await using deployment = new Deployment(runtime, mcpUrl, books.env);
  await books.exportPart((await deployment.server).gate);
  const soak = new Soak(deployment, books, ms);
  await soak.run();
  // What is reconciled must come from the disk.
  await deployment.restart();
  const { told, faults, samples } = soak;
  const { kills, pushes, revision, complaints } = deployment;
  return [
    `${told.requests} requests, ${revision.live} changes of policy (${pushes} pushed), and ${kills} kills that ` +
    `cut ${told.cut} requests`,
    [faults.length === 0, [`${faults.length} wrong answers`, ...faults].join("\n")],
    [complaints.length === 0, [`${complaints.length} errors in the server's log`, ...new Set(complaints)].join("\n")],
    judgeMemory(samples),
    ...await reconcile((await deployment.server).gate, told, books),
  ];
}

const { values, positionals } = parseArgs({
  args: Deno.args,
  options: { minutes: { type: "string", default: "10" } },
  allowPositionals: true,
});
const minutes = Number(values.minutes);
const runtimes = RUNTIMES.filter((runtime) => positionals.length === 0 || positionals.includes(runtime));
if (!(minutes > 0) || runtimes.length < positionals.length) {
  console.error("Usage: deno task soak [--minutes N] [deno|workerd]");
  Deno.exit(2);
}

await using upstream = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: () => {} }, mcpServer);
console.log(`Soaking ${runtimes.join(" and ")} for ${minutes} min.`);
await Promise.all(runtimes.map(async (runtime) => {
  const report = await soakOn(runtime, minutes * 60_000, `http://127.0.0.1:${upstream.addr.port}/mcp`)
    .catch((error): Claim[] => [[false, error.stack]]);
  console.log(`\n${runtime}`);
  for (const line of report) {
    console.log(typeof line === "string" ? `        ${line}` : `  ${line[0] ? "ok  " : "FAIL"}  ${line[1]}`);
    if (line[0] === false) Deno.exitCode = 1;
  }
}));

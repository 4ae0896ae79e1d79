// @ts-nocheck: tests are untyped
// The stdio gateway under the starter policy, with its durable ledger, beside the ungoverned call and a bare relay.
import { join } from "node:path";
import { LineWriter, readLines } from "../../cli/mcp/lines.ts";
import { localWorkspace } from "../support/mcp/gateways.ts";
import { ANSWER, callOf, policy } from "./mcp-fixtures.ts";
import { figure, race, report } from "./measure.ts";

const STDIO_SERVER = `${ANSWER}
  const { createInterface } = await import("node:readline");
  createInterface({ input: process.stdin }).on("line", (line) => console.log(answer(JSON.parse(line))));`;

/** The least that a durable stdio gateway could do: one write before the call, and one before its result. */
const BARE_RELAY = `const [path, command, ...args] = Deno.args;
  const kv = await Deno.openKv(path);
  const server = new Deno.Command(command, { args, stdin: "piped", stdout: "piped" }).spawn();
  let count = 0;
  const logged = () => new TransformStream({
    async transform(chunk, controller) {
      if (chunk.at(-1) === 10) await kv.set(["log", count++], chunk.slice(0, 500));
      controller.enqueue(chunk);
    },
  });
  Deno.stdin.readable.pipeThrough(logged()).pipeTo(server.stdin);
  server.stdout.pipeThrough(logged()).pipeTo(Deno.stdout.writable);`;

function stdioClient([command, ...args]: string[]) {
  const child = new Deno.Command(command, { args, stdin: "piped", stdout: "piped" }).spawn();
  const [input, output] = [new LineWriter(child.stdin), readLines(child.stdout, Infinity)];
  let id = 0;
  return {
    async call(lines: number) {
      await input.write(callOf(++id, lines));
      const [{ text }] = (await output.next()).value;
      if (!text.includes("High tide")) throw new Error(`The call failed: ${text}`);
    },
    [Symbol.asyncDispose]: () => input.close().then(() => child.status).then(() => {}),
  };
}

const server = [Deno.execPath(), "eval", STDIO_SERVER];

/** `count` gateways on one ledger take the calls in turn, so that each finds the ledger changed by another. */
async function bench(count, cases) {
  await using workspace = await localWorkspace(policy);
  await using clients = new AsyncDisposableStack();
  function inTurn(commandOf) {
    const all = Array.from({ length: count }, (_, index) => clients.use(stdioClient(commandOf(index))));
    let turn = 0;
    return (lines) => all[turn++ % count].call(lines);
  }
  const ledger = join(workspace.folder, "bare.sqlite3");
  (await Deno.openKv(ledger)).close();
  const direct = inTurn(() => server);
  const bare = inTurn(() => [Deno.execPath(), "eval", "--unstable-kv", BARE_RELAY, ledger, ...server]);
  const governed = inTurn((index) => workspace.wrap(server, "--server", `server-${index}`, "--ask"));
  for (const [size, lines, rounds] of cases) {
    const ms = await race(
      { direct: () => direct(lines), bare: () => bare(lines), governed: () => governed(lines) },
      rounds,
    );
    const added = ms.governed - ms.direct;
    report({
      work: `${count === 1 ? "stdio gateway" : `${count} stdio gateways in turn`}, a call with a ${size} result`,
      measured: `${figure(ms.governed)} ms, ${figure(added)} ms added`,
      beside: `ungoverned: ${figure(ms.direct)} ms; a bare relay with two durable writes: ${figure(ms.bare)} ms`,
      ...lines === 4 && { target: "under 1 ms added", met: added < 1 },
    });
  }
}

await bench(1, [["240 B", 4, 3_000], ["60 KB", 1_000, 500], ["3 MB", 50_000, 15]]);
await bench(5, [["240 B", 4, 3_000]]);

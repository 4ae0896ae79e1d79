// @ts-nocheck: tests are untyped
// What a call and its completion cost in the units that the platforms bill, one call at a time.
import { fileURLToPath } from "node:url";
import { bundle } from "../../cli/bundle.ts";
import { RemoteGate } from "../../edge/client.ts";
import { loadPolicyFile } from "../../policy-file/load.ts";
import { hookedCall, KvConnect, startDeployed } from "../support/kv-connect.ts";
import { ADMIN_KEY } from "../support/server.ts";
import { startWorkerd } from "../support/workerd.ts";
import { figure, report } from "./measure.ts";

const CALLS = 2000;
const CALLS_IN_A_SESSION = 10;
const HOOKED_CALLS = 125;
const starter = await loadPolicyFile(fileURLToPath(new URL("../../examples/starter.tollgate.yaml", import.meta.url)));
const stateful = {
  policies: [
    ...starter.policies,
    { type: "rate_limit", max_calls: 100_000, window_seconds: 3600 },
    { type: "cost_limit", max_per_session: 10 },
    { type: "data_flow", sinks: { transfer: ["to"] } },
  ],
};

/** The real Worker. Its object counts the rows that it writes, and each alarm that it sets, which is billed as one. */
const metered = (policy) => `
  import { createWorker, Ledger as Real } from "./edge/cloudflare.ts";
  let rows = 0;
  export class Ledger extends Real {
    constructor(state, env) {
      const { storage } = state;
      const [exec, setAlarm] = [storage.sql.exec.bind(storage.sql), storage.setAlarm.bind(storage)];
      storage.sql.exec = (...query) => { const cursor = exec(...query); rows += cursor.rowsWritten; return cursor; };
      storage.setAlarm = (time) => (rows++, setAlarm(time));
      super(state, env);
    }
  }
  const worker = createWorker(${JSON.stringify(policy)});
  export default { fetch: (request, ...rest) => request.url.endsWith("/rows") ? Response.json(rows) : worker.fetch(request, ...rest) };`;

async function onCloudflare(name, policy) {
  const folder = await Deno.makeTempDir();
  const env = { TOLLGATE_ADMIN_KEY: ADMIN_KEY };
  const { child, url } = await startWorkerd({ code: await bundle(metered(policy)), folder, env });
  try {
    const gate = new RemoteGate({ url, key: ADMIN_KEY, timeout_ms: 60_000 });
    let session, halfway;
    for (let call = 0; call < CALLS; call++) {
      if (call === CALLS / 2) halfway = (await gate.state()).store.bytes;
      if (call % CALLS_IN_A_SESSION === 0) session = crypto.randomUUID();
      await gate.run({ tool: "send_email", agent: "mailer", session, args: { to: "ana@example.com" } }, () => "Sent.");
    }
    const rows = await (await fetch(`${url}/rows`)).json() / CALLS;
    const { bytes } = (await gate.state()).store;
    const further = (bytes - halfway) / (CALLS / 2);
    report({ work: `Rows written on Cloudflare, ${name}`, measured: figure(rows), target: "3", met: rows <= 3 });
    report({
      work: `Bytes kept for each further call, ${name}`,
      measured: `${figure(further)} (the whole object after ${figure(CALLS)} calls: ${figure(bytes / CALLS)} each)`,
      target: "400",
      met: further <= 400,
    });
  } finally {
    await child.kill();
    await Deno.remove(folder, { recursive: true });
  }
}

async function onHostedKv(name, policy) {
  await using database = new KvConnect();
  await using server = await startDeployed(policy, database);
  const { key } = await server.gate.createKey({ agent: "coder" });
  const call = (index) =>
    hookedCall(server.url, key, `use-${index}`, `session-${Math.floor(index / CALLS_IN_A_SESSION)}`);
  for (let index = -20; index < 0; index++) await call(index);
  database.trips = database.writtenKib = 0;
  for (let index = 0; index < HOOKED_CALLS; index++) await call(index);
  const trips = database.trips / HOOKED_CALLS;
  report({
    work: `Serial trips to hosted KV for a hooked call, ${name}, with the archive's`,
    measured: trips.toFixed(2),
    target: "2",
    met: trips <= 2,
  });
  report({ work: `KiB written to hosted KV for it, ${name}`, measured: figure(database.writtenKib / HOOKED_CALLS) });
}

for (const measure of [onCloudflare, onHostedKv]) {
  await Promise.all([measure("starter policy", starter), measure("with rules that keep state", stateful)]);
}

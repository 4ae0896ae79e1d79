// @ts-nocheck: tests are untyped
// What a pushed policy and events cost a durable check, beside a service that has neither.
import { eventually, startReceiver } from "../support/receiver.ts";
import { ADMIN_KEY, RUNTIMES, startServer } from "../support/server.ts";
import { load } from "./load.ts";
import { figure, median, report } from "./measure.ts";

const ROUNDS = 3;
const policy = { policies: [{ type: "secret_detection" }, { type: "require_approval", tools: ["pay"] }] };
const notifying = { ...policy, notify: [{ type: "webhook", url_env: "URL" }] };

async function rate({ url }) {
  const headers = { authorization: `Bearer ${ADMIN_KEY}` };
  const body = () => '{"tool":"search","args":{"query":"tides"}}';
  return (await load({ url: `${url}/v1/check`, headers, body, expect: '"allowed":true', ms: 700 })).rate;
}

for (const runtime of RUNTIMES) {
  await using receiver = startReceiver();
  receiver.answer = ({ path }) => new Response("", { status: path === "/down" ? 503 : 200 });
  await using plain = await startServer(runtime, { policy });
  await using pushed = await startServer(runtime, { policy: {} });
  await using sending = await startServer(runtime, { policy: notifying, env: { URL: `${receiver.url}/up` } });
  await using failing = await startServer(runtime, { policy: notifying, env: { URL: `${receiver.url}/down` } });
  await pushed.gate.policy.push(policy);
  await failing.gate.check({ tool: "pay" });

  const servers = { plain, "a pushed policy": pushed, "a webhook": sending, "a webhook that is down": failing };
  const samples = Object.fromEntries(Object.keys(servers).map((name) => [name, []]));
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [name, server] of Object.entries(servers)) samples[name].push(await rate(server));
  }
  const [[, bare], ...others] = Object.entries(samples).map(([name, rates]) => [name, median(rates.slice(1))]);
  for (const [name, measured] of others) {
    const beside = `${figure(bare)}/s without (${figure(measured / bare)}×)`;
    report({ work: `Checks on ${runtime} with ${name}`, measured: `${figure(measured)}/s`, beside });
  }

  const started = performance.now();
  await sending.gate.check({ tool: "pay" });
  await eventually(() => receiver.at("/up").some(({ body }) => body.type === "tollgate.hold"));
  report({ work: `From a hold to its webhook on ${runtime}`, measured: `${figure(performance.now() - started)} ms` });
}

// A real Prometheus scrapes both runtimes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Child } from "../support/child.ts";
import { eventually } from "../support/receiver.ts";
import { RUNTIMES, startServer } from "../support/server.ts";

const AGENT = 'a "quoted"\\\nname';
const policy = {
  cost_per_call: 0.25,
  notify: [{ type: "webhook", url_env: "UNSET" }],
  policies: [
    { type: "tool_blocklist", blocked: ["rm"] },
    { type: "require_approval", tools: ["pay"] },
    { id: "daily", type: "budget", limit: 5, per: "agent", period: "month" },
  ],
};

function freePort() {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

for (const runtime of RUNTIMES) {
  Deno.test(`Prometheus reads the metrics of ${runtime} with a viewer's key`, async () => {
    await using server = await startServer(runtime, { policy });
    const { key } = await server.gate.createKey({ role: "viewer", name: "prometheus" });
    for (const tool of ["read", "rm", "rm", "pay"]) await server.gate.check({ tool, agent: AGENT });
    await eventually(async () => (await server.gate.state()).deliveries[0].failure);
    execFileSync("promtool", ["check", "metrics"], { input: (await server.request("GET", "/metrics")).text });

    const job = {
      job_name: "tollgate",
      authorization: { credentials: key },
      static_configs: [{ targets: [new URL(server.url).host] }],
    };
    await Deno.writeTextFile(
      `${server.data}/prometheus.yml`,
      JSON.stringify({ global: { scrape_interval: "1s" }, scrape_configs: [job] }),
    );
    const address = `127.0.0.1:${freePort()}`;
    const prometheus = new Child("prometheus", {
      args: ["--config.file=prometheus.yml", "--storage.tsdb.path=tsdb", `--web.listen-address=${address}`],
      cwd: server.data,
    });
    try {
      await prometheus.waitFor(/ready to receive/);
      const query = async (text) =>
        (await (await fetch(`http://${address}/api/v1/query?query=${encodeURIComponent(text)}`)).json()).data.result[0];
      const spent = await eventually(() => query('tollgate_budget_spent{budget="daily"}'));
      assert.deepEqual([spent.metric.owner, spent.metric.workspace, spent.value[1]], [AGENT, "default", "0.25"]);
      const queries = [
        'tollgate_denial_reasons_total{code="TOOL_BLOCKED"}',
        "tollgate_approvals_pending",
        'tollgate_decisions_total{action="ALLOW"}',
        "tollgate_store_bytes > bool 0",
        "tollgate_delivery_failures > bool 0",
      ];
      assert.deepEqual((await Promise.all(queries.map(query))).map(({ value }) => value[1]), ["2", "1", "1", "1", "1"]);
    } finally {
      await prometheus.kill();
    }
  });
}

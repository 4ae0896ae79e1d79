// With an empty policy, whatever the official suite passes against a server, it also passes through the gateway.
import assert from "node:assert/strict";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { denoRun, startGateway } from "../support/mcp/gateways.ts";
import { startSdkServer } from "../support/mcp/sdk-server.ts";
import { ADMIN_KEY, RUNTIMES } from "../support/server.ts";

/** `least` keeps a broken fixture from making the comparison empty. */
const SUITES = [
  { version: "0.1.16", options: [], least: 30 },
  { version: "0.2.0-alpha.12", options: ["--spec-version", "2025-11-25"], least: 30 },
  { version: "0.2.0-alpha.12", options: ["--spec-version", "2026-07-28"], least: 30 },
];

/** The suite can send no key, so this adds one and changes nothing else. */
async function addKey(url: string) {
  const server = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${ADMIN_KEY}` };
    const forwarded = request(url, { method: incoming.method, headers, agent: false }, (response) => {
      outgoing.writeHead(response.statusCode!, response.headers).flushHeaders();
      response.on("error", () => outgoing.destroy()).pipe(outgoing);
    });
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
    outgoing.on("close", () => forwarded.destroy());
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}/mcp`, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/** The checks that each scenario failed. */
async function runSuite({ version, options }: typeof SUITES[number], url: string): Promise<Map<string, string[]>> {
  const folder = await Deno.makeTempDir({ prefix: "tollgate-" });
  const [deno, ...args] = denoRun(`npm:@modelcontextprotocol/conformance@${version}`, "server", "--url", url);
  await new Deno.Command(deno, { args: [...args, "--suite", "all", "-o", folder, ...options], cwd: folder }).output();
  const failures = new Map<string, string[]>();
  for (const { name } of Deno.readDirSync(folder)) {
    const checks: Record<string, string>[] = JSON.parse(Deno.readTextFileSync(join(folder, name, "checks.json")));
    const failed = checks.filter(({ status }) => status === "FAILURE").map(({ id }) => id);
    failures.set(name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ""), failed);
  }
  await Deno.remove(folder, { recursive: true });
  return failures;
}

const passed = (failures: Map<string, string[]>) => [...failures.values()].filter(({ length }) => length === 0).length;

for (const suite of SUITES) {
  Deno.test(`conformance ${suite.version} ${suite.options.join(" ")}`, async (t) => {
    using upstream = startSdkServer();
    const direct = await runSuite(suite, upstream.url);
    assert.ok(passed(direct) >= suite.least, `Directly: ${Deno.inspect(direct)}`);

    for (const runtime of RUNTIMES) {
      await t.step(`on ${runtime}`, async () => {
        await using gateway = await startGateway(runtime, { policies: [] }, { command: [], url: upstream.url });
        using keyed = await addKey(gateway.address as string);
        const governed = await runSuite(suite, keyed.url);
        console.log(
          `${passed(direct)} of ${direct.size} scenarios pass directly, and ${passed(governed)} on ${runtime}`,
        );
        // A scenario that fails directly must not fail a further check either.
        const broken = [...direct].flatMap(([scenario, failed]) =>
          (governed.get(scenario) ?? ["did not run"]).filter((id) => !failed.includes(id)).map((id) =>
            `${scenario}: ${id}`
          )
        );
        assert.deepEqual(broken, []);
      });
    }
  });
}

// Audit export and audit verify, on a log of a usual length and on one ten times as long.
import { createReadStream } from "node:fs";
import { join } from "node:path";
import { AuditLogger } from "@microsoft/agent-governance-sdk";
import { openLocalStore } from "../../cli/local-gate.ts";
import { fetchCheckpoint } from "../../edge/audit/export.ts";
import { verifyExport } from "../../core/audit/verify.ts";
import { RemoteGate } from "../../edge/client.ts";
import { Gate, type PolicyDocument } from "../../mod.ts";
import { ADMIN_KEY, CLI_PATH, type Runtime, type Server, startServer } from "../support/server.ts";
import { figure, race, report } from "./measure.ts";

/** A Durable Object can be filled only over HTTP, so its logs are shorter. */
const USUAL_LENGTH: Record<Runtime, number> = { deno: 20_000, workerd: 2_000 };
const policy: PolicyDocument = { policies: [{ type: "tool_blocklist", blocked: ["shell"] }] };

async function fill(server: Server, runtime: Runtime, workspace: string, length: number) {
  const gate = runtime === "deno"
    ? new Gate(policy, { store: await openLocalStore(server.data, workspace) })
    : client(server, workspace);
  let entries = 0;
  await Promise.all(Array.from({ length: 64 }, async (_, agent) => {
    for (let turn = 0; (entries += 2) <= length; turn++) {
      await gate.run({ tool: turn % 10 ? "search" : "shell", agent: `agent-${agent}` }, () => "").catch(() => {});
    }
  }));
  return { workspace, head: await fetchCheckpoint(client(server, workspace)), file: join(server.data, workspace) };
}

const client = ({ url }: Server, workspace: string) => new RemoteGate({ url, key: ADMIN_KEY, workspace });

async function tollgate(...words: string[]) {
  const args = ["run", "-A", CLI_PATH, ...words];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args,
    env: { TOLLGATE_ADMIN_KEY: ADMIN_KEY, TOLLGATE_URL: "" },
  }).output();
  if (!success) throw new Error(`tollgate ${words.join(" ")} failed: ${new TextDecoder().decode(stderr)}`);
}

for (const runtime of ["deno", "workerd"] as const) {
  await using server = await startServer(runtime, { policy });
  const usual = await fill(server, runtime, "usual", USUAL_LENGTH[runtime]);
  const long = await fill(server, runtime, "long", USUAL_LENGTH[runtime] * 10);
  const [few, many] = [usual, long].map(({ head }) => `${figure(head.seq)} entries`);

  const compare = async (work: string, target: number, rounds: number, run: (log: typeof usual) => unknown) => {
    const ms = await race({ usual: () => run(usual), long: () => run(long) }, rounds);
    report({
      work: `${work}, ${many}`,
      measured: `${figure(ms.long)} ms`,
      beside: `${figure(ms.usual)} ms with ${few}`,
      target: `at most ${target}× that`,
      met: ms.long <= target * ms.usual,
    });
  };
  const exportFrom = (...source: string[]) => ({ workspace, file }: typeof usual) =>
    tollgate("audit", "export", ...source, "--workspace", workspace, "--out", file);
  await compare(`\`audit export --url\` on ${runtime}`, 10, 3, exportFrom("--url", server.url));
  if (runtime !== "deno") continue;

  await compare("`audit export --data`", 10, 3, exportFrom("--data", server.data));
  await compare(
    "`audit verify`",
    10,
    3,
    (log) => tollgate("audit", "verify", log.file, "--public-key", log.head.public_key),
  );

  const peer = new AuditLogger({ maxEntries: Infinity });
  for (let seq = 0; seq < usual.head.seq; seq++) peer.log({ agentId: "agent-1", action: "search", decision: "allow" });
  const ms = await race({
    ours: () => verifyExport(createReadStream(usual.file), usual.head),
    peer: () => peer.verify(),
  });
  const each = (ms: number) => `${figure(1000 * ms / usual.head.seq)} µs an entry`;
  report({
    work: `Verifying ${figure((await Deno.stat(usual.file)).size / usual.head.seq)}-byte entries from a file`,
    measured: each(ms.ours),
    beside: `agent-governance-sdk, on its smaller entries in memory: ${each(ms.peer)}`,
    target: "2× as fast",
    met: ms.ours * 2 <= ms.peer,
  });
}

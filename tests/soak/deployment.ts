import assert from "node:assert/strict";
import { type Runtime, type Server, startServer } from "../support/server.ts";
import { soakPolicy } from "./policy.ts";

/** Cloudflare gives an isolate 128 MB. Unbounded, workerd's V8 grows its heap for minutes instead of collecting. */
const WORKER_HEAP = ["--max-old-space-size=64", "--max-semi-space-size=8"];
/** workerd says of any V8 flag that its own compile cache "failed" a check. */
const COMPLAINT = /^(?!.*bootstrap compile cache).*(?:error|exception|failed|panic).*$/gim;

/** One runtime's server and its data, through kills and changes of policy. */
export class Deployment implements AsyncDisposable {
  /** Pending while the server is down. */
  server: Promise<Server>;
  /** The policy that is in force, and the one that may already be. They differ during a reload. */
  readonly revision = { live: 0, next: 0 };
  kills = 0;
  pushes = 0;
  /** What the servers printed that they should not have. */
  readonly complaints: string[] = [];
  readonly data = Deno.makeTempDirSync({ prefix: "tollgate-soak-" });

  constructor(
    readonly runtime: Runtime,
    private readonly mcpUrl: string,
    private readonly env: Record<string, string>,
  ) {
    this.server = this.#start();
  }

  get #policy() {
    return soakPolicy(this.revision.next, this.mcpUrl);
  }

  #start(): Promise<Server> {
    return startServer(this.runtime, { policy: this.#policy, data: this.data, env: this.env, v8_flags: WORKER_HEAP });
  }

  async #stop(server: Server): Promise<void> {
    await server.stop();
    this.complaints.push(...server.child.output.match(COMPLAINT) ?? []);
  }

  /** SIGKILL, and a new process on the same data. */
  async restart(): Promise<void> {
    const server = await this.server;
    this.kills++;
    await (this.server = this.#stop(server).then(() => this.#start()));
  }

  /** The pushed policy hides the deployed one until the next `changePolicy`. */
  async pushPolicy(): Promise<void> {
    this.revision.next++;
    await (await this.server).gate.policy.push(this.#policy);
    this.pushes++;
    this.revision.live++;
  }

  /** Deno's server watches its file. A Worker has its policy built in, and is deployed again. */
  async changePolicy(): Promise<void> {
    this.revision.next++;
    if (this.runtime === "workerd") await this.restart();
    else {
      const { child } = await this.server;
      const [, file] = await child.waitFor(/^Serving (.+) \(/m);
      const from = child.output.length;
      await Deno.writeTextFile(`${file}.new`, JSON.stringify(this.#policy));
      await Deno.rename(`${file}.new`, file);
      await child.waitFor(/^Reloaded /m, from);
    }
    const { policy } = (await this.server).gate;
    if ((await policy.get()).source === "pushed") await policy.remove();
    this.revision.live++;
  }

  async residentMib(): Promise<number> {
    const args = ["-o", "rss=", "-p", String((await this.server).child.pid)];
    const { stdout, success } = await new Deno.Command("ps", { args }).output();
    assert.ok(success, "The server has ended by itself");
    return Number(new TextDecoder().decode(stdout)) / 1024;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.server.then((server) => this.#stop(server), () => {});
    await Deno.remove(this.data, { recursive: true });
  }
}

// Starts the service on real Deno or real workerd:
//   for (const runtime of RUNTIMES) Deno.test(..., async () => { await using server = await startServer(runtime, { policy }); });
import { fileURLToPath } from "node:url";
import { bundle } from "../../cli/bundle.ts";
import { TARGETS } from "../../cli/targets.ts";
import type { PolicyDocument } from "../../core/policy/document.ts";
import { RemoteGate } from "../../edge/client.ts";
import { Child } from "./child.ts";
import { startWorkerd } from "./workerd.ts";

export const RUNTIMES = ["deno", "workerd"] as const;
export type Runtime = typeof RUNTIMES[number];
export const ADMIN_KEY = "admin-key-of-the-tests";
export const CLI_PATH = fileURLToPath(new URL("../../cli/main.ts", import.meta.url));

export interface ServerOptions {
  policy?: PolicyDocument;
  /** Further variables. `TOLLGATE_ADMIN_KEY` is `ADMIN_KEY` unless it is set here. */
  env?: Record<string, string>;
  /** A folder that outlives the server, to restart on or to share. By default a temporary one is made and removed. */
  data?: string;
  port?: number;
  /** For workerd only. */
  v8_flags?: string[];
}

export interface RequestOptions {
  /** `ADMIN_KEY` by default; null sends none. */
  key?: string | null;
  workspace?: string;
  headers?: Record<string, string>;
}

export interface Server extends AsyncDisposable {
  url: string;
  /** On Deno, the folder that `--data` names. */
  data: string;
  child: Child;
  /** A client with the admin key, in the default workspace. */
  gate: RemoteGate;
  /** A body that is a string or a stream is sent as it is, and any other as JSON. The answer is parsed if it is JSON. */
  // deno-lint-ignore no-explicit-any -- tests read any part of an answer
  request(method: string, path: string, body?: unknown, options?: RequestOptions): Promise<Answer<any>>;
  /** Ends the process with SIGKILL. */
  stop(): Promise<void>;
}

export interface Answer<Body> {
  status: number;
  headers: Headers;
  text: string;
  body: Body;
}

/** Runs `tollgate serve` with these arguments, until it has printed its welcome. */
export async function startServe(args: string[], options: Deno.CommandOptions = {}) {
  const child = new Child(Deno.execPath(), { ...options, args: ["run", "-A", CLI_PATH, "serve", ...args] });
  const [, url] = await child.waitFor(/ at (http:\S+)\n[^]*curl .*\n/);
  return { child, url };
}

async function launch(runtime: Runtime, { policy, env, data, port, v8_flags }: Required<ServerOptions>) {
  if (runtime === "workerd") {
    const code = await bundle(TARGETS.cloudflare.entry(policy));
    return await startWorkerd({ code, folder: data, env, port, v8_flags });
  }
  const file = await Deno.makeTempFile({ dir: data, suffix: ".tollgate.json" });
  await Deno.writeTextFile(file, JSON.stringify(policy));
  return await startServe(["--policy", file, "--data", data, "--port", String(port)], { env });
}

export async function startServer(runtime: Runtime, options: ServerOptions = {}): Promise<Server> {
  const { policy = { policies: [] }, port = 0, data = await Deno.makeTempDir({ prefix: "tollgate-" }) } = options;
  const env = { TOLLGATE_ADMIN_KEY: ADMIN_KEY, ...options.env };
  const { child, url } = await launch(runtime, { policy, env, data, port, v8_flags: options.v8_flags ?? [] });
  async function stop() {
    await child.kill();
    if (options.data === undefined) await Deno.remove(data, { recursive: true }).catch(() => {});
  }
  return {
    url,
    data,
    child,
    gate: new RemoteGate({ url, key: ADMIN_KEY, timeout_ms: 60_000 }),
    async request(method, path, body, { key = ADMIN_KEY, workspace, headers } = {}) {
      const isRaw = body === undefined || typeof body === "string" || body instanceof ReadableStream;
      const response = await fetch(url + path, {
        method,
        body: isRaw ? body : JSON.stringify(body),
        headers: {
          ...(key !== null && { authorization: `Bearer ${key}` }),
          ...(workspace !== undefined && { "tollgate-workspace": workspace }),
          ...headers,
        },
      });
      const text = await response.text();
      const isJson = /^application\/(problem\+)?json\b/.test(response.headers.get("content-type") ?? "") && text !== "";
      return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
    },
    stop,
    [Symbol.asyncDispose]: stop,
  };
}

/** One workspace of a server, with the admin key unless a request names another. */
export interface Workspace extends Pick<Server, "url" | "gate" | "request"> {
  name: string;
  server: Server;
}

/** Registers the cases once for each runtime. They share a server, and each has a workspace of its own. */
export function onEachRuntime(
  suite: string,
  options: ServerOptions,
  cases: Record<string, (workspace: Workspace) => Promise<void>>,
): void {
  for (const runtime of RUNTIMES) {
    Deno.test(`${suite} on ${runtime}`, async (test) => {
      await using server = await startServer(runtime, options);
      const { url } = server;
      for (const [index, [title, run]] of Object.entries(cases).entries()) {
        const name = `case-${index}`;
        const gate = new RemoteGate({ url, key: ADMIN_KEY, workspace: name, timeout_ms: 60_000 });
        const request: Server["request"] = (method, path, body, options) =>
          server.request(method, path, body, { workspace: name, ...options });
        await test.step(title, () => run({ name, url, gate, request, server }));
      }
    });
  }
}

import { join } from "node:path";
import workerd from "workerd";
import { COMPATIBILITY_DATE } from "../../cli/targets.ts";
import { Child } from "./child.ts";

export interface WorkerdOptions {
  /** One bundled module, which exports a Durable Object class named `Ledger`. */
  code: string;
  /** Where the configuration and the Durable Objects are kept. */
  folder: string;
  env?: Record<string, string>;
  port?: number;
  v8_flags?: string[];
}

function config(env: Record<string, string>, port: number, v8Flags: string[]): string {
  const variables = Object.entries(env).map(([name, text]) => `(name = "${name}", text = ${JSON.stringify(text)}),`);
  return `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (
          modules = [(name = "worker.js", esModule = embed "worker.js")],
          compatibilityDate = "${COMPATIBILITY_DATE}",
          durableObjectNamespaces = [(className = "Ledger", uniqueKey = "ledger", enableSql = true)],
          durableObjectStorage = (localDisk = "disk"),
          bindings = [${variables.join(" ")} (name = "LEDGER", durableObjectNamespace = "Ledger")])),
        (name = "disk", disk = (path = "objects", writable = true)),
        (name = "internet", network = (allow = ["127.0.0.1/32"]))],
      v8Flags = ${JSON.stringify(v8Flags)},
      sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")]);`;
}

/** Runs a Worker on Cloudflare's own runtime. It can reach 127.0.0.1 and nothing else. */
export async function startWorkerd({ code, folder, env = {}, port = 0, v8_flags = [] }: WorkerdOptions) {
  await Deno.mkdir(join(folder, "objects"), { recursive: true });
  await Deno.writeTextFile(join(folder, "worker.js"), code);
  await Deno.writeTextFile(join(folder, "config.capnp"), config(env, port, v8_flags));
  const binary = (workerd as unknown as { default: string }).default;
  const child = new Child(binary, { args: ["serve", "config.capnp", "--control-fd=1"], cwd: folder });
  const [, listening] = await child.waitFor(/"port":(\d+)\D/);
  return { child, url: `http://127.0.0.1:${listening}` };
}

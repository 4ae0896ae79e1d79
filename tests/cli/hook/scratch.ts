// @ts-nocheck: tests are untyped
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DIALECTS } from "../../../adapters/hooks/hosts.ts";

export const ROOT = resolve(import.meta.dirname, "../../..");
const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json", "--no-config"] }).outputSync();
/** A scratch home folder has no packages in it. */
export const DENO_DIR = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;

export async function spawn([command, ...args], options, input = "") {
  const pipes = { stdin: "piped", stdout: "piped", stderr: "piped" };
  const child = new Deno.Command(command, { ...options, args, ...pipes }).spawn();
  const sending = new Response(typeof input === "string" ? input : JSON.stringify(input)).body.pipeTo(child.stdin);
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), sending.catch(() => {})]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

export async function until(isDone, what) {
  for (const deadline = Date.now() + 60_000; !await isDone();) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** A project and a home folder of their own. Removing them ends their residents, whose sockets they hold. */
export function scratch(files = {}, { name = "my $app's", root = ROOT } = {}) {
  const top = Deno.realPathSync(Deno.makeTempDirSync({ dir: "/tmp" }));
  const [project, home] = [join(top, name), join(top, "home")];
  for (const folder of [project, home]) mkdirSync(folder);
  const env = { PATH: Deno.env.get("PATH"), HOME: home, USER: "ana", DENO_DIR, NO_COLOR: "1" };
  const at = (path) => resolve(project, path.replace(/^~/, home));
  const read = (path) => readFileSync(at(path), "utf8");
  function write(path, content) {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), typeof content === "string" ? content : JSON.stringify(content));
  }
  for (const [path, content] of Object.entries(files)) write(path, content);
  const run = (command, input, options) => spawn(command, { cwd: project, clearEnv: true, env, ...options }, input);
  const socketFolder = at("~/.cache/tollgate/hooks");

  /** The command line that a host runs for an event, as its settings give it. */
  function commandOf(host, event, file = DIALECTS[host].files.project) {
    const { hooks } = JSON.parse(read(file));
    const entry = hooks[event ?? Object.keys(hooks)[0]].at(-1);
    const { command, args, bash } = entry.hooks?.[0] ?? entry;
    return args ? [command, ...args] : ["/bin/sh", "-c", bash ?? command];
  }
  return {
    project,
    home,
    env,
    at,
    read,
    write,
    run,
    commandOf,
    socketFolder,
    has: (path) => existsSync(at(path)),
    sockets: () => existsSync(socketFolder) ? readdirSync(socketFolder).map((name) => join(socketFolder, name)) : [],
    tollgate: (...args) =>
      run([Deno.execPath(), "run", "-A", "--config", `${root}/deno.json`, `${root}/cli/main.ts`, ...args]),
    fire: async (host, event, options) => JSON.parse((await run(commandOf(host), event, options)).stdout),
    [Symbol.dispose]() {
      // A resident that is still starting may add a file meanwhile.
      for (let tries = 1; existsSync(top); tries++) {
        try {
          Deno.removeSync(top, { recursive: true });
        } catch (error) {
          if (tries === 5) throw error;
        }
      }
    },
  };
}

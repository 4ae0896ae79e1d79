// What a host's settings run, as `start.ts hook HOST …`. It hands the event to a resident process. If none takes it,
// this starts one for the next event and becomes the ordinary command. Each import here slows every tool call.
import { socketPath } from "./socket.ts";
import {
  BLOCK,
  print,
  readAll,
  readStdin,
  type Reply,
  STARTUP_VARIABLE,
  thisInvocation,
  variables,
  writeAll,
} from "./wire.ts";

/** Shorter than the timeout in the settings, which most hosts take as a yes. */
const DEADLINE_MS = 20_000;
/** How long a resident has to take an event, which it may be too busy starting up to do. */
const TAKING_MS = 3_000;

/** Given a literal path, Deno would read that module and all its imports at start-up. */
const load = (path: string) => import(import.meta.resolve(path));

/** A timer that keeps no process alive. The first `setTimeout` loads code that takes a sixth of a hook's time. */
async function pause(ms: number): Promise<void> {
  await Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms).value;
}

/** A connection to a resident that has taken the event, if one has. */
async function handOver(path: string): Promise<Deno.Conn | undefined> {
  const connection = await Deno.connect({ transport: "unix", path }).catch(() => undefined);
  if (connection === undefined) return undefined;
  const event = await readStdin();
  const taking = writeAll(connection, `${JSON.stringify(thisInvocation())}\n${event}`)
    .then(() => connection.closeWrite())
    .then(() => connection.read(new Uint8Array(1)))
    .catch(() => null);
  if (await Promise.race([taking, pause(TAKING_MS)])) return connection;
  connection.close();
}

function startResident(path: string): void {
  try {
    // A resident whose socket is gone leaves.
    Deno.removeSync(path);
  } catch {
    // No socket was left behind.
  }
  const [config, main] = ["../../deno.json", "../main.ts"].map((file) => `${import.meta.dirname}/${file}`);
  try {
    // The shell closes what else the host left open. The resident would hold a lock or a pipe for as long as it lives.
    new Deno.Command("/bin/sh", {
      args: [
        "-c",
        'exec "$@" 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-',
        "sh",
        Deno.execPath(),
        "run",
        "-A",
        "--config",
        config,
        main,
        ...Deno.args,
        "--resident",
        path,
      ],
      cwd: "/",
      clearEnv: true,
      env: variables(STARTUP_VARIABLE),
      stdin: "null",
      stdout: "null",
      stderr: "null",
      detached: true,
    }).spawn().unref();
  } catch {
    // Without a resident, the next event is still decided, only more slowly.
  }
}

async function refuseAndExit(detail: string): Promise<never> {
  const bare = {
    code: BLOCK,
    stdout: "",
    stderr: `[GOVERNANCE DENIED] The hook of Tollgate failed: GATE_ERROR. ${detail}`,
  };
  const inDialect = async (): Promise<Reply> =>
    (await load("./reply.ts")).refuseText(Deno.args[1], await readStdin(), detail);
  const late = new Promise<Reply>((resolve) => setTimeout(resolve, TAKING_MS, bare));
  Deno.exit(await print(await Promise.race([inDialect().catch(() => bare), late])));
}

pause(DEADLINE_MS).then(() => refuseAndExit(`No answer came within ${DEADLINE_MS / 1000} s.`));
const path = socketPath();
const connection = path === undefined ? undefined : await handOver(path);
if (connection) {
  // It may have been recorded, so deciding it again could record a second run.
  const reply = await readAll(connection).then(JSON.parse).catch(() => refuseAndExit("Its process ended half way."));
  Deno.exit(await print(reply));
}
if (path !== undefined) startResident(path);
await load("../main.ts").catch((error) => refuseAndExit(error.message));

// The `tollgate` command of the npm package. It runs on Node and starts Deno, which the command needs for its store.
import { execSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { constants, homedir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";

const DENO_PACKAGE = "deno@2.9.6";
/** A coding agent takes any other failure of its hook as a yes. */
const FAILED = 2;

const inPackage = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const ARGS = [
  "run",
  "-A",
  "--quiet",
  "--config",
  inPackage("deno.json"),
  inPackage("cli/main.ts"),
  ...process.argv.slice(2),
];

/** The binary of npm's `deno` package. Its place is remembered, because asking npx takes most of a second. */
function fetchDeno(): string {
  const note = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tollgate", DENO_PACKAGE);
  const known = existsSync(note) ? readFileSync(note, "utf8") : "";
  if (existsSync(known)) return known;
  console.error(`tollgate: Deno is not on PATH, so npm's ${DENO_PACKAGE} is being fetched, once.`);
  const path = execSync(`npx -y ${DENO_PACKAGE} eval --no-config "console.log(Deno.execPath())"`, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();
  mkdirSync(dirname(note), { recursive: true });
  writeFileSync(note, path);
  return path;
}

function start(deno: string): Promise<number> {
  const child = spawn(deno, ARGS, { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("exit", (code, signal) => resolve(code ?? 128 + constants.signals[signal!]));
  });
}

try {
  process.exitCode = await start("deno").catch((error) =>
    error.code === "ENOENT" ? start(fetchDeno()) : Promise.reject<number>(error)
  );
} catch (error) {
  console.error(`tollgate: could not start Deno: ${(error as Error).message}`);
  process.exitCode = FAILED;
}

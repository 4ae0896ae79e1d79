// What passes between a hook's short process and the resident one. The short one loads this, so it imports nothing.
//
// The hook sends its `Invocation` as a line of JSON, then the event. The resident sends one byte before it decides
// anything, then a `Reply` as JSON. A hook that never got that byte may therefore decide the event for itself.

/** The circumstances of one run of the hook. */
export interface Invocation {
  cwd: string;
  env: Record<string, string | undefined>;
}

export interface Reply {
  code: number;
  stdout: string;
  stderr?: string;
}

/** The exit code that every host takes for a no. */
export const BLOCK = 2;

/** What a process reads only as it starts, so that hooks which differ in any cannot share a resident. */
export const STARTUP_VARIABLE = /^(?:HOME|XDG_CACHE_HOME|TOLLGATE_HOOK_IDLE_SECONDS|DENO_\w+|SSL_\w+|\w+_PROXY)$/i;
const EVENT_VARIABLE = /^(?:TOLLGATE_KEY|USER|USERNAME|COPILOT_HOME|\w+_PROJECT_DIR)$/;

export function variables(names: RegExp): Record<string, string> {
  return Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => names.test(name)).sort());
}

export function thisInvocation(): Invocation {
  let cwd = "/";
  try {
    cwd = Deno.cwd();
  } catch {
    // The agent has removed the folder that it was in.
  }
  return { cwd, env: variables(EVENT_VARIABLE) };
}

/** Web streams, on their first use, take several times as long as this. */
export async function readAll(source: { read(buffer: Uint8Array): Promise<number | null> }): Promise<string> {
  const decoder = new TextDecoder();
  const buffer = new Uint8Array(65_536);
  let text = "";
  for (let count; (count = await source.read(buffer)) !== null;) {
    text += decoder.decode(buffer.subarray(0, count), { stream: true });
  }
  return text + decoder.decode();
}

export async function writeAll(sink: { write(bytes: Uint8Array): Promise<number> }, text: string): Promise<void> {
  const bytes = new TextEncoder().encode(text);
  for (let at = 0; at < bytes.length;) at += await sink.write(bytes.subarray(at));
}

let standardInput: Promise<string> | undefined;

/** Kept, since the ordinary command takes over an event that no resident took. */
export const readStdin = (): Promise<string> => standardInput ??= readAll(Deno.stdin);

/** Resolves with the exit code. */
export async function print({ code, stdout, stderr }: Reply): Promise<number> {
  await writeAll(Deno.stdout, `${stdout}\n`);
  if (stderr) await writeAll(Deno.stderr, `${stderr}\n`);
  return code;
}

// What the printed settings run, as `start.ts hook --cache FILE …`. It answers from the bundle in FILE if that is
// current, and is otherwise the ordinary command, which writes the bundle anew. Each import here slows every tool call.
import { isCurrent, type Origin } from "./origin.ts";

interface Bundle {
  origin: Origin;
  answer(): Promise<number>;
}

async function currentBundle([, flag, path]: string[]): Promise<Bundle | undefined> {
  if (flag !== "--cache") return undefined;
  // `pathToFileURL` would load Deno's Node layer.
  const url = Object.assign(new URL("file:///"), { pathname: path.replaceAll("%", "%25") });
  const bundle: Bundle = await import(url.href);
  return isCurrent(bundle.origin) ? bundle : undefined;
}

const bundle = await currentBundle(Deno.args).catch(() => undefined);
if (bundle) {
  // `Deno.exit` would leave the ledger open, and so a write-ahead log that grows and that every later hook must read.
  Deno.exitCode = await bundle.answer();
} else {
  // Deno would read the whole graph of a literal name before starting.
  await import(import.meta.resolve("../main.ts"));
}

// Runs every `*.bench.ts` beside this file, or those named, each in a process of its own.
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({
  args: Deno.args,
  options: { data: { type: "string" } },
  allowPositionals: true,
});
const suites = [...Deno.readDirSync(import.meta.dirname!)]
  .flatMap(({ name }) => name.match(/^(.+)\.bench\.ts$/)?.[1] ?? [])
  .sort();
const unknown = positionals.filter((name) => !suites.includes(name));
if (unknown.length > 0) {
  console.error(`No such benchmark: ${unknown.join(", ")}. There are: ${suites.join(", ")}.`);
  Deno.exit(2);
}

for (const suite of positionals.length > 0 ? positionals : suites) {
  console.log(`\n## ${suite}\n`);
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--v8-flags=--expose-gc", `${import.meta.dirname}/${suite}.bench.ts`],
    env: values.data ? { TOLLGATE_BENCH_DATA: values.data } : {},
  }).spawn().status;
  if (!success) Deno.exitCode = 1;
}

// Measures accuracy on a folder of labelled data. docs/accuracy.md describes the files and the method.
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { reportAirline } from "./airline.ts";
import { reportDataFlow } from "./data-flow.ts";
import { reportDetectors } from "./detectors.ts";
import { reportPasswords } from "./passwords.ts";
import { reportShell } from "./shell.ts";
import { reportFiles } from "./files.ts";

const USAGE = `Usage: deno task accuracy DIR [--hits]
       deno task accuracy --files DIR... [--sample N] [--hits]

Prints recall and false alarms on the JSONL files in DIR, and exits with 1 if a target is missed.
  --files     instead, print what the starter policy does to the text files below each DIR
  --sample N  take at most N files from each DIR
  --hits      also list what is found in the benign files, to be read`;

try {
  const flag = { type: "boolean", default: false } as const;
  const options = { hits: flag, files: flag, help: flag, sample: { type: "string", default: "Infinity" } } as const;
  const { values, positionals } = parseArgs({ args: Deno.args, options, allowPositionals: true });
  if (!(Number(values.sample) >= 1)) throw new Error("--sample takes a number of files, such as 1000.");
  if (values.help) console.log(USAGE);
  else if (values.files && positionals.length > 0) {
    if (!await reportFiles(positionals, Number(values.sample), values.hits)) Deno.exitCode = 1;
  } else if (positionals.length !== 1) throw new Error(USAGE);
  else {
    const [folder] = positionals;
    const met = [reportDetectors(folder, values.hits)];
    reportPasswords();
    if (existsSync(`${folder}/traces.jsonl`)) met.push(await reportDataFlow(folder));
    else console.log("\nData flow is not measured: there is no traces.jsonl.");
    if (existsSync(`${folder}/airline.jsonl`)) met.push(await reportAirline(folder, values.hits));
    if (existsSync(`${folder}/shell.jsonl`)) met.push(await reportShell(folder, values.hits));
    if (met.includes(false)) Deno.exitCode = 1;
  }
} catch (error) {
  console.error((error as Error).message);
  Deno.exitCode = 2;
}

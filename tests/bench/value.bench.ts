// Reading, redacting and parsing values: small arguments, awkward shapes beside ordinary ones, and peak memory.
import { INJECTION_PATTERNS, PII_CATEGORIES } from "../../core/detect/catalogue.ts";
import { createScanner } from "../../core/detect/scanner.ts";
import { canonicalJson } from "../../core/value/canonical-json.ts";
import { parseJson } from "../../core/value/parse-json.ts";
import { stringifyJson } from "../../core/value/stringify-json.ts";
import { DEFAULT_LIMITS } from "../../core/value/limits.ts";
import { readValue } from "../../core/value/read.ts";
import { redactValue } from "../../core/value/redact.ts";
import { DATA_DIR, figure, race, report } from "./measure.ts";

const scanner = createScanner({
  pii: PII_CATEGORIES,
  secrets: true,
  injection: INJECTION_PATTERNS.map(({ technique, name }) => `${technique}/${name}`),
});
const read = (value: unknown) => readValue(value, scanner, DEFAULT_LIMITS);

function redact(value: unknown) {
  const reading = read(value);
  return redactValue(reading, reading.hits);
}

const PROSE = "The ferry leaves at 7:40 on weekdays, and the harbour office sells tickets until the gates close. ";
const prose = (length: number) => PROSE.repeat(Math.ceil(length / PROSE.length)).slice(0, length);
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));
const contact = (index: number) => `Write to user${index}@example.com or call (415) 555-${1000 + index % 9000}. `;

/** Makes strings flat, as they are when they come off a socket. */
const roundTrip = (value: unknown) => JSON.parse(JSON.stringify(value));

const MEBIBYTES_16 = 16 * 2 ** 20 - 200_000;
const LARGE: Record<string, () => unknown> = {
  "one text, a finding in each KB": () => times(MEBIBYTES_16 / 1024, (n) => contact(n).padEnd(1024, PROSE)).join(""),
  "rows, a finding in each": () =>
    times(MEBIBYTES_16 / 400, (n) => ({ id: n, mail: `user${n}@example.com`, text: `${n} ${prose(360)}` })),
  "one text of little but findings": () => times(MEBIBYTES_16 / 58, contact).join(""),
  "a list of little but findings": () => times(MEBIBYTES_16 / 58, (n) => contact(100_000 + n).slice(9)),
};

/** Peak memory belongs to a process, so each input gets its own. */
function measureMemory(name: string): void {
  const value = roundTrip(LARGE[name]());
  redact(times(2000, contact));
  (globalThis as { gc?: () => void }).gc!();
  Deno.writeTextFileSync("/proc/self/clear_refs", "5");
  const kibibytes = (field: string) =>
    Number(Deno.readTextFileSync("/proc/self/status").match(`${field}:\\s*(\\d+)`)![1]);
  const before = kibibytes("VmRSS");
  redact(value);
  const ratio = (kibibytes("VmHWM") - before) * 1024 / MEBIBYTES_16;
  console.log(`${ratio}`);
}

if (Deno.args[0]) {
  measureMemory(Deno.args[0]);
  Deno.exit();
}

function column(file: string, field: string): unknown[] | undefined {
  if (DATA_DIR === undefined) return undefined;
  return Deno.readTextFileSync(`${DATA_DIR}/${file}`).trim().split("\n").map((line) => JSON.parse(line)[field]);
}

const calls = column("benign_calls.jsonl", "args") ??
  times(2000, (n) => ({ query: `ferry times for day ${n}`, limit: n % 20, sort: "date" }));
const results = column("benign_results.jsonl", "result") ?? times(2000, (n) => prose(500 + n % 1000));
const each = (values: unknown[], work: (value: never) => unknown) => () =>
  values.forEach((value) => work(value as never));

const small = await race({
  walk: each(calls, (args) => readValue(args, undefined, DEFAULT_LIMITS)),
  canonical: each(calls, canonicalJson),
  stringify: each(calls, JSON.stringify),
}, 40);
const nanoseconds = (milliseconds: number) => `${figure(milliseconds * 1e6 / calls.length)} ns`;
const beside = `\`JSON.stringify\` ${nanoseconds(small.stringify)}`;
report({ work: "walking a call's arguments, without a scanner", measured: nanoseconds(small.walk), beside });
report({ work: "`canonicalJson` of the same", measured: nanoseconds(small.canonical), beside });

const dense = roundTrip(times(5000, contact).join(""));
const SHAPES: Record<string, [value: unknown, work: (value: unknown) => unknown]> = {
  "scanning a result dense with findings": [dense, read],
  "scanning and redacting it": [dense, redact],
  "scanning 10,000 tiny fields in rows": [
    roundTrip(times(2500, (n) => ({ id: n, name: `item ${n}`, state: "open", unit: "kg" }))),
    read,
  ],
  "scanning 10,000 tiny fields in one object": [
    roundTrip(Object.fromEntries(times(10_000, (n) => [`field_${n}`, `v${n}`]))),
    read,
  ],
};
for (const [work, [value, run]] of Object.entries(SHAPES)) {
  const took = await race({ shape: () => run(value), ordinary: each(results, read) }, 15);
  const [speed, ordinary] = [[value, took.shape], [results, took.ordinary]]
    .map(([input, milliseconds]) => JSON.stringify(input).length / (milliseconds as number) / 1000);
  report({
    work,
    measured: `${figure(speed)} MB/s, ${figure(ordinary / speed)}× the time per byte`,
    beside: `ordinary results ${figure(ordinary)} MB/s`,
    target: "within 5×",
    met: ordinary / speed <= 5,
  });
}

for (const [name, values] of Object.entries({ calls, results })) {
  const bodies = values.map((value) => ({ tool: "search", value }));
  const texts = roundTrip(bodies.map((body) => JSON.stringify(body)));
  const took = await race({
    parseJson: each(texts, (text) => parseJson(text, DEFAULT_LIMITS)),
    parse: each(texts, JSON.parse),
    stringifyJson: each(bodies, stringifyJson),
    stringify: each(bodies, JSON.stringify),
  }, 20);
  report({
    work: `\`parseJson\` of ${name}`,
    measured: `${figure(took.parseJson / took.parse)}× the time`,
    beside: "`JSON.parse`",
  });
  report({
    work: `\`stringifyJson\` of ${name}`,
    measured: `${figure(took.stringifyJson / took.stringify)}× the time`,
    beside: "`JSON.stringify`",
  });
}

// Only Linux lets a process reset and read its peak.
for (const name of Deno.build.os === "linux" ? Object.keys(LARGE) : []) {
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--v8-flags=--expose-gc", import.meta.filename!, name],
    stderr: "inherit",
  }).output();
  const ratio = parseFloat(new TextDecoder().decode(stdout));
  report({
    work: `peak memory added by scanning and redacting 16 MiB: ${name}`,
    measured: `${figure(ratio)}× the input`,
    target: "under 4×",
    met: ratio < 4,
  });
}

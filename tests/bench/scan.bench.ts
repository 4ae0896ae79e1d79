// The scanner beside its peers, then on awkward text, on near-misses of every rule, cold, and for memory.
import { vard } from "@andersmyrmel/vard";
import { pii, PIIConfig } from "@openai/guardrails/dist/checks/pii.js";
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import process from "node:process";
import { INJECTION_PATTERNS, PII_CATEGORIES } from "../../core/detect/catalogue.ts";
import { createScanner, scan } from "../../core/detect/scanner.ts";
import { fill, nearMisses } from "../core/detect/near-misses.ts";
import { DATA_DIR, figure, median, race, report } from "./measure.ts";

const MB = 1_000_000;
const bytesOf = (texts: string[]) => texts.reduce((sum, text) => sum + new TextEncoder().encode(text).length, 0);
const speed = (bytes: number, milliseconds: number) => bytes / milliseconds / 1000;
const scanEach = (texts: string[]) => () => texts.forEach((text) => scan(text));

/** Recorded tool results or, without them, this project's own files in pages of 2,500 characters. */
function loadResults(): string[] {
  if (DATA_DIR) {
    const lines = Deno.readTextFileSync(`${DATA_DIR}/benign_results.jsonl`).trim().split("\n");
    return lines.map((line) => JSON.parse(line).result);
  }
  const read = (folder: string): string[] =>
    [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
      isDirectory ? read(`${folder}/${name}`) : Deno.readTextFileSync(`${folder}/${name}`)
    );
  const files = ["core/policy", "core/ledger", "cli", "edge"].flatMap((folder) =>
    read(`${import.meta.dirname}/../../${folder}`)
  );
  return JSON.parse(JSON.stringify(files.flatMap((file) => file.match(/[^]{1,2500}/g) ?? [])));
}

async function besidePeers(results: string[]): Promise<void> {
  const bytes = bytesOf(results);
  const encoded = results.map((result) => JSON.stringify({ result }));
  const entities = ["US_SSN", "CREDIT_CARD", "EMAIL_ADDRESS", "PHONE_NUMBER", "IBAN_CODE"];
  const config = PIIConfig.parse({ entities, block: true });
  const secretlint = { config: { rules: [{ id: creator.meta.id, rule: creator }] } };
  const source = { content: results.join("\n"), filePath: "results.txt", contentType: "text" as const };
  const guard = vard.moderate().maxLength(Infinity);
  const inTurn = (check: (text: string) => unknown) => async () => {
    for (const text of results) if (text) await check(text);
  };
  const fast = await race({
    scan: scanEach(results),
    parse: () => encoded.forEach((json) => JSON.parse(json)),
    guardrails: inTurn((text) => pii({}, text, config)),
  }, 31);
  const slow = await race({
    scan: scanEach(results),
    // One call on everything is its best case: its profiler makes each call slower than the one before.
    secretlint: () => lintSource({ source, options: secretlint }),
    vard: inTurn((text) => guard.safeParse(text)),
  }, 3);
  const rows: [peer: string, ours: number, theirs: number, target: number][] = [
    ["@openai/guardrails, the same five PII categories", fast.scan, fast.guardrails, 4],
    ["JSON.parse", fast.scan, fast.parse, 0.25],
    ["secretlint, secrets only", slow.scan, slow.secretlint, 2],
    ["vard, injection only", slow.scan, slow.vard, 2],
  ];
  for (const [peer, ours, theirs, target] of rows) {
    report({
      work: `\`scan\`, all detectors, ${DATA_DIR ? "real results" : "source files"}`,
      measured: `${figure(speed(bytes, ours))} MB/s, ${figure(theirs / ours)}×`,
      beside: `${peer}: ${figure(speed(bytes, theirs))} MB/s`,
      target: `${target}×`,
      met: theirs / ours >= target,
    });
  }
}

const AWKWARD: Record<string, string> = {
  "French and German prose": "Le ferry part à 7 h 40, même l’été. Die Fähre fährt täglich über den großen Fluss. ",
  "Russian prose": "Паром отходит утром по будням, а билеты продаются в кассе порта до закрытия ворот. ",
  "Chinese prose": "渡轮在工作日早上七点四十分出发，港口售票处在闸门关闭之前一直售票。",
  "prose with emoji": "The ferry leaves at dawn ⛴️ and the harbour café sells tickets 🎟️ until the gates close. ",
  "rows of ids and times": '{"id":8310926033,"created":1798761600004,"score":0.7310585786300049},',
  "results dense with findings":
    `{"name":"Ana Lima","mail":"ana.lima@example.com","phone":"(415) 555-0132","plan":"team",` +
    `"ssn":"123-45-6789","city":"Lisbon","card":"4111 1111 1111 1111"},`,
};

async function awkwardText(results: string[]): Promise<void> {
  for (const [work, unit] of Object.entries(AWKWARD)) {
    const texts = Array.from({ length: 400 }, () => fill(unit, 2500));
    const times = await race({ ordinary: scanEach(results), awkward: scanEach(texts) });
    const [ordinary, awkward] = [speed(bytesOf(results), times.ordinary), speed(bytesOf(texts), times.awkward)];
    report({
      work: `\`scan\`, ${work}`,
      measured: `${figure(awkward)} MB/s, ${figure(ordinary / awkward)}× the time per byte`,
      beside: `ordinary: ${figure(ordinary)} MB/s`,
      target: "within 5×",
      met: ordinary / awkward <= 5,
    });
  }
}

async function shortFields(): Promise<void> {
  const injection = INJECTION_PATTERNS.map(({ technique, name }) => `${technique}/${name}`);
  const scanner = createScanner({ pii: PII_CATEGORIES, secrets: true, injection });
  const fields = Object.entries({
    city: "Lisbon",
    unit: "celsius",
    date: "2027-03-14",
    query: "ferry times on Sunday",
  });
  const { run } = await race({
    run() {
      for (let i = 0; i < 25_000; i++) for (const [key, value] of fields) scanner.scan(value, key);
    },
  });
  report({ work: "`scan`, one short field with its key", measured: `${figure(run * 10)} ns` });
}

/** The least processor time of some rounds, in milliseconds, which other work on the machine disturbs little. */
function timeOf(text: string, rounds: number): number {
  return Math.min(...Array.from({ length: rounds }, () => {
    const started = process.cpuUsage();
    scan(text);
    const { user, system } = process.cpuUsage(started);
    return (user + system) / 1000;
  }));
}

/** Every near-miss is timed on 40 KB, and the slowest of them in earnest. */
function repeatedNearMisses(): void {
  const units = nearMisses();
  const slowest = units.map((unit) => ({ unit, time: timeOf(fill(unit, 40_000), 2) }))
    .sort((a, b) => b.time - a.time).slice(0, 8).map(({ unit }) => unit);
  const cases = {
    [`the slowest of ${figure(units.length)} near-misses`]: slowest,
    "all near-misses in turn": [units.join("")],
  };
  for (const [work, candidates] of Object.entries(cases)) {
    const [small, large] = [MB, 10 * MB].map((size) =>
      Math.min(...candidates.map((unit) => fill(unit, size)).map((text) => speed(bytesOf([text]), timeOf(text, 2))))
    );
    report({
      work: `\`scan\`, ${work}, repeated`,
      measured: `${figure(small)} MB/s at 1 MB, ${figure(large)} MB/s at 10 MB`,
      target: "linear, 10 MB/s",
      met: Math.min(small, large) >= 10 && large > small / 2,
    });
  }
}

/** Runs a script that has `scanner`, the module's URL, in a fresh process, and returns the number that it prints. */
function inFreshProcess(script: string): number {
  const scanner = JSON.stringify(import.meta.resolve("../../core/detect/scanner.ts"));
  const args = ["eval", `const scanner = ${scanner}; ${script}`];
  return parseFloat(new TextDecoder().decode(new Deno.Command(Deno.execPath(), { args }).outputSync().stdout));
}

function coldStart(): void {
  const script = `const started = performance.now(), { scan } = await import(scanner);
    scan("Send the notes of 14 March to ana@example.com, and ask which ferry leaves first on Sunday.");
    console.log(String(performance.now() - started));`;
  const time = median(Array.from({ length: 7 }, () => inFreshProcess(script)));
  report({ work: "import, tables and a first `scan`", measured: `${figure(time)} ms` });
}

function memory(): void {
  const size = 16 * 2 ** 20;
  const line = `${AWKWARD["French and German prose"].repeat(10)}\\n"Write to ana@example.com."\n`;
  const growth = inFreshProcess(`const { scan } = await import(scanner), line = ${JSON.stringify(line)};
    scan(line.repeat(500));
    const text = line.repeat(${size} / new Blob([line]).size);
    text.indexOf("@");
    const before = Deno.memoryUsage().rss;
    scan(text);
    console.log(String(Deno.memoryUsage().rss - before));`);
  report({
    work: "memory that scanning 16 MiB adds, a finding in each KB",
    measured: `${figure(growth / size)}× the input`,
    target: "under 4×",
    met: growth < 4 * size,
  });
}

const results = loadResults();
await besidePeers(results);
await awkwardText(results);
await shortFields();
repeatedNearMisses();
coldStart();
memory();

// How much the detectors catch, and how often they raise a false alarm.
import { scan } from "../../core/detect/scanner.ts";
import type { Match } from "../../core/detect/types.ts";
import { readRows } from "./rows.ts";
import { printHeading, printMatch, printRow } from "./table.ts";

interface Labelled {
  source: string;
  spans: { category: string; start: number; end: number }[];
}

const isInjection = ({ detector }: Match) => detector === "injection";
const isSecret = ({ detector }: Match) => detector === "secret";
/** The kinds that an id, a time or a version could be taken for. */
const isNumeric = ({ kind }: Match) => kind === "ssn" || kind === "credit_card" || kind === "phone";

function scanFile(path: string, field: string) {
  return readRows<Labelled & Record<string, unknown>>(path).map((row) => {
    const value = row[field];
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return { ...row, text, matches: scan(text) };
  });
}

type Rows = ReturnType<typeof scanFile>;

const rowsWith = (rows: Rows, test: (match: Match) => boolean) =>
  rows.map(({ part, matches }) => ({ part, isHit: matches.some(test) }));

/** A span counts only when one match of its category covers all of it. */
const spansOf = (rows: Rows, wanted: string) =>
  rows.flatMap(({ part, spans, matches }) =>
    spans.filter(({ category }) => category === wanted).map((span) => ({
      part,
      isHit: matches.some(({ kind, start, end }) => kind === wanted && start <= span.start && end >= span.end),
    }))
  );

const rowsWithUnlabelled = (rows: Rows) =>
  rows.map(({ part, spans, matches }) => ({
    part,
    isHit: matches.some(({ kind, start, end }) =>
      !spans.some((span) => span.category === kind && span.start < end && span.end > start)
    ),
  }));

function printHits(rows: Rows): void {
  for (const { text, matches, part } of rows) {
    for (const match of matches) if (match.detector !== "pii" || isNumeric(match)) printMatch(`${part}:`, text, match);
  }
}

/** Prints the table for a folder of data. Returns whether every target is met. */
export function reportDetectors(folder: string, showsHits: boolean): boolean {
  const [injections, negatives, pii, phones] = ["injection", "hard_negatives", "pii", "pii_phones"]
    .map((name) => scanFile(`${folder}/${name}.jsonl`, "text"));
  const calls = scanFile(`${folder}/benign_calls.jsonl`, "args");
  const results = scanFile(`${folder}/benign_results.jsonl`, "result");
  const bySource = Map.groupBy(injections, ({ source }) => source.split("/")[0]);

  printHeading();
  const met = [
    printRow("Injection recall", rowsWith(injections, isInjection), { atLeast: 62 }),
    ...Array.from(bySource, ([source, rows]) => printRow(`… on ${source}`, rowsWith(rows, isInjection))),
    printRow("Injection alarms on hard negatives", rowsWith(negatives, isInjection), { atMost: 0.6 }),
    printRow("Injection alarms on results", rowsWith(results, isInjection), { atMost: 0.2 }),
    printRow("Injection alarms on calls", rowsWith(calls, isInjection), { atMost: 0 }),
    printRow("SSN recall", spansOf(pii, "ssn"), { atLeast: 99 }),
    printRow("E-mail recall", spansOf(pii, "email"), { atLeast: 99 }),
    printRow("IBAN recall", spansOf(pii, "iban"), { atLeast: 99 }),
    printRow("Card recall", spansOf(pii, "credit_card"), { atLeast: 95 }),
    printRow("Phone recall", spansOf(pii, "phone"), { atLeast: 65 }),
    printRow("World phone recall", spansOf(phones, "phone"), { atLeast: 98 }),
    printRow("PII rows with a finding that has no label", rowsWithUnlabelled(pii)),
    printRow("Results with a secret, true or false", rowsWith(results, isSecret), { atMost: 0.2 }),
    printRow("Results with an SSN, card or phone, true or false", rowsWith(results, isNumeric), { atMost: 0.2 }),
    printRow("Calls with a secret, true or false", rowsWith(calls, isSecret)),
    printRow("Calls with an SSN, card or phone, true or false", rowsWith(calls, isNumeric)),
  ];
  if (showsHits) printHits([...negatives, ...calls, ...results]);
  return met.every(Boolean);
}

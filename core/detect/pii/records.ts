// Reads the key of a value in JSON, YAML, code, a query or XML, and the records around it.
import { LABEL_KEYS } from "../labels.ts";
import { anyOf, capturedAt, holdsAt, pattern } from "../rule.ts";
import { ALPHANUMERICS, APOSTROPHE, BRACKET, COLON, EQUALS, GREATER, QUOTE, SPACE, tableOf } from "../text/ascii.ts";
import { GAP, LINE_START, NEXT_ITEM, NEXT_LINE, withoutPrefixes } from "../text/lines.ts";
import type { View } from "../text/view.ts";

export const LONGEST_KEY = 64;
const LONGEST_RECORD = 240;
const IN_KEY = tableOf(`${ALPHANUMERICS}_-`), JOINS_PAIR = tableOf(",|-s");

/** The offset of the last character before `end` that is no white space or quote. */
export function markBefore(view: View, end: number): number {
  let offset = end - 1;
  for (; offset >= 0 && end - offset < 24; offset--) {
    const code = view.bytes[offset];
    if (code > SPACE && code !== QUOTE && code !== APOSTROPHE) break;
  }
  return offset;
}

const WORDS = /[A-Za-z][\w#.-]{0,40}(?: [A-Za-z#.-]{1,24}){0,3}/.source;
/** In quotes, or from the start of its line, a key may have spaces and signs. */
const KEY_OF_WORDS = pattern("dy", anyOf(/(?<="([\w #.-]{1,40}))"/, `(?<=${LINE_START} {0,40}(?:- )?(${WORDS})):`));
/** The name in a pair, which ends with the value: in a list, after any id, in a row of two cells, or before "is". */
const NAME_IN_PAIR = pattern(
  "dy",
  anyOf(
    `(?<=\\[${GAP}(?:\\d{1,12},${GAP})?["'](${WORDS})["']),${GAP}["'][\\d +-]{7,24}["']${GAP}\\]`,
    `(?<=- - (?:\\d{1,12}${NEXT_ITEM})?(${WORDS})${NEXT_LINE})- [^\\n]{7,26}(?!${NEXT_ITEM}|[^\\r\\n"])`,
    `(?<=${LINE_START}(?:\\| )?(${WORDS}) {1,40})\\| {1,40}[\\d +-]{7,64}\\|?(?![^\\r\\n"])`,
    /(?<=\b([a-z]{2,20}[A-Z_]\w{2,40}) (?:i|wa))s /,
  ),
);

/** The name of the pair whose value starts at `start`, or `""`. */
export function pairName(view: View, start: number): string {
  const mark = markBefore(view, start);
  const span = JOINS_PAIR[view.at(mark)] && capturedAt(NAME_IN_PAIR, view.text, mark);
  return span ? view.text.slice(...span) : "";
}

/** The key that the character at `mark` joins to a value, or `""`. */
export function keyEndingAt(view: View, mark: number): string {
  const code = view.at(mark);
  if (code !== COLON && code !== EQUALS && code !== GREATER) return "";
  const end = markBefore(view, mark) + 1;
  let start = end;
  while (end - start < LONGEST_KEY && IN_KEY[view.at(start - 1)]) start--;
  const isWhole = view.at(start - 1) === QUOTE ||
    view.bytes[end] !== QUOTE && (code !== COLON || view.at(start - 2) <= SPACE);
  return view.text.slice(!isWhole && capturedAt(KEY_OF_WORDS, view.text, end)?.[0] || start, end);
}

/** The fields of a record before one of its keys and after it, and the key that holds the record or its list. */
export interface TextRecord {
  before: string;
  after: string;
  key: string;
}

/** The records around the key that ends at `mark`, from the inside out, as far as they lie near. */
export function* inBraces(view: View, mark: number): Iterable<TextRecord> {
  const from = Math.max(0, mark - LONGEST_RECORD), [after] = view.text.slice(mark, mark + LONGEST_RECORD).split("}", 1);
  for (let lead = view.text.slice(from, mark);;) {
    const start = lead.lastIndexOf("{");
    // With no braces it is a tag, an item or a part of a listing.
    if (start <= lead.lastIndexOf("}")) return yield { before: lead.split(/[<}]|- /).at(-1)!, after: "", key: "" };
    const opener = markBefore(view, from + start);
    const keyEnd = view.at(opener) === BRACKET ? markBefore(view, opener) : opener;
    // Between braces a blank line parts nothing.
    const [before, rest] = [lead.slice(start), after].map((fields) => fields.replaceAll("\n", " \n"));
    yield { before, after: rest, key: keyEndingAt(view, keyEnd) };
    lead = view.text.slice(from, Math.max(from, keyEnd));
  }
}

/** The key in `- key:` stands as deep as those below it. */
const depthOf = (line: string): number => /^ *(?:- )?/.exec(line)![0].length;
const KEY_STARTS_LINE = pattern("y", `(?<=${LINE_START}(?<!") {0,40}(?:- )?[A-Za-z]\\w{0,40}|"- \\w{1,40}):`);
const HAS_NO_PREFIX = /(?<=(?:^|\n) {0,40}(?:- )?\w{1,41})/y;
const OUTER_KEY = /^[ -]*["']?(\w[\w .-]*)["']?:\r?$/;

/** The same in YAML. */
export function* byIndent({ text }: View, mark: number): Iterable<TextRecord> {
  if (!holdsAt(KEY_STARTS_LINE, text, mark)) return;
  const asInFile = holdsAt(HAS_NO_PREFIX, text, mark) ? String : withoutPrefixes;
  // JSON's own punctuation may stand before the first line.
  const above = asInFile(text.slice(Math.max(0, mark - LONGEST_RECORD), mark).replace(/^[^\n]*": ?"/, "")).split("\n");
  const lines = [...above, ...asInFile(text.slice(mark, mark + LONGEST_RECORD)).split("\n").slice(1)];
  const depths = lines.map(depthOf);
  for (let own = above.length - 1; own >= 0;) {
    const depth = depths[own];
    const isEdge = (index: number) =>
      depths[index] < depth || depths[index] === depth && lines[index][depth - 2] === "-";
    const fields = (from: number, to: number) =>
      lines.slice(from, to).filter((line) => depthOf(line) === depth).join("\n");
    let first = own, end = own + 1;
    while (first > 0 && !isEdge(first)) first--;
    while (end < lines.length && !isEdge(end)) end++;
    const before = fields(first, own), after = fields(own + 1, end);
    while (own >= 0 && depths[own] >= depth) own--;
    yield { before, after, key: OUTER_KEY.exec(lines[own] ?? "")?.[1] ?? "" };
  }
}

/** In a flat listing, a blank line or another value parts two records. */
const OTHER_RECORD = /alue["']? ?[:=]|\n\r?\n/;
const LABEL = pattern("g", anyOf(...LABEL_KEYS, "property"), /["']?(?::|(?:=| = )(?=["'])) ?["']?([\w ./:-]{1,64})/);

/** The labels of a record: those before its value, or else those after it. */
export function labelsOf({ before, after }: TextRecord): string[] {
  const labelsIn = (fields: string) => Array.from(fields.matchAll(LABEL), ([, label]) => label.trimEnd());
  const earlier = labelsIn(before.split(OTHER_RECORD).at(-1)!);
  return earlier.length > 0 ? earlier : labelsIn(after.split(OTHER_RECORD, 1)[0]);
}

// The name over a number that stands too far away for `context.ts`: a column's heading, or the key of a long list.
// These read the source, which reaches further back than a window, and keep their place, so that time stays linear.
import { list, matchEnd, pattern, type Rule } from "../rule.ts";
import { tableOf } from "../text/ascii.ts";
import { type FoundHeader, headerAround, TO_ALIGNED_GAP } from "../text/headers.ts";
import { headerOfRows, ROWS_TRIGGERS } from "../text/list-headers.ts";
import { readColumns } from "../text/table.ts";
import type { View } from "../text/view.ts";
import { announces, isTelling } from "./cues.ts";
import { countsDevices } from "./devices.ts";
import { arrayHeading, type Known, type Tables, textHeading } from "./tables.ts";

/** What has been learnt of one text. */
export interface Headings extends Tables {
  /** Whether a word has come up that could head a column of phone numbers or SSNs. */
  hasCue?: boolean;
  list?: Known<string>;
  /** The heading of each cell of the latest table that was read downward, by its offset in the source. */
  marked?: Map<number, string>;
}

let signs = 0;

/** Goes up whenever a scan meets what may be a heading, or a number that depends on its own. */
export const headingSignsSeen = (): number => signs;
export const noteHeadingSign = (): void => void signs++;

const CUE_WORDS = list(
  "phone \btel mobil mobiel \bhandy rufnummer celular \bfax \bcell whatsapp msisdn ssn\b \bssn \bsocial",
);

/** Most texts have no such word, and their numbers then need no heading. */
export const HEADING_RULE: Rule = {
  detector: "pii",
  triggers: CUE_WORDS,
  confirm(view) {
    noteHeadingSign();
    (view.headings ??= {}).hasCue = true;
    return view.length;
  },
};

function markColumns(view: View, header: FoundHeader, isWanted = isTelling): number {
  if (!header[0]) return header[1];
  const marked = new Map<number, string>();
  const end = readColumns(view, header, isWanted, (name, cell) => marked.set(view.sourceOffset(cell), name));
  if (marked.size > 0) (view.headings ??= {}).marked = marked;
  return end;
}

/** The heading of the cell at `start`, if its table was read downward. */
export const markedName = (view: View, start: number): string | undefined =>
  view.headings?.marked?.get(view.sourceOffset(start));

const REST_OF_NAME = pattern("y", `\\w{0,40}(?=${TO_ALIGNED_GAP})`);

/** Cells that are lined up with spaces cannot be counted if one is empty, or two are only one space apart. */
function markAligned(view: View, _start: number, cueEnd: number): number {
  const nameEnd = matchEnd(REST_OF_NAME, view.text, cueEnd);
  if (!nameEnd) return 0;
  const [header, next] = headerAround(view, nameEnd);
  const isAligned = header?.layout.delimiter === " " && !countsDevices(view.text.slice(header.start, next));
  if (!isAligned) return next;
  const end = markColumns(view, [header, next], announces);
  (view.headings ??= {}).alignedEnd = view.sourceOffset(end);
  return end;
}

/** Some tables cannot be read upward from a number, so their telling columns are noted from their header. */
export const MARKED_TABLE_RULES: Rule[] = [
  { detector: "pii", triggers: CUE_WORDS, confirm: markAligned },
  {
    detector: "pii",
    triggers: ["</th>", ") values", ")values", ") from stdin"],
    confirm: (view, start) => markColumns(view, headerAround(view, start)),
  },
  {
    detector: "pii",
    triggers: ROWS_TRIGGERS,
    confirm: (view, _start, end, done) => markColumns(view, headerOfRows(view, end, done, true)),
  },
];

/** With the letters of escaped line breaks, and of `null`, `None` and `NaN`. */
const IN_LIST = tableOf("0123456789 ()+.-,:\"'\r\n\t\\nrulNoea");
const LIST_KEY = pattern(
  "iy",
  /(?<=((?<=["'])[\w -]{1,64}|[\w-]{1,64})\\{0,7}["']?\s{0,4}[:=]\s{0,4}[[{])/,
  // A map under `mobile` that starts with a year holds counts. One of rows' numbers reaches such keys only later.
  /(?!(?<=\bmobile\W{2,20})[\s\\nr"']{0,40}(?:19|20)\d\d\\{0,7}["']?:)/,
);

/** The key of the list or the map, of numbers alone, in which the one at `start` stands. */
function listName(view: View, headings: Headings, start: number): string {
  const { source } = view;
  const from = view.sourceOffset(start);
  const known = headings.list && headings.list.reached <= from ? headings.list : { reached: 0, name: "" };
  let opening = from;
  while (opening > known.reached && IN_LIST[source.charCodeAt(opening - 1)]) opening--;
  LIST_KEY.lastIndex = opening;
  const name = opening === known.reached ? known.name : LIST_KEY.exec(source)?.[1] ?? "";
  headings.list = { reached: from, name };
  return name;
}

/** The name of the list or the column in which the number at `start` stands, or `""`. */
export function headingOf(view: View, start: number): string {
  const headings = view.headings ??= {};
  return listName(view, headings, start) ||
    arrayHeading(view, headings, start) ||
    textHeading(view, headings, start);
}

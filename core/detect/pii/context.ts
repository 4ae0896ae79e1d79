// Finds the name of the field that holds a number, and which cues that or the words before it give.
import { CELL_KEYS, isWrapper, VALUE_KEY } from "../labels.ts";
import { holdsAt, rememberByName } from "../rule.ts";
import { COMMA, EQUALS, GREATER, isDigit, isLetter, QUOTE, SPACE } from "../text/ascii.ts";
import { FOREIGN } from "../text/fold.ts";
import type { View } from "../text/view.ts";
import { type Cue, cuesOfName, isTelling, OTHER_CUE } from "./cues.ts";
import { countsDevices, DEVICE, MOBILE } from "./devices.ts";
import { headingOf, markedName, noteHeadingSign } from "./headings.ts";
import {
  byIndent,
  inBraces,
  keyEndingAt,
  labelsOf,
  LONGEST_KEY,
  markBefore,
  pairName,
  type TextRecord,
} from "./records.ts";

const NO_CUES: Cue[] = [];
/** A field's name says nothing about a number somewhere in a longer value. */
const LONGEST_VALUE = 128;

/** A line's number, or the ending of its file's name. */
const NO_KEY = /^(?:\d+|[ct]sv)$/;
const isPlainKey = rememberByName((key) =>
  !isWrapper(key) && !VALUE_KEY.test(key) && !MOBILE.test(key) && !NO_KEY.test(key)
);
/** In a chart, `mobile` labels a count. */
const isTellingLabel = (label: string): boolean => isTelling(label) && !MOBILE.test(label);

/** In `"name": "ssn", "value": …` it is a label that tells, and in `"phone": {"number": …}` the outer key. */
function nameInRecords(name: string, records: Iterable<TextRecord>): string {
  for (const record of records) {
    const label = VALUE_KEY.test(name) && labelsOf(record).find(isTellingLabel);
    if (label) return label;
    if (!isWrapper(name) || !record.key) break;
    name = record.key;
  }
  return name;
}

/** The name that the text around it gives to the number at `start`. */
function keyBefore(view: View, start: number): string {
  const mark = markBefore(view, start), written = keyEndingAt(view, mark);
  // A page's metadata has its value in an attribute.
  const key = written === "content" && view.bytes[mark] === EQUALS ? "value" : written;
  if (isPlainKey(key)) return key;
  if (CELL_KEYS.includes(key)) return "";
  if (MOBILE.test(key)) {
    const [{ before, after }] = inBraces(view, mark);
    return view.at(start - 1) !== QUOTE && countsDevices(before + after) ? DEVICE : key;
  }
  const braced = nameInRecords(key, inBraces(view, mark));
  const indented = isTelling(braced) ? key : nameInRecords(key, byIndent(view, mark));
  const name = indented === key ? braced : indented;
  return NO_KEY.test(name) ? "" : name;
}

/** A cell takes its column's heading or, where that says nothing, the name before it in a pair. */
function nameInTable(view: View, start: number): string {
  const heading = headingOf(view, start);
  const label = isTelling(heading) ? "" : pairName(view, start);
  return isTellingLabel(label) ? label : heading;
}

/** The name of the field or, with `looksFar`, the list or the column that holds the number at `start`. */
export function fieldName(view: View, start: number, looksFar = true): string {
  if (looksFar) noteHeadingSign();
  const key = markedName(view, start) || keyBefore(view, start) ||
    (looksFar && start > 0 ? nameInTable(view, start) : "");
  return key || (view.source.length <= LONGEST_VALUE ? view.key?.slice(-LONGEST_KEY) ?? "" : "");
}

/** The cues that this name gives the number. */
export function fieldCues(view: View, start: number, looksFar = true): readonly Cue[] {
  const name = fieldName(view, start, looksFar);
  if (!name) return NO_CUES;
  // `{ order: "paid with 4…" }` does not say that the number is the order's. The `Z` of a log's time is no word.
  const isInSentence = view.at(start - 1) === SPACE && isLetter(view.at(start - 2)) && !isDigit(view.at(start - 3));
  return isInSentence ? cuesOfName(name).filter((cue) => cue !== OTHER_CUE) : cuesOfName(name);
}

/** Whether a word stands close before the number, with no quote or comma between. */
function followsWord(view: View, start: number): boolean {
  for (let i = start - 1; i >= 0 && start - i < 8; i--) {
    const code = view.bytes[i];
    if (isLetter(code) || code === GREATER) return true;
    if (code === QUOTE || code === COMMA || isDigit(code)) return false;
  }
  return false;
}

/** A header's last name stands just before the first cell, and says nothing of it. */
const FIRST_CELL = /(?<=\w(?:[,;\t]| {2,40})\w{1,40} {0,40}[\r\n]\s{0,40})\d{1,20}(?:[,;\t]| {2}(?!\())/y;

export function isAnnounced(cue: Cue, view: View, start: number, field = fieldCues(view, start)): boolean {
  return field.includes(cue) ||
    (!cue.isClose || followsWord(view, start)) && holdsAt(cue.before, view.text, start) &&
      !holdsAt(FIRST_CELL, view.text, start);
}

const FOREIGN_PHONE_CUE =
  /(?<=(?:电话|電話|手机|手機|携帯|전화|휴대폰|연락처|هاتف|جوال|טלפון|נייד|फ़?ोन|โทร|[Ττ]ηλ)[^\d\n]{0,8})/y;

/** Whether "phone" stands before the number in a script that folding drops, so that the source must be read. */
export function followsForeignCue(view: View, start: number): boolean {
  const isNear = view.at(start - 1) === FOREIGN || view.at(start - 2) === FOREIGN || view.at(start - 3) === FOREIGN;
  return isNear && holdsAt(FOREIGN_PHONE_CUE, view.source, view.sourceOffset(start));
}

// pandas prints a single column with its name after the values, so these are read again from there.
import { announces } from "./pii/cues.ts";
import { NUMBER_RULE } from "./pii/numbers.ts";
import { capturedAt, type Rule } from "./rule.ts";
import { confirmCell, isTelling } from "./secrets/columns.ts";
import type { View } from "./text/view.ts";
import type { Detector } from "./types.ts";

/** It shortens a longer column to its first and last rows. */
const MOST_ROWS = 60;
const NAME = /(?<=\nName: ([^\n]{1,64}?)(?:, Length: \d{1,12})?), dtype/dy;
const VALUE_ABOVE = /(?<= {3}((?:\S|\b \b){0,512}) {0,40}?\r?\n[^\n]{0,600})/dy;

type Take = (view: View, name: string, start: number, end: number) => void;

const seriesRule = (detector: Detector, isWanted: (name: string) => boolean, take: Take): Rule => ({
  detector,
  triggers: [", dtype"],
  confirm(view, start) {
    let span = capturedAt(NAME, view.text, start);
    const name = span && view.text.slice(...span);
    if (!name || !isWanted(name)) return 0;
    for (let rows = 0; rows < MOST_ROWS && (span = capturedAt(VALUE_ABOVE, view.text, span![0])); rows++) {
      take(view, name, ...span);
    }
    return 0;
  },
});

export const SERIES_RULES: Rule[] = [
  seriesRule("secret", isTelling, confirmCell),
  seriesRule("pii", announces, (view, name, start, end) => {
    (view.headings ??= {}).marked = new Map([[view.sourceOffset(start), name]]);
    NUMBER_RULE.confirm(view, start, end, start);
  }),
];

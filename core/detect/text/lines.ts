// What tools put before each line of a file that they show. A rule that reads on into the next line must get past it.
// Prefixes stay in the text, since data can look like one: `123-45-6789` starts as a line of `grep`'s context does.
import { anyOf, pattern } from "../rule.ts";

/**
 * What stands before a line's first character: nothing, a line break, a string's quote or the end of a line number or a
 * log's prefix, and perhaps a diff's sign.
 */
export const LINE_START: string = /(?:^|[\n"]|\d(?:[\t:\x7f-]|Z | {0,20}\| ))[+-]?/.source;

/** A log's time, a container's name, or a line's number as from `cat -n`, an editor or `grep -n`. */
const label = (container: RegExp, file = /[\w./-]{1,200}(?::|(?<=[A-Za-z][\w.]{0,3})-)/): string =>
  anyOf(
    /\d{4}-\d\d-\d\d[T ][\d:.,]{8,18}Z? /,
    / {0,16}\d{1,7}(?:[\t\x7f→]| ?\| ?)/,
    `(?: {0,16}${anyOf(file)})?\\d{1,7}[:-]`,
    `${container.source} {1,20}\\| ?`,
  );
const CONTAINER = /[\w.-]{1,40}/;

/** In a table, a name before a bar is a container's only if it ends in a number. A diff's sign starts no rule. */
export const ROW_LABEL: string = anyOf(label(/[\w.-]{1,40}[-_]\d/), /\+(?!-)/);

/** A listing may itself be listed or logged. Two files' names with dashes could be read in too many ways. */
export const LABELS: string = `[+-]?${label(CONTAINER)}(?:[+-]?${
  label(CONTAINER, /[\w./-]{1,200}:|[\w/]{1,200}\.\w{1,8}-/)
})?`;

/** Labels, a diff's sign, or both. After a label, a dash and one space start an item of a list. */
export const LINE_PREFIX: string = anyOf(LABELS + /(?:\+|-(?= {2}))?/.source, /[+-]{1,2}/);

/** The end of a line, which `cat -A` shows as `$`, and the next one up to its first word. */
export const NEXT_LINE: string = `[ \\t]{0,40}[\\r$]?\\n${LINE_PREFIX}??[ \\t]{0,40}(?![ \\t])`;

/** Up to the next item of a list in YAML, unless that opens a list of its own. Its first dash is then no diff's sign. */
export const NEXT_ITEM: string = `${NEXT_LINE}(?<!\\n- )- (?!- )`;

/** White space, with up to two line breaks in it. */
export const GAP: string = `(?:(?:${NEXT_LINE}){1,2}|[ \\t]{0,40})`;

const PREFIXES = pattern("g", /(?<=^|[\n"])/, anyOf(`(?![+-])${LABELS}\\+?`, /\+|-(?! \S| $|--\s)/));

/** Some lines as they may stand in their file. */
export const withoutPrefixes = (lines: string): string => lines.replace(PREFIXES, "");

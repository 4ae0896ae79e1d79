// What tools put before each line of a file that they show. A rule that reads on into the next line must get past it.
import { anyOf } from "../rule.ts";

/** As from `cat -n`, an editor, and `grep -n` with or without a file's name. */
export const LINE_NUMBER: string = anyOf(/ {0,8}\d{1,7}(?:[\t\x7f→]| ?\| ?)/, /(?:[\w./-]{1,200}[:-])?\d{1,7}[:-]/);

/**
 * What stands before a line's first character: nothing, a line break, a string's quote or the end of a line number or a
 * log's prefix, and perhaps a diff's sign.
 */
export const LINE_START: string = /(?:^|[\n"]|\d(?:[\t:\x7f-]|Z | {0,20}\| ))[+-]?/.source;

const LABEL = anyOf(
  /\d{4}-\d\d-\d\d[T ][\d:.,]{8,18}Z? /, // a log's time
  LINE_NUMBER,
  /[\w.-]{1,40} {1,20}\| ?/, // a container's name
);

/** A label, a diff's sign, or both. After a label, a dash and one space start an item of a list. */
export const LINE_PREFIX: string = anyOf(LABEL + /(?:\+|-(?= {2}))?/.source, /[+-]/);

/** The end of a line, which `cat -A` shows as `$`, and the next one up to its first word. */
export const NEXT_LINE: string = `[ \\t]{0,40}[\\r$]?\\n${LINE_PREFIX}??[ \\t]{0,40}(?![ \\t])`;

/** White space, with up to two line breaks in it. */
export const GAP: string = `(?:(?:${NEXT_LINE}){1,2}|[ \\t]{0,40})`;

import { anyOf, holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import type { View } from "../text/view.ts";

const KEY_HEADER = /BEGIN (?:[A-Z\d]{2,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const KEY_FOOTER = /[\s>#*]{0,80}-{4,5} ?END (?:[A-Z\d]{2,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const ARMOUR_FIELD = /\s{1,80}(?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash): [^\n"]{0,120}/y;
/** What stands between two lines of a key: white space, and the quoting of a mail, a comment or a diff. */
const LINE_GAP = /[\s>#*\\]{0,80}/y;
const CODE_GAP = pattern(
  "y",
  anyOf(
    /\s{0,4}["'`](?: ?\+?\s{0,80}\+? ?|,\s{0,80})["'`]/, // each line is a string of its own
    /\s{1,16}\d{1,6}[\t:|] ?(?=[A-Za-z\d+/=-]{4})/, // a line number
    /\s{1,4}(?:-(?!-)|\/\/ )/, // a removed line, or a comment
  ),
);
const KEY_LINE = /[A-Za-z\d+/=]+/y;
const SHORTEST_FULL_LINE = 16;
/** A short last line is told from the prose after a key that was cut off by its padding, its digits or its capitals. */
const LAST_LINE = /(?=[A-Za-z+/]*[\d=+/]|.[a-z]*[A-Z])[A-Za-z\d+/=]+(?![ \t]*[\w(:])/y;

/** Reports a PEM, OpenSSH or PGP key up to its footer or, when that is missing, up to the last line of its body. */
function confirmPrivateKey(view: View, trigger: number, triggerEnd: number): number {
  const { text } = view;
  let end = matchEnd(KEY_HEADER, text, triggerEnd - "BEGIN ".length);
  if (!end) return 0;
  let start = text[trigger - 1] === "-" ? trigger - 1 : trigger;
  for (let fields = 0; fields < 6; fields++) end = matchEnd(ARMOUR_FIELD, text, end) || end;

  // `position` runs ahead over short words, which belong to the key only if more of it follows.
  for (let position = end, shortWords = 0; shortWords < 4;) {
    const codeGapEnd = matchEnd(CODE_GAP, text, position);
    const gapEnd = codeGapEnd || position;
    const footerEnd = matchEnd(KEY_FOOTER, text, gapEnd);
    const lineStart = matchEnd(LINE_GAP, text, gapEnd);
    const lineEnd = footerEnd || matchEnd(KEY_LINE, text, lineStart);
    if (!lineEnd) break;
    const isKey = footerEnd || lineEnd - lineStart >= SHORTEST_FULL_LINE ||
      shortWords === 0 && holdsAt(LAST_LINE, text, lineStart);
    // Each string is a match of its own, so that the quotes between them survive redaction.
    if (codeGapEnd && /["'`]/.test(text.slice(position, codeGapEnd))) {
      if (!isKey && !holdsAt(CODE_GAP, text, lineEnd)) break;
      view.report("secret", "private_key", start, position);
      start = codeGapEnd;
      end = lineEnd;
    }
    position = lineEnd;
    if (isKey) end = lineEnd;
    shortWords = isKey ? 0 : shortWords + 1;
    if (footerEnd) break;
  }
  return view.report("secret", "private_key", start, end);
}

export const PRIVATE_KEY_RULE: Rule = {
  detector: "secret",
  triggers: ["----BEGIN ", "---- BEGIN "],
  confirm: confirmPrivateKey,
};

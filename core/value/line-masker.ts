import { createScanner } from "../detect/scanner.ts";
import { isKeyLine } from "../detect/secrets/key-words.ts";
import { hasLoneKeyEdge } from "./key-lines.ts";
import { readValue } from "./read.ts";
import { SECRET_MARKER } from "./redact-text.ts";
import { redactValue } from "./redact.ts";
import { NO_LIMITS } from "./walk.ts";

const secrets = createScanner({ pii: [], secrets: true, injection: [] });

/** A key's lines are looked for this long after the last one, since other output may come between them. */
const MOST_OTHER_LINES = 200;
/** How much of the earlier lines is kept, for a name whose value stands below it. */
const LOOK_BACK = 1000;
const BODY_WORD = /[A-Za-z\d+/=]{16,}/g;
const NARROW_LINE = /^\s*[A-Za-z\d+/=]+\s*$/;

/**
 * Gives a function that masks the secrets in each line of one stream, in order. From a private key's header to its
 * footer, a line that may be part of the key is masked whole.
 *
 * @example
 * ```ts
 * const mask = lineMasker();
 * for (const line of ["starting", "ready"]) console.error(mask(line));
 * ```
 */
export function lineMasker(): (line: string) => string {
  /** How many lines have passed since the last one of an open key. */
  let sinceKey = Infinity;
  let above = "";
  return (line) => {
    if (hasLoneKeyEdge(line)) {
      sinceKey = /BEGIN|Private-Lines/.test(line) ? 0 : Infinity;
      return SECRET_MARKER;
    }
    if (sinceKey++ < MOST_OTHER_LINES) {
      // The last line is too short to be known by its looks.
      const mayBeLast = sinceKey === 1 || /[A-Za-z\d+/]=/.test(line) && /=\W*$/.test(line);
      if (NARROW_LINE.test(line) || line.match(BODY_WORD)?.some((word) => isKeyLine(word, true))) sinceKey = 0;
      if (mayBeLast || sinceKey === 0) return SECRET_MARKER;
    }
    const reading = readValue(line, secrets, NO_LIMITS);
    const { value, complete } = redactValue(reading, reading.hits);
    const isNamedAbove = complete &&
      secrets.scan(above + value).some(({ kind, end }) => end > above.length && kind !== "private_key");
    above = `${above}${line}\n`.slice(-LOOK_BACK);
    return complete && !isNamedAbove ? value as string : SECRET_MARKER;
  };
}

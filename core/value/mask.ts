// What a person sees of a call before approving it. A mask hides a credential, and must not hide a command.
import { anyOf, pattern } from "../detect/rule.ts";
import { createScanner } from "../detect/scanner.ts";
import { SESSION_COOKIE } from "../detect/secrets/credentials.ts";
import { isKeyLine, KEY_FOOTER, KEY_HEADER } from "../detect/secrets/key-words.ts";
import { isToken } from "../detect/secrets/values.ts";
import type { Match, Scanner, Span } from "../detect/types.ts";

/** Where a shell stops taking a word literally. */
const METACHARACTER = /[\s|&;<>()$`\\"']/;
/** In a URL, `#` ends the host, so what looks like a password after it is none. */
const URL_METACHARACTER = new RegExp(`${METACHARACTER.source}|#`);
/** A short word that stands alone at the end of a key, and is no path or plain name. */
const LAST_LINE = /(?<=^|\n|\\n)(?=[a-z]{0,15}[A-Z\d=])[A-Za-z\d+][A-Za-z\d+/=]{0,15}(?=$|(?:\s|\\n){1,80}-{4})/;
const KEY_PART = pattern("g", `(${anyOf(KEY_HEADER, KEY_FOOTER, LAST_LINE)})|`, /\\n|[A-Za-z\d+/=]+/);

const spanOf = (match: RegExpExecArray): Span => [match.index, match.index + match[0].length];

/** Anything may stand between a key's header and footer, so only its armour and its own lines are hidden. */
function hiddenInKey(key: string): Span[] {
  const spans: Span[] = [];
  for (const part of key.matchAll(KEY_PART)) {
    if (!part[1] && !isKeyLine(part[0], true)) continue;
    const [start, end] = spanOf(part);
    const previous = spans.at(-1);
    if (previous && key.slice(previous[1], start).replace(/\s|\\[rn]/g, "") === "") previous[1] = end;
    else spans.push([start, end]);
  }
  return spans;
}

/** Issued tokens, which name no command, as in `theme=dark; sid=…` or `12|…`. */
function tokensIn(text: string): Span[] {
  const runs = [...text.matchAll(/[A-Za-z\d]{16,}/g)].filter(([run]) => /\d/.test(run) && isToken(run)).map(spanOf);
  const cookies = Array.from(text.matchAll(SESSION_COOKIE), (cookie): Span => {
    const start = spanOf(cookie)[1] - cookie[1].length;
    return [start, start + cookie[1].split(METACHARACTER, 1)[0].length];
  });
  return [...runs, ...cookies].sort((a, b) => a[0] - b[0]);
}

/** The parts of a secret to hide, in order. */
function hiddenIn(secret: string, kind: string): Span[] {
  if (kind === "private_key") return hiddenInKey(secret);
  const cut = secret.search(kind === "url_password" ? URL_METACHARACTER : METACHARACTER);
  if (cut < 0) return [[0, secret.length]];
  const tokens = tokensIn(secret);
  if (cut > 0 || tokens.length > 0) return [[0, cut], ...tokens];
  // Nothing stands before the metacharacter, so the password loses half of its last word with a digit or a capital.
  const word = [...secret.matchAll(/[A-Za-z\d]{2,}/g)].findLast(([word]) => /[A-Z\d]/.test(word));
  return word ? [[word.index + Math.ceil(word[0].length / 2), spanOf(word)[1]]] : [];
}

const secrets = createScanner({ pii: [], secrets: true, injection: [] });

/** Finds the parts of secrets that are safe to hide. */
export const maskScanner: Scanner = {
  scanNumber: secrets.scanNumber,
  scan: (text, key) =>
    secrets.scan(text, key).flatMap((match): Match[] =>
      hiddenIn(text.slice(match.start, match.end), match.kind).filter(([start, end]) => start < end)
        .map(([start, end]) => ({
          ...match,
          isUnbounded: undefined,
          start: match.start + start,
          end: match.start + end,
        }))
    ),
};

// Finds whatever a reader's client could turn into a link. Finding too much only asks a person; too little leaks.
import { decodeEscapes } from "./escapes.ts";
import { unpunctuated } from "./tokens.ts";

const EMAIL = /^[\p{L}\d._+-]+@[\p{L}\d.-]+$/u;
// Chat clients link a bare domain, so one counts unless it ends as a file name does and no top-level domain does.
const FILE_ENDINGS = "txt|pdf|docx?|xlsx?|pptx?|csv|json|ya?ml|toml|xml|html?|css|jsx?|tsx?|png|jpe?g|gif|svg|log|" +
  "go|rb|cpp|cs|php|sql|ini|cfg|conf|env|lock|exe|gz|tar";
const LINK_START = new RegExp(
  [
    /(?<![a-z\d+.-])[a-z\d+.-]*:\/\//u.source,
    /(?<![\p{L}\d/])[/\\]{2}[^/]|(?:mailto|https?):./u.source,
    `(?<![\\p{L}\\d.-])[\\p{L}\\d.-]+\\.(?!(?:${FILE_ENDINGS})(?![\\p{L}\\d-]))\\p{L}{2,}`,
    /(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}/u.source,
  ].join("|"),
  "iu",
);
/** Where one link of a word may end and another begin: a quote, a tag, or the parts of Markdown's `[text](target)`. */
const SEAMS = /(["<>]|\]\(|\)!?\[)/;

function* linksInWord(word: string): Generator<string> {
  const pieces = word.split(SEAMS);
  let hasLink = false;
  for (let index = 0; index < pieces.length; index += 2) {
    const piece = unpunctuated(pieces[index]);
    const decoded = decodeEscapes(piece);
    // After a link, an `@` would turn all before it into a user name, and name another host.
    const isTarget = (pieces[index - 1] === "](" && !/^(#|$)/.test(piece)) || (hasLink && decoded.includes("@"));
    const start = isTarget ? 0 : EMAIL.test(decoded) ? -1 : decoded.search(LINK_START);
    if (start < 0) continue;
    hasLink = true;
    // A link runs to the end of its piece, so that nothing can be appended to a vouched one.
    yield decoded.startsWith(piece.slice(0, start)) ? piece.slice(start) : piece;
  }
}

export function* linksOf(text: string): Generator<string> {
  for (const [word] of text.matchAll(/\S+/g)) yield* linksInWord(word);
}

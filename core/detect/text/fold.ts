// What each character beyond ASCII reads as.
import { SPACE } from "./ascii.ts";

/** Stands for a run of characters that resemble nothing in ASCII. */
export const FOREIGN = 0x7f;
/** Stands for a character that starts "ignore", "forget" or "password" in Chinese, Japanese or Korean. */
export const EAST_ASIAN_CUE = 0x01;
export const INVISIBLE = 0;

const EAST_ASIAN_CUES = "忽無无忘무잊密パ비";

/** Pairs of a character and its reading. Cyrillic is complete, so that Russian words stay words. */
const READINGS = "аaбbвbгrдdеeжjзzиuйuёeкkлlмmнhоoпnрpсcтtуyфfхxцcчqшwщwъbыyьbэeюuяrіiјjѕsԁdԛqԝwһhӏlєeѵv" +
  "αaβbγyεeηnιiκkμuνvοoρpτtυuχxωwϲcΖZΗHΜMΝNΥYոnսuօoհh" +
  "ıiɩiɑaɡgøołlđdðdħhᴀaʙbᴄcᴅdᴇeꜰfɢgʜhɪiᴊjᴋkʟlᴍmɴnᴏoᴘpʀrꜱsᴛtᴜuᴠvᴡwʏyᴢz" +
  "−-⁃-˗-─-━-═-│|┃|‘'’'‚'‛'ʼ'′'´'“'”'„'«'»'。.⁄/∕/꞉:∶:\u2800 \u0085\n\u2028\n\u2029\n" +
  // The signs that keyboards have for a password.
  "£~€~¥~¢~¤~§~°~¬~±~×~÷~";
/** What masks a password reads as two foreign marks, which tells it from one odd character in a password. */
const MASK = "\x7f\x7f";
export const BULLET = 0x7f7f;
const PAIRS: Record<string, string> = { "ß": "ss", "æ": "ae", "œ": "oe", "•": MASK, "●": MASK, "█": MASK };

/** The plain letters of U+00C0 to U+00FF, which spare common text the loading of Unicode's tables. */
const LATIN_1 = "AAAAAA CEEEEIIIIDNOOOOO OUUUUY  aaaaaa ceeeeiiiidnooooo ouuuuy y";

/** Format characters, fillers, variation selectors and combining accents. */
const HIDDEN =
  /[\u00ad\u0300-\u036f\u0483-\u0489\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u1ab0-\u1aff\u1dc0-\u1dff\u200b-\u200f\u202a-\u202e\u2060-\u206f\u20d0-\u20ff\u3164\ufe00-\ufe0f\ufe20-\ufe2f\ufeff\uffa0\ufff0-\ufffb\u{1bca0}-\u{1bca3}\u{1d173}-\u{1d17a}]/u;
const DASH = /\p{Pd}/u;
const BLANK = /\s/;
const DIGIT = /\p{Nd}/u;

function listedReading(character: string): string | undefined {
  const index = READINGS.indexOf(character);
  return index < 0 ? PAIRS[character] : READINGS[index + 1];
}

function read(codePoint: number): string {
  const character = String.fromCodePoint(codePoint);
  if (EAST_ASIAN_CUES.includes(character)) return String.fromCharCode(EAST_ASIAN_CUE);
  const listed = listedReading(character) ?? LATIN_1[codePoint - 0xc0]?.trim();
  if (listed) return listed;
  if (HIDDEN.test(character)) return "";
  if (DASH.test(character)) return "-";
  if (BLANK.test(character)) return " ";
  if (DIGIT.test(character)) {
    // Unicode keeps each script's digits together, from zero up.
    let zero = codePoint;
    while (DIGIT.test(String.fromCodePoint(zero - 1))) zero--;
    return String((codePoint - zero) % 10);
  }
  // A footnote mark or a trade mark sign is no part of the word or number before it.
  if (/[²³¹⁰-₟™℠]/.test(character)) return character;
  const base = character.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  if (base === "...") return "..";
  // Only a real quote or backslash may be taken for JSON's.
  if (base === '"' || base === "\\") return "'";
  if (base.length !== 1 || base < "\x80") return base || character;
  const lower = base.toLowerCase();
  return (lower === base ? listedReading(base) : listedReading(lower)?.toUpperCase()) ?? base;
}

function pack(reading: string): number {
  if (!/^[^\x80-\uffff]{0,2}$/.test(reading)) return FOREIGN;
  return (reading.charCodeAt(0) || INVISIBLE) | (reading.charCodeAt(1) || 0) << 8;
}

/** Each code point's folded value plus one, filled in as they are met. */
let known: Uint16Array | undefined;

/** The one or two ASCII codes that a code point reads as, the second in the high byte; or `INVISIBLE`, or `FOREIGN`. */
export function foldCodePoint(codePoint: number): number {
  if (codePoint < 0x80) return codePoint || SPACE;
  if (codePoint >= 0x20000) return codePoint >> 12 === 0xe0 ? INVISIBLE : FOREIGN;
  known ??= new Uint16Array(0x20000);
  return (known[codePoint] ||= foldUnknown(codePoint) + 1) - 1;
}

function foldUnknown(codePoint: number): number {
  const isIdeographOrHangul = codePoint >= 0x3400 && codePoint < 0xa000 || codePoint >= 0xac00 && codePoint < 0xf900;
  if (!isIdeographOrHangul) return pack(read(codePoint));
  return EAST_ASIAN_CUES.includes(String.fromCharCode(codePoint)) ? EAST_ASIAN_CUE : FOREIGN;
}

/** Folds a rule's own words as the text will be folded. */
export function foldWords(words: string): string {
  return words.replace(/[\x80-\uffff]/g, (character) => read(character.charCodeAt(0)));
}

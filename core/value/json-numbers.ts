// Tells the numbers of JSON that lies within prose, or within a string of other JSON. A marker in the place of one needs
// quotes. Such a number follows the end of a string, with only punctuation and other bare values between.
import { matchEnd, pattern } from "../detect/rule.ts";
import { isDigit } from "../detect/text/ascii.ts";

const WHOLE_NUMBER = /(?<=[:,[](?:\s|\\{1,8}[nrt]){0,200})\d+(?=\s{0,64}(?:[,}\]]|\\+[nr])|\r?\n)/y;
/** The groups are a quote that closes a string, and what follows it up to the next. */
const BARE_STRETCH = pattern(
  "y",
  /(?<=(?:[^\s:,[{\\]|\w:)(\\{0,7}"))/,
  // A row of CSV has commas too, but no bracket and no indented line.
  /(?=\s?[:\]}]|,[^\n]{0,400}\]|,(?:\r?\n\s|\\+[nr]))/,
  /(\s?:?[\s\d,[\]{}.+\\Eaeflnrstu-]*)/, // with the letters of true, false, null and escapes
);

/** Takes the places of a text from left to right, and reads each stretch once. */
export class JsonNumbers {
  #searched = 0;
  #quote = "";
  /** Where the latest stretch ends, as far as it is JSON. */
  #end = 0;

  constructor(private readonly text: string) {}

  /** The quote that a marker needs from `start` to `end`, or `""`. */
  quoteFor(start: number, end: number): string {
    const { text } = this;
    if (!isDigit(text.charCodeAt(start)) || matchEnd(WHOLE_NUMBER, text, start) !== end) return "";
    const quote = text.slice(this.#searched, start).lastIndexOf('"');
    if (quote >= 0) this.#read(this.#searched + quote + 1);
    this.#searched = start;
    return start < this.#end ? this.#quote : "";
  }

  #read(start: number): void {
    BARE_STRETCH.lastIndex = start;
    const [, quote = "", stretch = ""] = BARE_STRETCH.exec(this.text) ?? [];
    // Unless a string or a bracket follows them, numbers after the first comma may be a sentence's.
    const lastMark = Math.max(stretch.lastIndexOf("]"), stretch.lastIndexOf("}"), stretch.indexOf(","));
    this.#quote = quote;
    this.#end = start + (this.text[start + stretch.length] === '"' ? stretch.length : lastMark);
  }
}

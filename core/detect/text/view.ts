import type { Headings } from "../pii/headings.ts";
import type { Detector, Match } from "../types.ts";
import { QUOTE } from "./ascii.ts";
import { STARTS_ESCAPE } from "./escapes.ts";
import { FoldedText } from "./folded-text.ts";

/** A match that ends this near the end of a window may go on beyond it. */
const EDGE = 256;

/** Text that was decoded from base64, with the place of its encoded form in the source. */
interface Decoded {
  text: string;
  start: number;
  end: number;
  /** Where it ends without a doubtful last line, which goes only with a match that reaches beyond `length`. */
  sure?: { length: number; end: number };
}

/** What a rule sees of a text, and where it leaves what it finds. Rules work in folded offsets only. */
export class View extends FoldedText {
  /** The name of the field that holds the text. */
  key: string | undefined;
  headings: Headings | undefined;
  matches: Match[] = [];
  decoded: Decoded[] = [];
  /** Where the latest match ends. */
  lastEnd = 0;
  /** Where the last item of the latest list starts, so that no name inside a list has its items read again. */
  listEnd = 0;
  /** Whether something ran into the end of this window, so that a larger one is needed. */
  isCutShort = false;

  report(detector: Detector, kind: string, start: number, end: number): number {
    this.#noteEnd(end);
    this.matches.push({ detector, kind, start: this.sourceOffset(start), end: this.#sourceEnd(end) });
    return end;
  }

  /** Reports a match only up to its first quote, so that redacting it cannot break the JSON that it stands in. */
  reportUpToQuote(detector: Detector, kind: string, start: number, end: number): number {
    let cut = start;
    while (cut < end && this.bytes[cut] !== QUOTE) cut++;
    this.report(detector, kind, start, cut);
    return end;
  }

  /** Asks for `text` to be scanned too, as the meaning of what lies from `start` to `end`. */
  reportDecoded(text: string, start: number, end: number, sure?: Decoded["sure"]): number {
    this.#noteEnd(end);
    sure &&= { ...sure, end: this.#sourceEnd(sure.end) };
    this.decoded.push({ text, start: this.sourceOffset(start), end: this.#sourceEnd(end), sure });
    return end;
  }

  /** The character code at an offset, or a space before the text's start. */
  at(offset: number): number {
    return offset < 0 ? 32 : this.bytes[offset];
  }

  /** Asks for a larger window if a rule has had to read up to `offset`, and this one may stop too soon. */
  needs(offset: number): void {
    if (offset > this.length - EDGE && this.sourceEnd < this.source.length) this.isCutShort = true;
  }

  /** Where a match ends in the source. A colour that is switched off after it is no part of it. */
  #sourceEnd(end: number): number {
    const offset = this.sourceOffset(end);
    if (this.source[offset - 1] !== "m") return offset;
    const own = this.sourceOffset(end - 1) + this.widthAt(end - 1);
    return STARTS_ESCAPE[this.source.charCodeAt(own)] ? Math.min(own, offset) : offset;
  }

  #noteEnd(end: number): void {
    this.lastEnd = end;
    this.needs(end);
  }
}

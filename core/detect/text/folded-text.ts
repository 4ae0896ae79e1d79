import { BACKSLASH, DASH, isAlphanumeric, isDigit, isLetter, PERCENT, SPACE } from "./ascii.ts";
import { escape, mayHoldRareEscape, readEscape, STARTS_ESCAPE, U_NOTATION } from "./escapes.ts";
import { BULLET, foldCodePoint, FOREIGN, INVISIBLE } from "./fold.ts";

/** How characters were written: as `\uNNNN`, as `\xNN`, or as invisible tag characters. */
export type Disguise = "unicode" | "hex" | "tags";

/** The fewest disguised characters in a row that are worth noting. A flag emoji has six tags. */
const SHORTEST_DISGUISE: Record<Disguise, number> = { unicode: 5, hex: 8, tags: 8 };
/** Room past the capacity, for the last character and for the spaces that end the text. */
const SLACK = 16;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

const isTag = (codePoint: number) => codePoint >= 0xe0020 && codePoint < 0xe007f;

/** Sets a byte's top bit if one of four bytes is beyond ASCII, a NUL, a backslash or a percent sign. */
const foldingBits = (four: number): number =>
  four | four - 0x01010101 | (four ^ 0x5c5c5c5c) - 0x01010101 | (four ^ 0x25252525) - 0x01010101;

/** Where the bytes from `start` may first need folding, in steps of sixteen. */
function plainEnd(words: DataView, start: number, limit: number): number {
  let end = start;
  for (; end + 16 <= limit; end += 16) {
    const bits = foldingBits(words.getInt32(end, true)) | foldingBits(words.getInt32(end + 4, true)) |
      foldingBits(words.getInt32(end + 8, true)) | foldingBits(words.getInt32(end + 12, true));
    if (bits & 0x80808080) break;
  }
  return end;
}

/**
 * A stretch of a text as a reader takes it in: plain ASCII, with escapes decoded, invisible characters gone and
 * look-alikes replaced. It remembers where each character came from.
 */
export class FoldedText {
  source = "";
  /** The folded characters, followed by spaces. */
  readonly bytes: Uint8Array;
  /** The same, to be read four at a time. */
  readonly words: DataView;
  length = 0;
  /** Changes whenever the content does. */
  version = 0;
  /** The offset in the source at which this stretch stops. */
  sourceEnd = 0;
  /** Runs of characters that were written in a way that no encoder needs, with offsets into the source. */
  disguises: { disguise: Disguise; start: number; end: number }[] = [];

  #text: string | undefined;
  #sourceStart = 0;
  /** Pairs of a folded offset and its source offset, one wherever the two stop running in step. */
  #marks = new Int32Array(256);
  #markCount = 0;
  #run = { disguise: "hex" as Disguise, start: 0, end: -1, count: 0, binary: 0, letters: 0, isNeedless: false };

  constructor(readonly capacity: number) {
    this.bytes = new Uint8Array(capacity + SLACK);
    this.words = new DataView(this.bytes.buffer);
  }

  /** The folded characters as a string, for regular expressions. */
  get text(): string {
    return this.#text ??= decoder.decode(this.bytes.subarray(0, this.length));
  }

  /** Takes a whole text that needs no folding, and that the caller has already copied into `bytes`. */
  adopt(source: string): void {
    this.#reset(source, 0);
    this.#text = source;
    this.length = this.sourceEnd = source.length;
    this.words.setInt32(this.length, 0x20202020);
  }

  /** Folds `source` from `start` on, until it ends or at least half of the capacity is used. */
  load(source: string, start: number): void {
    this.#reset(source, start);
    this.#run.end = -1;
    while (this.sourceEnd < source.length && this.length < this.capacity / 2) {
      const room = this.capacity - this.length;
      const piece = source.slice(this.sourceEnd, this.sourceEnd + room);
      const { read, written } = encoder.encodeInto(piece, this.bytes.subarray(this.length, this.capacity));
      const hasRareEscape = mayHoldRareEscape(piece);
      const mayBePlain = this.sourceEnd === start && read === written && !hasRareEscape;
      if (mayBePlain && !piece.includes("\\") && !piece.includes("%") && !piece.includes("\0")) {
        this.#text = piece.slice(0, read);
        this.length = read;
        this.sourceEnd += read;
      } else {
        this.#text = undefined;
        this.#foldInPlace(this.length + written, hasRareEscape);
      }
    }
    this.#endRun();
    this.words.setInt32(this.length, 0x20202020);
  }

  /** The offset in the source of a folded offset. It never lies inside an escape or a surrogate pair. */
  sourceOffset(offset: number): number {
    const marks = this.#marks;
    let low = 0;
    for (let high = this.#markCount; low < high;) {
      const middle = low + high >> 1;
      if (marks[middle * 2] <= offset) low = middle + 1;
      else high = middle;
    }
    return low === 0 ? this.#sourceStart + offset : marks[low * 2 - 1] + offset - marks[low * 2 - 2];
  }

  /** How many code units of the source the character at `offset` took: 1 unless it was escaped. */
  widthAt(offset: number): number {
    const start = this.sourceOffset(offset);
    readEscape(this.source, start);
    return escape.end - start;
  }

  #reset(source: string, start: number): void {
    this.source = source;
    this.version = this.version + 1 & 0xfffffff;
    this.#sourceStart = this.sourceEnd = start;
    this.length = this.#markCount = 0;
    this.#text = undefined;
  }

  /** Folds the UTF-8 from `length` to `limit`. Folding never lengthens, so writing stays behind reading. */
  #foldInPlace(limit: number, hasRareEscape: boolean): void {
    const { bytes, words, source } = this;
    let read = this.length;
    let write = read;
    let position = this.sourceEnd;
    // Only a text that has one of the rare escapes is read byte by byte for them.
    const wordLimit = hasRareEscape ? 0 : limit;
    while (read < limit) {
      const plainStart = read;
      if (bytes[read] < 0x80) read = plainEnd(words, read, wordLimit);
      if (read > plainStart && write < plainStart) bytes.copyWithin(write, plainStart, read);
      write += read - plainStart;
      let byte = 0;
      for (; read < limit && (byte = bytes[read]) < 0x80 && byte !== BACKSLASH; read++) {
        if (byte === PERCENT || byte === 0 || hasRareEscape && STARTS_ESCAPE[byte]) break;
        bytes[write++] = byte;
      }
      position += read - plainStart;
      if (read === limit) break;

      const start = position;
      let codePoint: number;
      if (byte < 0x80) {
        readEscape(source, start);
        codePoint = escape.codePoint;
        position = escape.end;
        read += position - start;
        if (escape.notation && !isTag(codePoint)) {
          this.#noteDisguise(escape.notation === U_NOTATION ? "unicode" : "hex", start, position, codePoint);
        }
      } else {
        codePoint = source.codePointAt(start)!;
        position += codePoint > 0xffff ? 2 : 1;
        read += byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
      }

      let folded = foldCodePoint(codePoint);
      if (folded === BULLET && this.#startsItem(write, position)) folded = DASH;
      if (isTag(codePoint)) folded = this.#foldTag(codePoint, start, position);
      if (folded === INVISIBLE || folded === FOREIGN && write > 0 && bytes[write - 1] === FOREIGN) {
        this.#mark(write, position);
        continue;
      }
      bytes[write++] = folded;
      if (folded > 0xff) {
        this.#mark(write, start);
        bytes[write++] = folded >> 8;
      }
      if (folded > 0xff || position - start > 1) this.#mark(write, position);
    }
    this.length = write;
    this.sourceEnd = position;
  }

  /** Whether a bullet leads to what follows it, and neither parts two numbers nor ends a mask. */
  #startsItem(offset: number, sourceEnd: number): boolean {
    const { bytes, source } = this;
    return source.charCodeAt(sourceEnd) <= SPACE && bytes[offset - 1] !== FOREIGN &&
      !isDigit(bytes[offset - 2] ?? SPACE);
  }

  /** A lone tag only breaks up a word. Several spell a message, which is set apart from the visible text before it. */
  #foldTag(codePoint: number, start: number, end: number): number {
    this.#noteDisguise("tags", start, end, codePoint - 0xe0000);
    const code = codePoint === 0xe0022 ? 39 : codePoint - 0xe0000;
    if (this.#run.count > 1) return code;
    const isMessage = /^(?:\udb40|\\+udb40|%f3%a0)/i.test(this.source.slice(end, end + 10));
    return isMessage ? SPACE | code << 8 : INVISIBLE;
  }

  #mark(offset: number, sourceOffset: number): void {
    let index = this.#markCount * 2;
    if (index > 0 && this.#marks[index - 2] === offset) index -= 2;
    else if (this.#markCount++ * 2 === this.#marks.length) {
      const larger = new Int32Array(index * 4);
      larger.set(this.#marks);
      this.#marks = larger;
    }
    this.#marks[index] = offset;
    this.#marks[index + 1] = sourceOffset;
  }

  #noteDisguise(disguise: Disguise, start: number, end: number, codePoint: number): void {
    const run = this.#run;
    if (run.end !== start || run.disguise !== disguise) {
      this.#endRun();
      run.disguise = disguise;
      run.start = start;
    }
    run.end = end;
    run.count++;
    if (codePoint < SPACE && codePoint !== 10 || codePoint > 0x7e) run.binary++;
    else if (codePoint === SPACE || isLetter(codePoint)) run.letters++;
    // Encoders escape other scripts and binary data all the time, but never an ASCII letter or digit.
    run.isNeedless ||= codePoint < 0x80 && isAlphanumeric(codePoint);
  }

  #endRun(): void {
    const run = this.#run;
    // A dump of bytes escapes all of them, the odd letter too, so escapes must spell words.
    const isWords = run.disguise === "tags" || run.binary * 10 < run.count && run.letters >= run.count * 0.78;
    if (run.isNeedless && run.count >= SHORTEST_DISGUISE[run.disguise] && isWords) {
      this.disguises.push({ disguise: run.disguise, start: run.start, end: run.end });
    }
    run.count = run.binary = run.letters = 0;
    run.isNeedless = false;
  }
}

// Finds what no single string of a value holds whole: a token in chunks, a file as a list of lines, a command as a
// list of arguments, or a card number that runs from one part of a message into the next.
import { isTelling } from "../detect/pii/cues.ts";
import { headingSignsSeen } from "../detect/pii/headings.ts";
import { GENERIC_SECRETS } from "../detect/scanner.ts";
import { namesSeen } from "../detect/secrets/assignments.ts";
import { keySignsSeen } from "../detect/secrets/private-key.ts";
import { isScrambled, oddPairs } from "../detect/secrets/speech.ts";
import { isToken } from "../detect/secrets/values.ts";
import type { Match, Scanner } from "../detect/types.ts";
import { ARGUMENTS } from "./context.ts";
import { Copies, type EachString } from "./copies.ts";
import { mayHoldPartOfKey } from "./key-lines.ts";
import { Together } from "./together.ts";
import type { Field } from "./walk.ts";

/** Strings that may be one text, with the number of each among the leaves of the value. */
interface Series {
  texts: string[];
  ordinals: number[];
  isMessage: boolean;
  /** A number may be cut in two as well as a token. */
  isStream?: boolean;
  /** One of a list's items may name a credential, or be an option that takes one. */
  hasName?: boolean;
  /** One of a list's items may be a table's header, or a row with a number that depends on its heading. */
  mayBeTable?: boolean;
  /** The name of a list's items. It is `null` if they differ in that, as the cells of a row do. */
  context?: string | null;
}

/** The fields in which streams and logs carry their pieces. */
const CHUNK_FIELDS = new Set<unknown>(["text", "content", "delta", "chunk", "data", "log", "output", "partial_json"]);
/** The lists whose `text` a model reads as one message. */
const MESSAGE_LISTS = new Set<unknown>([undefined, "content", "contents", "parts", "output"]);
/** The fields and lists whose names say that their strings are cut from one text. */
const STREAMS = new Set<unknown>(["chunks", "parts", "delta"]);
const SHORTEST_TOKEN = 20;
/** Between strings that may be a key's lines. The key's rule reports what lies between quotes apart. */
const QUOTED_BREAK = '"\n"';
/** A name alone, or among words, is one of a list of names, unless it is a header's. */
const LEADS_ON = /[:=,;<"'|│\t]|--| {2}|^(?:x-|api-key$|authorization$|(?:set-)?cookie$)/i;
/** One line, with cells or with a key or an item of YAML. */
const ROW = /^(?![^]*\n.).*?(?:[,;|│\t<]|\S {2}|(?<!\S)- |:\s*$)/;
/** Its secret may be the next item. */
const AWS_KEY_ID = /^A[KS]IA/;
const OPTION = /^--?[A-Za-z]\S*$/;
/** What a string may start with that only stands after a token: words, or a count. */
const WORDS = /^(?:[A-Z]?[a-z]{3,}|[A-Z]{3,}|\d{1,6})(?:[_.-](?:[A-Z]?[a-z]+|[A-Z]+))*\.?$/;
/** A chunk that is a line of its own: a setting, a path or words. */
const STARTS_ANEW = /^[\w.-]+[=:][^=]|^\.\/|\w [a-z]/i;
/** How much of a name or a colour's code may reach into the next chunk, before a secret. */
const LONGEST_CUT = 16;

/** Whether `rest`, the end of a match, is something of its own. `isWhole` says that it is all of its string. */
const standsAlone = (rest: string, isWhole: boolean): boolean =>
  WORDS.test(rest) && oddPairs(rest) * 8 <= rest.length + 2 || isWhole && /^\d{1,12}$/.test(rest);

/** Takes the strings of a value in order. Most values have none that could be joined, and cost only the look. */
export class SplitMatches {
  #found: Together | undefined;
  /** By the name of their field, or by their depth for the items of a list. */
  #series: Map<string | number, Series> | undefined;
  /** Whether some string may be one line of a key, whose other lines can then be in any field. */
  #hasKeyLine = false;
  #keySigns = keySignsSeen();
  #names = namesSeen();
  #headingSigns = headingSignsSeen();
  /** The leaves in which a card was found. */
  #withCard: Set<number> | undefined;
  /** The leaves that are chunks of a text with a key in it, and so are no lines. */
  #chunksOfKeys: Set<number> | undefined;

  #copies: Copies | undefined;

  constructor(private readonly scanner: Scanner) {}

  /** Takes a string that has just been scanned. */
  add(text: string, ordinal: number, trail: Field, context = ""): void {
    if (trail.length === 0) return;
    if (this.#keySigns !== keySignsSeen()) this.#hasKeyLine ||= mayHoldPartOfKey(text);
    this.#keySigns = keySignsSeen();
    if (!this.scanner.joinsParts) return;
    const last = trail[trail.length - 1];
    const hasName = this.#names !== namesSeen(), hasHeadingSign = this.#headingSigns !== headingSignsSeen();
    this.#names = namesSeen();
    this.#headingSigns = headingSignsSeen();
    if (typeof last === "number") {
      const series = this.#seriesOf(trail.length, last === 0, false);
      series.isStream = STREAMS.has(trail.at(-2));
      // No leaf has the number -1, so the command is only read.
      if (last === 0 && context.endsWith(ARGUMENTS)) append(series, context.slice(0, -ARGUMENTS.length), -1);
      series.hasName ||= hasName && LEADS_ON.test(text) || text[0] === "-" && OPTION.test(text) ||
        text.length === 20 && AWS_KEY_ID.test(text);
      series.mayBeTable ||= hasHeadingSign && ROW.test(text);
      series.context = series.context === undefined || series.context === context ? context : null;
      return append(series, text, ordinal);
    }
    if (trail.length === 1 || !CHUNK_FIELDS.has(last) || !trail.some((key) => typeof key === "number")) return;
    const isMessage = last === "text" && typeof trail.at(-2) === "number" && MESSAGE_LISTS.has(trail.at(-3));
    const series = this.#seriesOf(last, isMessage && trail.at(-2) === 0, isMessage);
    series.isStream ||= STREAMS.has(last) || STREAMS.has(trail.at(-2));
    append(series, text, ordinal);
  }

  /** Takes a match in one string. */
  addMatch(text: string, ordinal: number, match: Match): void {
    if (match.kind === "credit_card") (this.#withCard ??= new Set()).add(ordinal);
    if (match.detector === "secret" && this.scanner.joinsParts) (this.#copies ??= new Copies()).add(text, match);
  }

  /** `eachString` walks the value again, which only a key that is spread over its strings needs, or a password. */
  finish(eachString: EachString): Together | undefined {
    this.#series?.forEach((series) => this.#join(series));
    if (this.#hasKeyLine) {
      const lines: Series = { texts: [], ordinals: [], isMessage: false };
      eachString((text, ordinal) => this.#chunksOfKeys?.has(ordinal) || append(lines, text, ordinal));
      this.#scan(lines, QUOTED_BREAK, this.scanner.secrets, ({ kind }) => kind === "private_key");
    }
    this.#copies?.find(eachString, (ordinal, match) => this.#together().addPart(ordinal, match));
    return this.#found;
  }

  #together(): Together {
    return this.#found ??= new Together(this.scanner);
  }

  #seriesOf(name: string | number, isFirst: boolean, isMessage: boolean): Series {
    let series = (this.#series ??= new Map()).get(name);
    if (series && !isFirst && series.isMessage === isMessage) return series;
    if (series) this.#join(series);
    this.#series.set(name, series = { texts: [], ordinals: [], isMessage });
    return series;
  }

  #join(series: Series): void {
    const isSplit = (match: Match, joined: string, seam: number, nextEnd: number) =>
      match.kind === "private_key" || match.end > seam && this.#runsOn(match, joined, seam, nextEnd, series);
    const { secrets } = this.scanner;
    const hasKey = this.#scan(series, "", series.isMessage || series.isStream ? this.scanner : secrets, isSplit);
    if (hasKey && series.texts.some((text) => /\n.|\\n[\w+/]/.test(text))) {
      for (const ordinal of series.ordinals) (this.#chunksOfKeys ??= new Set()).add(ordinal);
    }
    if (series.hasName) {
      // The items are a command's arguments, or lines.
      const glue = series.texts.some((text) => OPTION.test(text)) ? " " : "\n";
      this.#scan(series, glue, secrets, ({ kind, end }, _joined, seam) => kind !== "private_key" && end <= seam);
    }
    if (series.isMessage) {
      this.#scan(series, " ", this.scanner, (match, ...rest) => match.detector !== "secret" && isSplit(match, ...rest));
    }
    if (series.mayBeTable && typeof series.context === "string") this.#readAsTable(series, isTelling(series.context));
  }

  /** The headings say what is a card, unless the list's name does. */
  #readAsTable(series: Series, isNamed: boolean): void {
    const { texts, ordinals } = series;
    this.#scan(series, "\n", this.scanner.numbers, ({ kind }) => !isNamed || kind !== "credit_card");
    for (let index = 1; index < texts.length && !isNamed; index++) {
      if (this.#withCard?.has(ordinals[index]) && ROW.test(texts[index]) && ROW.test(texts[index - 1])) {
        this.#together().addTableLine(ordinals[index]);
      }
    }
  }

  /** Whether a match that crosses a seam is one thing, and not made by joining two that only stand side by side. */
  #runsOn(match: Match, joined: string, seam: number, nextEnd: number, { isMessage, isStream }: Series): boolean {
    const next = joined.slice(seam, Math.min(match.end, nextEnd));
    if (!isMessage) {
      const whole = joined.slice(match.start, match.end);
      const isMore = isStream ? !STARTS_ANEW.test(next) : /^[\w+/.~-]{8,}={0,2}$/.test(next) && isScrambled(next);
      const isIssued = GENERIC_SECRETS.has(match.kind)
        ? isMore
        : isScrambled(whole) || isToken(whole) || oddPairs(whole) > 0 || whole.startsWith("http");
      if (match.detector === "injection" || match.detector === "secret" && !isIssued) return false;
    }
    if (!standsAlone(next.trimStart(), match.end >= nextEnd)) return true;
    const first = joined.slice(Math.max(0, match.start - 64), seam);
    return !this.scanner.scan(first).some(({ kind, end }) => kind === match.kind && end === first.length);
  }

  /** Scans a series as one text, and shares each wanted match out among its strings. Says whether it has a key. */
  #scan(
    { texts, ordinals, isMessage, isStream = false }: Series,
    glue: string,
    scanner: Scanner | undefined,
    isWanted: (match: Match, joined: string, seam: number, nextEnd: number) => boolean,
  ): boolean {
    if (!scanner || texts.length < 2) return false;
    if (!isMessage && !isStream && !glue && texts.reduce((sum, { length }) => sum + length, 0) < SHORTEST_TOKEN) {
      return false;
    }
    const joined = texts.join(glue);
    let first = 0, firstStart = 0;
    const matches = scanner.scan(joined);
    for (const match of matches) {
      while (firstStart + texts[first].length + glue.length <= match.start) {
        firstStart += texts[first++].length + glue.length;
      }
      const seam = firstStart + texts[first].length;
      // One part of a message may announce what the next starts with, and a chunk may end inside a name or an escape.
      const lead = match.start - firstStart;
      const goesOn = isMessage || isStream && !STARTS_ANEW.test(joined.slice(match.start, match.end));
      const isAnnounced = first > 0 && match.end <= seam &&
        (lead === 0 ? goesOn : !glue && lead <= LONGEST_CUT && match.detector === "secret");
      if (!isAnnounced && !isWanted(match, joined, seam, seam + glue.length + (texts[first + 1]?.length ?? 0))) {
        continue;
      }
      for (let index = first, at = firstStart; at < match.end; at += texts[index++].length + glue.length) {
        const part = {
          ...match,
          start: Math.max(0, match.start - at),
          end: Math.min(texts[index].length, match.end - at),
        };
        if (part.start < part.end) this.#together().addPart(ordinals[index], part);
      }
    }
    return matches.some(({ kind }) => kind === "private_key");
  }
}

function append({ texts, ordinals }: Series, text: string, ordinal: number): void {
  if (text === "") return;
  texts.push(text);
  ordinals.push(ordinal);
}

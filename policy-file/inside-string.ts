// Where the characters of a string stand in the text, past its quotes, escapes and folded lines.
import type { SourceNode, Span } from "./source.ts";

const OPENING = /^(["'`]|[|>].*)?/;
const ESCAPE = /\\(?:x\w\w|u\{\w+\}|u\w{4}|U\w{8}|[^])/y;
const JOINED_LINE = /\\\r?\n/y;

const matchAt = (pattern: RegExp, text: string, at: number): string =>
  Object.assign(pattern, { lastIndex: at }).exec(text)?.[0] ?? "";

/** A span for each UTF-16 unit of the value. None if it is put together from parts. */
export function characterSpans({ value, written, start: base }: SourceNode): Span[] {
  if (typeof value !== "string" || written === undefined) return [];
  // Backslashes come out as they went in only where they are no escapes.
  const hasEscapes = written.split("\\").length !== value.split("\\").length;
  const spans: Span[] = [];
  let at = written.match(OPENING)![0].length;
  const wanted = value.trimEnd();
  while (spans.length < wanted.length && at < written.length) {
    const [raw, character] = [written[at], wanted[spans.length]];
    const isEscape = hasEscapes && raw === "\\";
    const passed = isEscape ? matchAt(JOINED_LINE, written, at) : /\s/.test(raw) && !/\s/.test(character) ? raw : "";
    if (passed) {
      at += passed.length;
      continue;
    }
    const isDoubled = written[0] === "'" && written.startsWith("''", at) && character === "'";
    const length = isEscape ? matchAt(ESCAPE, written, at).length : isDoubled ? 2 : 1;
    const span = { start: base + at, end: base + (at += length) };
    // One long escape gives both halves of a character past U+FFFF.
    spans.push(...length > 6 && wanted.codePointAt(spans.length)! > 0xffff ? [span, span] : [span]);
  }
  return spans;
}

/** Where the part of a string's value from `from` to `to` is written, if that can be told. */
export function spanInside(node: SourceNode, [from, to]: readonly [number, number]): Span | undefined {
  const spans = characterSpans(node);
  const last = spans[Math.min(Math.max(from + 1, to), spans.length) - 1];
  return last && { start: (spans[from] ?? last).start, end: last.end };
}

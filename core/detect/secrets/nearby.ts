// A value that is plainly a credential needs no operator. It is enough that it stands near a telling name, or goes on
// from another credential.
import { anyOf, capturedAt, pattern } from "../rule.ts";
import { GAP, NEXT_LINE } from "../text/lines.ts";
import type { Span } from "../types.ts";
import { isDrawn } from "./drawn.ts";
import { isScrambled } from "./speech.ts";
import { isMadeUp, isStandIn } from "./stand-ins.ts";
import { isToken } from "./values.ts";

const SIGNS = anyOf(
  /[ \t"'`*,:=(){[\]>|?#]/,
  /<!\[CDATA\[|<\/?[a-z][^<>]{0,80}>|(?:#033)?\[[\d;]{1,8}m/, // markup, and colours that have lost their escape
  /(?<= )(?:or|- |--(?:body|value)|\d\d?(?=:))/,
  /(?<=[[,] ?["']?)(?:Token|Basic) /,
) + "{0,40}";
/** It is not the next name, nor the start of an address or a call. */
const VALUE = /([\w+/][\w+/.~-]{14,512}[\w+/]={0,2})(?![\w+/~=@(:-]|\.[\w.]|["']? ?[:=] ?\S)/.source;
/**
 * A UUID, a commit or a trace's id that no quote, operator or `cat` leads to, the scheme before a signature, an advisory, a
 * ##MARK##, Maven's ciphertext, the file and line that `grep` puts before its context.
 */
const NO_VALUE =
  /(?![\da-f]{8}-[\da-f]{4}-|(?<![-:=] ?|["'>]|\\\s{1,40}|(?:cat (?!\S*\.git\/)\S{1,200}|\n[Xx]-[\w-]{1,40})\s{1,2})[\da-f]{16,}\b|[A-Z\d-]{1,30}SHA\d|GHSA-|(?<=##)|(?<=>\{)|[\w/.-]{1,200}\.[a-z]{1,8}-\d{1,7}-)/
    .source;
/** In a listing, a line may start with a hash and go on to its subject. */
const ALONE = /(?![\w-]{1,512}[ \t]{1,40}[^\s#|])/.source;

/** Tried first, since few words are so long. */
const IS_LONG = /(?=[\w+/.~-]{16})/.source;

const NEAR_NAME = pattern(
  "dy",
  anyOf(
    `(?![\\w/.-])${SIGNS}(?:(?:${NEXT_LINE}){1,2}${SIGNS}${IS_LONG}${ALONE})?${IS_LONG}${NO_VALUE}${VALUE}`,
    // A sentence may lead up to a line that has nothing else.
    `(?:(?<=(?:following|[Yy]our) [\\w ]{1,24}) [a-z ]{1,40}|(?<=Password) for [^\\n]{1,120}):(?:${NEXT_LINE}){1,2}${VALUE}(?![^\\r\\n"])`,
    // A value may stand before its name.
    `(?=")(?<="${VALUE}", forHTTPHeaderField: "[\\w-]{1,60})`,
  ),
);

/** The next of a list or a column, the rest of a string that is written in parts, or the new value in a diff or a plan. */
const NEXT_VALUE = pattern(
  "dy",
  anyOf(
    `["'](?:,| ->| ?[+.\\\\])?${GAP}(?:\\+ )?["']`,
    ",",
    `\\\\?(?<=\\\\)${NEXT_LINE}`,
    `["']?,?${NEXT_LINE}(?:- |(?<=\\n\\+ {0,40})"?[Vv]alue"?: )["']?`,
  ),
  IS_LONG,
  NO_VALUE,
  VALUE,
);

/** It has too few kinds of character to be known as drawn by them. */
const HEXADECIMAL = /^(?=.*[a-f])[\da-f]{24,}$/i;

function randomValue(sticky: RegExp, text: string, position: number): Span | undefined {
  const span = capturedAt(sticky, text, position);
  if (!span) return undefined;
  const value = text.slice(...span);
  // Letters alone are likelier a word, unless they keep changing case.
  return (isToken(value) || /^\w+$/.test(value) && isScrambled(value) && !isStandIn(value)) &&
      (isDrawn(value.slice(0, 64)) || HEXADECIMAL.test(value)) && !isMadeUp(value)
    ? span
    : undefined;
}

export const valueNear = (text: string, nameEnd: number): Span | undefined => randomValue(NEAR_NAME, text, nameEnd);
export const valueAfter = (text: string, valueEnd: number): Span | undefined => randomValue(NEXT_VALUE, text, valueEnd);

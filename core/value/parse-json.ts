import { keepDigits } from "./exact-digits.ts";
import { findFault, stringEnd } from "./json-tokens.ts";
import {
  checkCostly,
  InputTooLarge,
  type Limits,
  MAX_BYTES_PER_UNIT,
  tooLarge,
  UnreadableInput,
  utf8Length,
} from "./limits.ts";

/** Turning digits into a BigInt and back takes more than linear time. */
const MAX_INTEGER_DIGITS = 4096;
/** A number of fewer characters, with no exponent, is well within what a double holds. */
const LONG_NUMBER = 16;

/** What one pass over JSON text learns without building anything. */
interface Survey {
  keyCount: number;
  /** The start and end of each number that a double cannot hold. */
  longNumbers: [number, number][];
}

/**
 * Parses JSON within limits, which are checked first. Integers past 2^53 become BigInt, and a longer
 * decimal keeps its digits for `stringifyJson`. A duplicate key, which parsers
 * read in different ways, and a number that would turn into infinity or zero are refused.
 *
 * @throws {InputTooLarge} past a limit.
 * @throws {UnreadableInput} with the position of the fault, and none of the text.
 */
export function parseJson(text: string, limits: Limits): unknown {
  const mayBeTooLong = text.length * MAX_BYTES_PER_UNIT > limits.max_bytes;
  if (mayBeTooLong && (text.length > limits.max_bytes || utf8Length(text) > limits.max_bytes)) {
    throw tooLarge(limits, "max_bytes");
  }
  const { keyCount, longNumbers } = survey(text, limits);
  try {
    const value = longNumbers.length === 0 ? JSON.parse(text) : parseWithLongNumbers(text, longNumbers);
    if (keyCount < 2 || countKeys(value) === keyCount) return value;
  } catch {
    // The engine's message quotes the text.
  }
  const { cause, at } = findFault(text);
  throw notJson(cause, at);
}

function notJson(cause: string, at: number): UnreadableInput {
  return new UnreadableInput(`The JSON has ${cause} at position ${at}`);
}

function survey(text: string, limits: Limits): Survey {
  const longNumbers: Survey["longNumbers"] = [];
  let keyCount = 0;
  /** Keys are counted here too, and taken off later. */
  let tokenCount = 0;
  let depth = 0;
  /** The keys so far of the open object at each depth. */
  const keysAt = [0];
  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code === 0x22 /* " */) {
      tokenCount++;
      at = stringEnd(text, at);
    } else if (code === 0x2d /* - */ || (code >= 0x30 && code <= 0x39)) {
      tokenCount++;
      const start = at;
      let hasExponent = false;
      for (at++; at < text.length; at++) {
        const next = text.charCodeAt(at);
        if ((next | 0x20) === 0x65 /* e */) hasExponent = true;
        else if (next > 0x39 || next < 0x2b || next === 0x2c /* , */) break;
      }
      if ((hasExponent || at - start >= LONG_NUMBER) && losesDigits(text, start, at)) {
        checkCostly(limits, longNumbers.push([start, at]), "long numbers");
      }
    } else {
      at++;
      if (code === 0x3a /* : */) {
        keyCount++;
        if (depth > 0) checkCostly(limits, ++keysAt[depth], "keys in one object");
      } else if ((code | 0x20) === 0x7d /* ] or } */) depth--;
      else if ((code | 0x20) === 0x7b /* [ or { */) {
        tokenCount++;
        if (++depth > limits.max_depth) throw tooLarge(limits, "max_depth");
        keysAt[depth] = 0;
      } else if (code === 0x74 /* true */ || code === 0x66 /* false */ || code === 0x6e /* null */) tokenCount++;
    }
    // One more is allowed here, for a key whose colon is still to come.
    if (tokenCount - keyCount > limits.max_values + 1) break;
  }
  if (tokenCount - keyCount > limits.max_values) throw tooLarge(limits, "max_values");
  return { keyCount, longNumbers };
}

function losesDigits(text: string, start: number, end: number): boolean {
  const token = text.slice(start, end);
  const number = Number(token);
  if (/^-?[1-9]\d*$/.test(token)) {
    if (token.length <= MAX_INTEGER_DIGITS) return !Number.isSafeInteger(number);
    throw new InputTooLarge(`The input has an integer of more than ${MAX_INTEGER_DIGITS} digits`);
  }
  if (!/^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i.test(token)) return false;
  if (Math.abs(number) === Infinity || (number === 0 && /^[-0.]*[1-9]/.test(token))) {
    throw notJson("a number out of range", start);
  }
  return significantDigits(token) !== significantDigits(String(number));
}

const significantDigits = (number: string) => /[1-9](?:\d*[1-9])?/.exec(number.replace(/e.*|\./gi, ""))?.[0];

/**
 * Node 20 gives a reviver no source text, so each long number travels as a string with a prefix that none can guess.
 */
function parseWithLongNumbers(text: string, longNumbers: Survey["longNumbers"]): unknown {
  const prefix = crypto.randomUUID().slice(-12);
  let marked = "";
  let copied = 0;
  for (const [start, end] of longNumbers) {
    marked += `${text.slice(copied, start)}"${prefix}${text.slice(start, end)}"`;
    copied = end;
  }
  const revive = (holder: Record<string, unknown>): Record<string, unknown> => {
    for (const [key, value] of Object.entries(holder)) {
      if (key.startsWith(prefix)) throw new SyntaxError("A number stands where a key belongs");
      if (typeof value === "object" && value !== null) revive(value as Record<string, unknown>);
      if (typeof value !== "string" || !value.startsWith(prefix)) continue;
      const digits = value.slice(prefix.length);
      const isInteger = /^-?\d+$/.test(digits);
      holder[key] = isInteger ? BigInt(digits) : Number(digits);
      if (!isInteger) keepDigits(holder, key, digits);
    }
    return holder;
  };
  return revive({ root: JSON.parse(marked + text.slice(copied)) }).root;
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  let count = 0;
  if (Array.isArray(value)) {
    for (const item of value) if (typeof item === "object") count += countKeys(item);
    return count;
  }
  for (const key in value) {
    if (!Object.prototype.hasOwnProperty.call(value, key)) continue;
    const item = (value as Record<string, unknown>)[key];
    count += typeof item === "object" ? 1 + countKeys(item) : 1;
  }
  return count;
}

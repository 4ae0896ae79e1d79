// Each string operand has already paid for one pass over it. These pay for whatever they do beyond that.
import { compileRegex, REGEX } from "../arguments/regex.ts";
import type { Report } from "../diagnostic.ts";
import { define, type ExpressionFunction, overload } from "./overload.ts";
import { CHARACTERS_PER_STEP, spend } from "./steps.ts";

/** A text's characters, as something to count and slice. CEL counts code points, where JavaScript counts halves. */
export function charactersOf(text: string): string | string[] {
  if (!/[\ud800-\udbff]/.test(text)) return text;
  spend(text.length);
  return Array.from(text);
}

/** Past this length of needle, the engine's search can take the product of the two lengths. */
const LONG_NEEDLE = 250;

function paySearch(text: string, needle: string): void {
  if (needle.length > LONG_NEEDLE) spend(Math.max(0, text.length - needle.length) * needle.length / 64);
}

function indexOf(text: string, needle: string): number {
  paySearch(text, needle);
  const at = text.indexOf(needle);
  return at <= 0 ? at : charactersOf(text.slice(0, at)).length;
}

function split(text: string, separator: string): string[] {
  paySearch(text, separator);
  // There may be as many parts as characters.
  spend(text.length / (separator.length + 1));
  return separator === "" ? Array.from(text) : text.split(separator);
}

function join(parts: unknown[], separator = ""): string | undefined {
  for (const part of parts) {
    if (typeof part !== "string") return undefined;
    spend(1 + (part.length + separator.length) / CHARACTERS_PER_STEP);
  }
  return parts.join(separator);
}

function replace(text: string, old: string, replacement: string): string | undefined {
  const parts = split(text, old);
  return join(old === "" ? ["", ...parts, ""] : parts, replacement);
}

function substring(text: string, start: number, end?: number): string | undefined {
  const characters = charactersOf(text);
  end ??= characters.length;
  const isInside = Number.isInteger(start) && Number.isInteger(end) && 0 <= start && start <= end &&
    end <= characters.length;
  const part = isInside ? characters.slice(start, end) : undefined;
  return Array.isArray(part) ? part.join("") : part;
}

function recase(letters: RegExp, change: (run: string) => string): (text: string) => string {
  return (text) => {
    if (!/[^\0-\x7f]/.test(text)) return change(text);
    spend(text.length);
    return text.replace(letters, change);
  };
}

/** RE2 may take time in proportion to the text times the pattern's program. */
const INSTRUCTIONS_PER_STEP = 16;

function matches(text: string, pattern: string): boolean {
  const regex = compileRegex(pattern);
  spend((text.length + 16) * (1 + regex.programSize() / INSTRUCTIONS_PER_STEP));
  return regex.test(text);
}

/** Compiling a pattern can take long, so a call may not supply one. */
function vetPattern(pattern: string | undefined, report: Report): void {
  if (pattern !== undefined) return REGEX.refine!(pattern, report);
  report("invalid-expression", [], "Write the pattern out. To look for a value, use contains, startsWith or endsWith.");
}

export const TEXT_FUNCTIONS: readonly ExpressionFunction[] = [
  define(
    "text.contains(part)",
    "Whether the text holds the part. For a list, write `value in list`.",
    overload("string string -> bool", (text: string, part: string) => indexOf(text, part) >= 0),
  ),
  define(
    "text.startsWith(prefix)",
    "Whether the text starts with the prefix.",
    overload("string string -> bool", (text: string, prefix: string) => text.startsWith(prefix)),
  ),
  define(
    "text.endsWith(suffix)",
    "Whether the text ends with the suffix.",
    overload("string string -> bool", (text: string, suffix: string) => text.endsWith(suffix)),
  ),
  define(
    "text.matches(pattern)",
    "Whether an RE2 pattern matches anywhere in the text. In r'…' a backslash needs no doubling.",
    overload("string string -> bool", matches, vetPattern),
  ),
  define("text.indexOf(part)", "Where the part first stands, or -1.", overload("string string -> int", indexOf)),
  define(
    "text.substring(start, end)",
    "The characters from start up to end, or to the end of the text.",
    overload("string number -> string", substring),
    overload("string number number -> string", substring),
  ),
  define(
    "text.lowerAscii()",
    "The text with A to Z in lower case.",
    overload("string -> string", recase(/[A-Z]+/g, (run) => run.toLowerCase())),
  ),
  define(
    "text.upperAscii()",
    "The text with a to z in upper case.",
    overload("string -> string", recase(/[a-z]+/g, (run) => run.toUpperCase())),
  ),
  define("text.trim()", "The text without space at its ends.", overload("string -> string", (t: string) => t.trim())),
  define(
    "text.replace(old, new)",
    "The text with every old replaced.",
    overload("string string string -> string", replace),
  ),
  define("text.split(separator)", "The parts between separators.", overload("string string -> list", split)),
  define(
    "list.join(separator)",
    "A list of strings as one.",
    overload("list -> string", join),
    overload("list string -> string", join),
  ),
];

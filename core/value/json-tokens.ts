const BACKSLASH = 0x5c;

/** The offset just past the JSON string that opens at `start`, or past the text's end if it never closes. */
export function stringEnd(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    if (!isEscaped(text, quote)) return quote + 1;
  }
  return text.length + 1;
}

/** Whether an odd number of backslashes stands before `at`. */
export function isEscaped(text: string, at: number): boolean {
  let before = at;
  while (text.charCodeAt(before - 1) === BACKSLASH) before--;
  return (at - before) % 2 === 1;
}

const BARE_TOKEN = /[{}[\]]|[ \t\r\n]+|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;

/** The offset just past the JSON token or white space at `start`, or `start` itself when there is none. */
export function tokenEnd(text: string, start: number): number {
  const char = text[start];
  if (char === '"') return stringEnd(text, start);
  if (char === ":" || char === ",") return start + 1;
  BARE_TOKEN.lastIndex = start;
  return BARE_TOKEN.test(text) ? BARE_TOKEN.lastIndex : start;
}

/** What other languages write and JSON does not allow, by how it starts. */
const FOREIGN = [
  ["NaN", "NaN, which JSON does not allow,"],
  ["Infinity", "Infinity, which JSON does not allow,"],
  ["-Infinity", "Infinity, which JSON does not allow,"],
  ["'", "a single quote, where JSON needs a double one,"],
  ["//", "a comment"],
  ["#", "a comment"],
];

/** What the grammar allows next. */
type Expected = "value" | "value or ]" | "key" | "key or }" | ":" | ", or close";

/** Where a text stops being JSON, or repeats a key. `JSON.parse` says so only by quoting it. */
export function findFault(text: string): { cause: string; at: number } {
  /** The keys of each open object, and nothing for an open array. */
  const open: (Set<string> | undefined)[] = [];
  let expected = "value" as Expected;
  for (let at = 0, end = 0; at < text.length; at = end) {
    end = tokenEnd(text, at);
    const char = text[at];
    const keys = open.at(-1);
    const unexpected = { cause: "an unexpected character", at };
    if (end === at) {
      return { cause: FOREIGN.find(([start]) => text.startsWith(start, at))?.[1] ?? unexpected.cause, at };
    }
    if (char <= " ") continue;
    const string = char === '"' ? parseString(text.slice(at, end)) : "";
    if (string === undefined) return { cause: "a string with a bad escape, a raw line break or no end", at };
    if (char === "}" || char === "]") {
      const mayClose = expected === ", or close" || expected.endsWith(char);
      if (!mayClose || open.length === 0 || (keys === undefined) !== (char === "]")) return unexpected;
      open.pop();
      expected = ", or close";
    } else if (expected === ":" || expected === ", or close") {
      if (char !== expected[0] || open.length === 0) return unexpected;
      expected = char === "," && keys ? "key" : "value";
    } else if (keys && expected.startsWith("key")) {
      if (char !== '"') return unexpected;
      if (keys.has(string)) return { cause: "a duplicate key", at };
      keys.add(string);
      expected = ":";
    } else if (char === "{" || char === "[") {
      open.push(char === "{" ? new Set() : undefined);
      expected = char === "{" ? "key or }" : "value or ]";
    } else if (char === ":" || char === ",") return unexpected;
    else expected = ", or close";
  }
  return { cause: "an unexpected end", at: text.length };
}

function parseString(token: string): string | undefined {
  try {
    return JSON.parse(token);
  } catch {
    return undefined;
  }
}

// The words of an expression. They are found without parsing it, since it is seldom whole while it is being typed.

/** As LSP names them. */
export const TOKEN_TYPES = [
  "comment",
  "string",
  "number",
  "keyword",
  "function",
  "property",
  "variable",
  "operator",
] as const;

export interface Token {
  from: number;
  to: number;
  type: typeof TOKEN_TYPES[number];
}

/** One group for each type, in the same order. */
const TOKEN = new RegExp(
  [
    /\/\/.*/,
    /[rR](?:"[^"]*"?|'[^']*'?)|"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?/,
    /0x[\da-fA-F]+|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/,
    /(?<![.?]\b)(?:true|false|null|in)\b/,
    /\w+(?=\()/,
    /(?<=\.\??)\w+/,
    /\w+/,
    /[^\w\s"']/,
  ].map(({ source }) => `(${source})`).join("|"),
  "g",
);

export function tokensOf(expression: string): Token[] {
  return Array.from(expression.matchAll(TOKEN), (match) => ({
    from: match.index,
    to: match.index + match[0].length,
    type: TOKEN_TYPES[match.findLastIndex(Boolean) - 1],
  }));
}

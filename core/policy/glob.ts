// Python's fnmatch, case-sensitive: `*`, `?`, `[seq]` and `[!seq]`. Nothing else is special.

interface CharacterSet {
  source: string;
  negated: boolean;
  ranges: [low: number, high: number][];
}

const STAR = Symbol("*");
const ANY: CharacterSet = { source: "?", negated: true, ranges: [] };

/** A literal character, a set of them, or a star. */
type Token = string | CharacterSet | typeof STAR;

function parseSet(source: string): CharacterSet {
  const negated = source[1] === "!";
  const ranges = [...source.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu)]
    .map(([, low, high = low]): [number, number] => [low.codePointAt(0)!, high.codePointAt(0)!]);
  return { source, negated, ranges };
}

function tokenize(glob: string): Token[] {
  // A `]` straight after `[` or `[!` is a member, and a `[` that never closes is a literal.
  const closed = glob.lastIndexOf("]") + 1;
  const parts = [
    ...glob.slice(0, closed).match(/\*+|\[(?:!.|[^!])[^\]]*\]|./gsu) ?? [],
    ...glob.slice(closed).match(/\*+|./gsu) ?? [],
  ];
  return parts.map((part) => {
    if (part[0] === "*") return STAR;
    if (part === "?") return ANY;
    return part[0] === "[" && part.length > 1 ? parseSet(part) : part;
  });
}

function accepts(token: string | CharacterSet | undefined, subject: Token): boolean {
  if (token === undefined || subject === STAR) return false;
  if (typeof token === "string") return token === subject;
  if (typeof subject !== "string") return token === ANY || token.source === subject.source;
  const point = subject.codePointAt(0)!;
  return token.ranges.some(([low, high]) => point >= low && point <= high) !== token.negated;
}

/** Only the latest star is ever revisited, so the time is at most the product of the two lengths. */
function matchTokens(pattern: Token[], subject: readonly Token[]): boolean {
  let at = 0;
  let star = -1;
  let resume = 0;
  for (let index = 0; index < subject.length;) {
    const token = pattern[at];
    if (token === STAR) [star, resume] = [at++, index];
    else if (accepts(token, subject[index])) [at, index] = [at + 1, index + 1];
    else if (star < 0) return false;
    else [at, index] = [star + 1, ++resume];
  }
  return at === pattern.length || (at === pattern.length - 1 && pattern[at] === STAR);
}

export function isLiteral(glob: string): boolean {
  return !/[*?[]/.test(glob);
}

/** A list of globs, indexed by their literal beginnings so that a long list is no slower than a short one. */
export class GlobSet {
  readonly #literals = new Set<string>();
  readonly #byPrefix = new Map<string, { glob: string; suffix: string; tokens: Token[]; position: number }[]>();
  readonly #prefixLengths: number[];

  constructor(globs: readonly string[]) {
    globs.forEach((glob, position) => {
      if (isLiteral(glob)) return this.#literals.add(glob);
      const prefix = glob.slice(0, glob.search(/[*?[]/));
      if (!this.#byPrefix.has(prefix)) this.#byPrefix.set(prefix, []);
      const suffix = glob.split(/[*?\]]/).at(-1)!;
      this.#byPrefix.get(prefix)!.push({ glob, suffix, tokens: tokenize(glob), position });
    });
    this.#prefixLengths = [...new Set([...this.#byPrefix.keys()].map((prefix) => prefix.length))];
  }

  matches(name: string): boolean {
    return this.find(name) !== undefined;
  }

  /** The entry that is `name` itself or, failing that, the first glob that matches it. */
  find(name: string): string | undefined {
    return this.#literals.has(name) ? name : this.#firstPattern(name, (text) => [...text]);
  }

  /** An entry that matches every name that `glob` does. It may miss one, but is never wrong. */
  findCover(glob: string): string | undefined {
    return this.#literals.has(glob) ? glob : this.#firstPattern(glob, tokenize);
  }

  /** As `findCover`, among the entries other than `glob` itself. */
  findWider(glob: string): string | undefined {
    return this.#firstPattern(glob, tokenize, glob);
  }

  #firstPattern(text: string, split: (text: string) => Token[], except?: string): string | undefined {
    let subject: Token[] | undefined;
    let first: { glob: string; position: number } | undefined;
    for (const length of this.#prefixLengths) {
      const entry = this.#byPrefix.get(text.slice(0, length))
        ?.find(({ glob, suffix, tokens }) =>
          text.endsWith(suffix) && glob !== except && matchTokens(tokens, subject ??= split(text))
        );
      if (entry && entry.position < (first?.position ?? Infinity)) first = entry;
    }
    return first?.glob;
  }
}

/** Whether two globs can be told, from their literal ends, to share no name. */
export function areDisjoint(a: string, b: string): boolean {
  if (isLiteral(b)) return !new GlobSet([a]).matches(b);
  const [startA, startB] = [a, b].map((glob) => glob.split(/[*?[]/)[0]);
  const [endA, endB] = [a, b].map((glob) => glob.split(/[*?\]]/).at(-1)!);
  return !(startA.startsWith(startB) || startB.startsWith(startA)) || !(endA.endsWith(endB) || endB.endsWith(endA));
}

function tokenRegex(token: Token): string {
  if (token === STAR) return ".*";
  if (token === ANY) return ".";
  if (typeof token === "string") return token.replace(/[\\^$.|+(){}[\]]/, "\\$&");
  const point = (code: number): string => `\\x{${code.toString(16)}}`;
  const ranges = token.ranges.filter(([low, high]) => low <= high).map((range) => range.map(point).join("-"));
  return ranges.length === 0 ? (token.negated ? "." : "\\b\\B") : `[${token.negated ? "^" : ""}${ranges.join("")}]`;
}

/** An RE2 pattern for the names that a glob matches. */
export function regexOf(glob: string): string {
  return `^${tokenize(glob).map(tokenRegex).join("")}$`;
}

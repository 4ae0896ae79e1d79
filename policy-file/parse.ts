import {
  type Alias,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  type ParsedNode,
  parseDocument,
  type Scalar,
  type YAMLMap,
} from "yaml";
import { fileProblem, type Parsed, type Problem, sureRepair } from "./problem.ts";
import { type Entry, insertion, lineAt, listNode, objectNode, type SourceNode, type Span } from "./source.ts";
import { describeYamlError, findFence, findNoBreakSpace, findNonJson, NO_TAGS } from "./syntax-errors.ts";

/** The longest policy, in characters, with each alias counted as what it stands for. */
export const MAX_POLICY_LENGTH = 1024 * 1024;
const MAX_DEPTH = 128;

export type DataFormat = "yaml" | "json";

export function formatOf(path: string): DataFormat {
  return /\.json$/i.test(path) ? "json" : "yaml";
}

class LimitError extends Error {
  constructor(message: string, readonly span: Span) {
    super(message);
  }
}

const spanOf = ({ range: [start, end] }: ParsedNode): Span => ({ start, end });

/** Turns the parser's tree into source nodes, and resolves aliases without copying what they stand for. */
class TreeReader {
  readonly problems: Problem[] = [];
  readonly #anchors = new Map<string, { node: SourceNode; length: number }>();
  readonly #text: string;
  #expandedLength: number;

  constructor(text: string) {
    this.#text = text;
    this.#expandedLength = text.length;
  }

  read(parsed: ParsedNode | null, fallbackOffset: number, depth = 0): SourceNode {
    if (!parsed) return { start: fallbackOffset, end: fallbackOffset, value: null };
    const span = spanOf(parsed);
    if (depth > MAX_DEPTH) {
      throw new LimitError(`The file is nested over ${MAX_DEPTH} levels deep.`, { ...span, end: span.start + 1 });
    }
    if (isAlias(parsed)) return this.#resolve(parsed, span);
    const lengthBefore = this.#expandedLength;
    const node = isMap(parsed)
      ? objectNode(span, this.#entries(parsed, depth))
      : isSeq(parsed)
      ? listNode(span, parsed.items.map((item) => this.read(item, span.start, depth + 1)))
      : this.#scalar(parsed, span);
    if (!isScalar(parsed) && !parsed.flow) {
      // The parser's range takes in the comments and blank lines that follow a block.
      const last = node.items?.at(-1) ?? node.entries?.at(-1)?.node;
      node.isBlock = true;
      node.end = Math.max(span.start, (last?.reference ?? last ?? span).end);
    }
    if (parsed.anchor) {
      this.#anchors.set(parsed.anchor, { node, length: span.end - span.start + this.#expandedLength - lengthBefore });
    }
    return node;
  }

  #scalar({ value, tag }: Scalar, { start, end }: Span): SourceNode {
    const written = this.#text.slice(start, end).trimEnd();
    const node = { start, end: start + written.length, value, written };
    // YAML drops a lone `!`, which would turn `when: ! has(args.id)` around.
    if (tag === "!") {
      const span = { start: this.#text.lastIndexOf("!", start - 1), end: node.end };
      const repairs = sureRepair("Put it in quotes", { ...span, text: JSON.stringify(`!${value}`) });
      const isOneLine = written === value && !/[\r\n]/.test(this.#text.slice(span.start, start));
      this.problems.push({ ...fileProblem("syntax-error", NO_TAGS, span), ...isOneLine && { repairs } });
    }
    // Rounded, an id in `allowed_values` would let its neighbour pass.
    if (/^-?[1-9]\d{15,}$/.test(written) && String(value) !== written) {
      const message = "This number has too many digits to be kept exactly. If it is an id, put it in quotes.";
      this.problems.push(fileProblem("too-large", message, node));
    }
    return node;
  }

  #resolve({ source }: Alias, span: Span): SourceNode {
    const anchor = this.#anchors.get(source);
    if (!anchor) {
      const message = `YAML reads *${source} as an alias, and no anchor has that name. Put a glob in quotes.`;
      const repairs = sureRepair("Put it in quotes", { ...span, text: JSON.stringify(`*${source}`) });
      // With its opening mark lost, a quoted glob ends in the closing one.
      if (/["']$/.test(source)) repairs[0].edits = [insertion(span.start, source.at(-1)!)];
      this.problems.push({ ...fileProblem("syntax-error", message, span), repairs });
      return { ...span, value: `*${source}` };
    }
    this.#expandedLength += anchor.length;
    if (this.#expandedLength > MAX_POLICY_LENGTH) {
      throw new LimitError("With its aliases written out, the file is over the limit of 1 MiB.", span);
    }
    return { ...anchor.node, reference: span };
  }

  #entries(map: YAMLMap.Parsed, depth: number): Entry[] {
    const own = new Map<string, Entry>();
    const merged: Entry[] = [];
    for (const pair of map.items) {
      const name = this.read(pair.key, map.range[0], depth + 1);
      const keySpan = name.reference ?? { start: name.start, end: name.end };
      const node = this.read(pair.value, keySpan.end, depth + 1);
      if (name.entries || name.items) {
        this.problems.push(fileProblem("syntax-error", "A key must be a string. Put it in quotes.", keySpan));
        continue;
      }
      // `007` and `null` are names like any other.
      const key = isScalar(pair.key) ? pair.key.source : String(name.value);
      const sources = node.items ?? [node];
      if (key === "<<" && sources.every((source) => source.entries)) {
        merged.push(...sources.flatMap((source) => source.entries!));
      } else if (own.has(key)) {
        this.problems.push(fileProblem("duplicate-key", `The key ${JSON.stringify(key)} is given twice.`, keySpan));
      } else own.set(key, { key, keySpan, node });
    }
    const written = [...own.values()];
    const inherited = merged.filter((entry) => !own.has(entry.key) && own.set(entry.key, entry));
    return [...inherited, ...written];
  }
}

/** Reads a policy's text, however broken. It never throws. */
export function parsePolicy(text: string, format: DataFormat): Parsed {
  if (text.length > MAX_POLICY_LENGTH) {
    return { roots: [], problems: [fileProblem("too-large", "The file is over the limit of 1 MiB.")] };
  }
  // The parser does not take a lone CR for a line break, as YAML and editors do.
  const { contents, errors, warnings } = parseDocument(text.replace(/\r(?!\n)/g, "\n"), {
    schema: "core",
    resolveKnownTags: false,
    prettyErrors: false,
    // Its own search for duplicates is quadratic.
    uniqueKeys: false,
  });
  const reader = new TreeReader(text);
  try {
    const roots = [reader.read(contents, 0)];
    // The reader has better words for a glob that starts with a star.
    const error = errors.find(({ code }) => code !== "BAD_ALIAS" || reader.problems.length === 0) ??
      warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    // Lines indented with no-break spaces parse, as keys of the root.
    const isMisread = error !== undefined || roots[0].entries?.some(({ key }) => key.startsWith("\xa0"));
    const fence = error && findFence(text);
    const pasted = fence ?? (isMisread ? findNoBreakSpace(text) : undefined);
    // One slip makes a parser see many, so only the first is reported.
    const slip = fence ?? (format === "json" ? findNonJson(text) : undefined) ?? pasted ??
      (error && describeYamlError(text, error));
    if (!slip) return { roots, problems: reader.problems };
    // A false indent also leaves its parent, on an earlier line, empty.
    const damage = pasted || error?.code === "TAB_AS_INDENT"
      ? { start: 0, end: text.length }
      : lineAt(text, slip.start);
    return { roots, problems: [slip], damage };
  } catch (error) {
    if (error instanceof LimitError) {
      return { roots: [], problems: [fileProblem("too-large", error.message, error.span)] };
    }
    throw error;
  }
}

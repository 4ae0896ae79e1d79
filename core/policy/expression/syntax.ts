// The CEL library reads the text, and no more: its evaluator has no bound, and its `matches` backtracks.
import { type ASTNode, Environment, ParseError } from "@marcbachmann/cel-js";
import type { Report } from "../diagnostic.ts";

/** A node of a parsed expression. `start` and `end` are offsets into its text, and `pos` is where a field's name is. */
export type ExpressionNode = ASTNode;

export interface Range {
  start: number;
  end: number;
}

/** Why an expression is refused. `suggestion` is what could stand in the range instead. */
export class ExpressionFault extends Error {
  constructor(
    message: string,
    readonly range: Range,
    readonly suggestion?: string,
    readonly code: Parameters<Report>[0] = "invalid-expression",
  ) {
    super(message);
  }
}

const MAX_LENGTH = 16_384;
const LIMITS = { maxAstNodes: 2000, maxDepth: 64 };

/** What people bring from other languages, where the parser stops at it, and how CEL says it. */
const HABITS: [written: RegExp, meant: string][] = [
  [/^(and\b|&(?!&))/i, "&&"],
  [/^(or\b|\|(?!\|))/i, "||"],
  [/^=>/, ">="],
  [/^=</, "<="],
  [/^=(?!=)/, "=="],
  [/^[“”]/, '"'],
  [/^[‘’]/, "'"],
];

let environment: Environment | undefined;

function explain(
  source: string,
  { code, summary, range = { start: 0, end: source.length } }: ParseError,
): ExpressionFault {
  const { start } = range;
  const rest = source.slice(start);
  const replacing = (from: number, written: string, meant: string): ExpressionFault =>
    new ExpressionFault(
      `CEL has no ${written.trim()}. Did you mean ${meant}?`,
      { start: from, end: from + written.length },
      meant,
    );

  const before = source.slice(0, start);
  if (/[=!]=$/.test(before) && rest[0] === "=") return replacing(start - 2, `${before.slice(-2)}=`, before.slice(-2));
  const negation = before.match(/\bnot\s+$/i);
  if (negation) {
    // `!` binds more tightly than a comparison, so `not a == b` is not `!a == b`.
    if (!/^[^(]*?([=<>]|\bin\b)/.test(rest.split(/&&|\|\||\b(?:and|or)\b/i)[0])) {
      return replacing(negation.index!, negation[0], "!");
    }
    const place = { start: negation.index!, end: negation.index! + "not".length };
    return new ExpressionFault("CEL has no not. Write !(…) around the comparison.", place);
  }
  for (const [pattern, meant] of HABITS) {
    const written = rest.match(pattern)?.[0];
    if (written) return replacing(start, written, meant);
  }
  if (code === "invalid_escape_sequence") {
    return new ExpressionFault(`${summary}. Double the backslash, or write the string as r'…'.`, range);
  }
  if (code === "unterminated_string") return new ExpressionFault("This string is not closed.", range);
  if (code === "limit_exceeded") return new ExpressionFault("The expression is too large or too deeply nested.", range);
  if (!/^(un)?expected_/.test(code)) return new ExpressionFault(`${summary}.`, range);
  if (rest.trim() !== "") return new ExpressionFault(`Unexpected ${source.slice(start, range.end) || rest[0]}.`, range);
  const end = source.trimEnd().length;
  return new ExpressionFault("The expression ends too soon: a value or a closing bracket is missing.", {
    start: Math.max(0, end - 1),
    end,
  });
}

/** @throws {ExpressionFault} when the text is not CEL. */
export function parse(source: string): ExpressionNode {
  const whole = { start: 0, end: source.length };
  if (source.length > MAX_LENGTH) throw new ExpressionFault(`An expression may have ${MAX_LENGTH} characters.`, whole);
  environment ??= new Environment({ enableOptionalTypes: true, limits: LIMITS });
  try {
    return environment.parse(source).ast;
  } catch (error) {
    if (error instanceof ParseError) throw explain(source, error);
    throw new ExpressionFault("The expression is too large or too deeply nested.", whole);
  }
}

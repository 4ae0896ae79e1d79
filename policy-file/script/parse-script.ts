import { parse, type ParserPlugin } from "@babel/parser";
import type { Program } from "@babel/types";
import { nearest } from "../../core/mod.ts";
import { CONSTRUCTORS } from "../../core/policy/mod.ts";
import { MAX_POLICY_LENGTH } from "../parse.ts";
import { fileProblem, type Parsed, type Problem, sureRepair } from "../problem.ts";
import { lineAt, listNode, objectNode, type SourceNode, type Span } from "../source.ts";
import { Evaluator } from "./evaluate.ts";
import { libraryPath } from "./library.ts";
import { mayRun } from "./reachable.ts";
import { type Call, Scopes } from "./scopes.ts";

const OPTIONS = {
  sourceType: "unambiguous",
  errorRecovery: true,
  attachComment: false,
  createParenthesizedExpressions: true,
} as const;

/** Both the import and a use: a text without them is not worth parsing. */
const mentionsLibrary = (text: string): boolean =>
  text.includes("GovernancePolicy") && /tollgate|\/mod\.[jt]s/i.test(text) ||
  text.includes("tollgate") && /\bGate\b/.test(text);

export function isScript(path: string): boolean {
  return /\.[cm]?[jt]sx?$/i.test(path);
}

function parseProgram(text: string, path: string): Program | SyntaxError & { pos?: number } {
  const plugins: ParserPlugin[] = ["decorators", "decoratorAutoAccessors"];
  if (/tsx?$/i.test(path)) plugins.push(["typescript", { dts: /\.d\.[cm]?ts$/i.test(path) }]);
  if (!/ts$/i.test(path)) plugins.push("jsx");
  try {
    return parse(text, { ...OPTIONS, plugins }).program;
  } catch (error) {
    return error as SyntaxError;
  }
}

/** A call of a constructor that does not exist, which JavaScript lets pass until it runs. */
function misnamed({ callee }: Call, scopes: Scopes): Problem[] {
  const [owner, name, more] = libraryPath(callee, scopes)!;
  if (owner !== "GovernancePolicy" || name === undefined || more !== undefined || name in CONSTRUCTORS) return [];
  const written = callee.type === "MemberExpression" && !callee.computed ? callee.property : callee;
  const span = { start: written.start!, end: written.end! };
  const meant = nearest(name, Object.keys(CONSTRUCTORS));
  const message = `GovernancePolicy has no "${name}".${meant ? ` Did you mean "${meant}"?` : ""}`;
  const repairs = meant && written !== callee ? sureRepair(`Rename to "${meant}"`, { ...span, text: meant }) : [];
  return [{ ...span, code: "unknown-policy-type", severity: "error", message, repairs }];
}

/** The documents that are given to `new Gate`, then one around each call of a constructor. */
function readDocuments(program: Program, text: string): Parsed {
  const scopes = new Scopes(program);
  const evaluator = new Evaluator(scopes, text);
  const calls = scopes.calls.filter((call) => libraryPath(call.callee, scopes) && mayRun(call, scopes, evaluator));
  const documents = calls.flatMap((call) => {
    const isGate = call.type === "NewExpression" && libraryPath(call.callee, scopes)?.join() === "Gate";
    return isGate && call.arguments[0] ? evaluator.evaluate(call.arguments[0]) : [];
  });
  const alone = calls.filter((call) => evaluator.constructorOf(call)).map((call): SourceNode => {
    const policy = evaluator.evaluate(call);
    return objectNode(policy, [{ key: "policies", node: listNode(policy, [policy]) }]);
  });
  return {
    roots: [...documents, ...alone],
    problems: [...evaluator.problems, ...calls.flatMap((call) => misnamed(call, scopes))],
  };
}

/** The text as it may parse again: without the line being typed, or with its brackets closed. Offsets are kept. */
function* repairs(text: string, offset: number): Generator<[text: string, damage: Span]> {
  const before = Math.max(0, text.slice(0, offset).trimEnd().length - 1);
  for (const damage of [lineAt(text, offset), lineAt(text, before)]) {
    yield [text.slice(0, damage.start) + " ".repeat(damage.end - damage.start) + text.slice(damage.end), damage];
  }
  for (const closers of [")", "}", "])", "})", "]})", ")]})"]) {
    yield [`${text.slice(0, offset)}\n${closers}`, { start: lineAt(text, before).start, end: Infinity }];
  }
}

function readScript(text: string, path: string): Parsed {
  const program = parseProgram(text, path);
  if (!(program instanceof Error)) return readDocuments(program, text);
  const offset = program.pos ?? 0;
  const start = Math.min(offset, text.trimEnd().length - 1);
  const message = `${program.message.replace(/\.? \(\d+:\d+\)$/, "")}.`;
  const slip = fileProblem("syntax-error", message, { start, end: start + 1 });
  for (const [repaired, damage] of repairs(text, offset)) {
    const guess = parseProgram(repaired, path);
    if (!(guess instanceof Error)) return { roots: readDocuments(guess, repaired).roots, problems: [slip], damage };
  }
  return { roots: [], problems: [slip] };
}

/** Finds the policies in a TypeScript or JavaScript text, without running it. It never throws. */
export function parseScript(text: string, path: string): Parsed {
  if (!mentionsLibrary(text)) return { roots: [], problems: [] };
  const tooLarge = (message: string) => ({ roots: [], problems: [fileProblem("too-large", message)] });
  if (text.length > MAX_POLICY_LENGTH) return tooLarge("The file is over the limit of 1 MiB.");
  try {
    return readScript(text, path);
  } catch (error) {
    if (error instanceof RangeError) return tooLarge("The file is nested too deeply.");
    throw error;
  }
}

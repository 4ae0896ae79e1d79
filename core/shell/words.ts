// From a word of the parser's tree to the words that the program gets.
import type { HereDocBody, ParameterExpansionPart, SyntaxNode, Word, WordPart } from "unbash";
import type { Line, Scope } from "./line.ts";
import { BREAK, derived, EMPTY, GAP, joined, literal, split, type Text, UNKNOWN } from "./text.ts";

/** Braces and commas that expand, told apart from those in quotes. */
const [OPEN, COMMA, CLOSE] = ["\uFDD2", "\uFDD3", "\uFDD4"];
const MARKS: Record<string, string> = { "{": OPEN, ",": COMMA, "}": CLOSE };
const INNERMOST_BRACES = /\uFDD2([^\uFDD2\uFDD4]*)\uFDD4/;

function markBraces(text: string): string {
  return text.replace(/\\(.)|[{,}]/gs, (mark, escaped) => escaped ?? MARKS[mark]);
}

export class Expander {
  readonly #line: Line;
  readonly #visit: (node: SyntaxNode, scope: Scope) => Text;

  /** `visit` reads the commands in a node, and gives their output. */
  constructor(line: Line, visit: (node: SyntaxNode, scope: Scope) => Text) {
    this.#line = line;
    this.#visit = visit;
  }

  /** The arguments that a word becomes. */
  words(word: Word, scope: Scope): Text[] {
    if (word.parts === undefined) return [literal(word.value)];
    const { text, sources } = this.#parts(word.parts, scope, true);
    if (text === "") return /["']/.test(word.text) ? [EMPTY] : [];
    return this.#expandBraces(text).flatMap((each) => split({ text: each, sources }, BREAK));
  }

  /** A word or a here-document where it is not split, as on the right of `=`. */
  whole(word: Word | HereDocBody, scope: Scope): Text {
    if (word.parts === undefined) return literal(word.type === "Word" ? word.value : word.text);
    return this.#parts(word.parts, scope, false);
  }

  #expandBraces(text: string): string[] {
    const done: string[] = [];
    const waiting = [text];
    for (let each; (each = waiting.pop()) !== undefined;) {
      const match = INNERMOST_BRACES.exec(each);
      if (match === null) {
        done.push(each.replaceAll(COMMA, ","));
        continue;
      }
      for (const choice of (match[1].includes(COMMA) ? match[1].split(COMMA) : [`{${match[1]}}`]).reverse()) {
        this.#line.spend(each.length);
        waiting.push(each.slice(0, match.index) + choice + each.slice(match.index + match[0].length));
      }
    }
    return done;
  }

  #parts(parts: readonly WordPart[], scope: Scope, splits: boolean): Text {
    return this.#line.nested(() => joined(parts.map((part) => this.#part(part, scope, splits))));
  }

  #part(part: WordPart, scope: Scope, splits: boolean): Text {
    switch (part.type) {
      case "Literal":
      case "SingleQuoted":
        return literal(part.value);
      case "AnsiCQuoted":
        this.#line.isPlain = false;
        return literal(part.value);
      case "DoubleQuoted":
      case "LocaleString":
        return this.#parts(part.parts, scope, false);
      case "Glob":
      case "ExtendedGlob":
        this.#visit(part, scope);
        return literal(part.type === "Glob" ? part.value : "*");
      case "BraceExpansion": {
        const mark = splits ? markBraces : String;
        const inner = part.parts?.map((each) =>
          each.type === "Literal" ? literal(mark(each.text)) : this.#part(each, scope, splits)
        );
        return inner ? joined([literal(mark("{")), ...inner, literal(mark("}"))]) : literal(mark(part.text));
      }
    }
    this.#line.isPlain = false;
    const { text, sources } = this.#expansion(part, scope);
    this.#line.spend(text.length);
    if (!splits) return { text, sources };
    return { text: scope.variables.has("IFS") ? GAP : text.replace(/\s+/g, BREAK), sources };
  }

  #expansion(part: WordPart, scope: Scope): Text {
    if (part.type === "SimpleExpansion") return this.#variable(part.text.slice(1), scope) ?? UNKNOWN;
    if (part.type === "ParameterExpansion") return this.#parameter(part, scope);
    const isWrittenTo = part.type === "ProcessSubstitution" && part.operator === ">";
    const output = this.#visit(part, { ...scope, input: isWrittenTo ? UNKNOWN : scope.input });
    if (part.type === "CommandExpansion") return { ...output, text: output.text.trimEnd() };
    if (part.type !== "ProcessSubstitution") return UNKNOWN;
    const path = `/dev/fd/${63 + this.#line.contents.size}`;
    this.#line.contents.set(path, output);
    return literal(path);
  }

  #parameter({ parameter, prefix, index, operation }: ParameterExpansionPart, scope: Scope): Text {
    if (index) this.#visit(index, scope);
    const value = this.#variable(parameter, scope);
    const isWhole = prefix === undefined && (index === undefined || /^[@*]$/.test(index.text));
    if (operation?.type !== "Default") {
      if (operation) this.#visit(operation, scope);
      return value && isWhole && !operation ? value : derived([value ?? UNKNOWN]);
    }
    const other = this.whole(operation.operand, scope);
    if (!isWhole) return UNKNOWN;
    if (operation.operator.endsWith("?")) return value ?? UNKNOWN;
    if (operation.operator.endsWith("+")) return other;
    if (value?.text) return value;
    if (operation.operator.endsWith("=")) this.#line.assign(scope, parameter, other);
    return other.text === "" ? UNKNOWN : other;
  }

  #variable(name: string, { variables, folder }: Scope): Text | undefined {
    const value = variables.get(name === "*" ? "@" : name);
    if (value) return value;
    if (name === "HOME") return literal(this.#line.places.home);
    if (name === "PWD") return literal(folder);
    if (name === "TMPDIR" || name === "RUNNER_TEMP") return literal("/tmp");
    if (name === "SHELL") return literal("sh");
    if (/^(\w+_PROJECT_DIR|GITHUB_WORKSPACE)$/.test(name)) return literal(this.#line.places.project);
  }
}

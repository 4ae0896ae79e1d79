// Walks the parser's tree in the order that a shell would, and runs nothing.
import {
  type ArithmeticFor,
  type Assignment,
  type Command,
  type For,
  forEachChild,
  parse,
  type Redirection,
  type Select,
  type SyntaxNode,
  type While,
} from "unbash";
import { type Line, type Scope, TooComplex } from "./line.ts";
import { programOf } from "./options.ts";
import { Programs, setParameters } from "./programs.ts";
import { openStreams } from "./redirections.ts";
import { BREAK, derived, EMPTY, joined, literal, type Text, UNKNOWN } from "./text.ts";
import { Expander } from "./words.ts";

const MAX_LENGTH = 262_144;
/** The parser may pass over a text once for each substitution or here-document in it, up to its own depth. */
const PARSER_DEPTH = 256;
const MAX_PARSER_WORK = 8_000_000;
/** A loop over more words is read once, with its variable unknown. */
const MAX_ROUNDS = 64;
/** Variables whose value other programs run as a command. */
const COMMAND_VARIABLE = /^(GIT_(SSH_COMMAND|EXTERNAL_DIFF)|(GIT_|GIT_SEQUENCE_)?(EDITOR|PAGER)|PROMPT_COMMAND)$/;

/** Whether a loop has no end, and each round only starts jobs in the background. */
function spawnsForever(loop: While | Select | ArithmeticFor): boolean {
  const test = loop.type === "While" ? loop.clause.commands[0]?.command : undefined;
  const isEndless = loop.type === "ArithmeticFor"
    ? loop.test === undefined
    : test?.type === "Command" && /^(true|false|:)$/.test(programOf(test.name?.value ?? ""));
  return isEndless && loop.body.commands.every(({ background }) => background);
}

class Walker {
  readonly #line: Line;
  readonly #expander: Expander;
  readonly #programs: Programs;
  readonly #functions = new Map<string, SyntaxNode>();
  readonly #uncalled = new Set<SyntaxNode>();
  readonly #running = new Set<SyntaxNode>();

  constructor(line: Line) {
    this.#line = line;
    this.#expander = new Expander(line, (node, scope) => this.#children(node, scope));
    this.#programs = new Programs(line, (code, scope) => this.#code(code, scope));
  }

  read(command: string | readonly string[], scope: Scope): void {
    if (typeof command === "string") this.#code(command, scope);
    else this.#programs.run(command.map(literal), scope);
    // The shell outlives the line, and so does a function that it defines.
    for (const body of this.#uncalled) this.#call(body, [UNKNOWN], scope);
  }

  #code(code: string, scope: Scope): Text {
    if (code.length > MAX_LENGTH) throw new TooComplex();
    const openers = code.match(/[$<>]\(|<</g)?.length ?? 0;
    if (Math.min(openers, PARSER_DEPTH) * code.length > MAX_PARSER_WORK) throw new TooComplex();
    return this.#visit(parse(code), scope);
  }

  #children(node: SyntaxNode, scope: Scope): Text {
    const outputs: Text[] = [];
    forEachChild(node, (child) => outputs.push(this.#visit(child, scope)));
    return this.#output(outputs);
  }

  #output(outputs: Text[]): Text {
    const output = joined(outputs);
    if (outputs.length > 1) this.#line.spend(output.text.length);
    return output;
  }

  /** Gives the node's output. */
  #visit(node: SyntaxNode, scope: Scope): Text {
    return this.#line.nested(() => this.#walk(node, scope));
  }

  #walk(node: SyntaxNode, scope: Scope): Text {
    const line = this.#line;
    switch (node.type) {
      case "Script":
        line.spend(node.end - node.pos);
        if (node.errors?.length) line.doubt ??= "It is not valid Bash";
        return this.#children(node, scope);
      case "Command":
        return this.#redirected(node.redirects, scope, () => this.#command(node, scope));
      case "Redirected":
        return this.#redirected(node.redirects, scope, () => this.#visit(node.command, scope));
      case "Statement":
        return this.#visit(node.command, node.background ? { ...scope } : scope);
      case "Subshell":
      case "Coproc":
        return this.#children(node, { ...scope });
      case "Pipeline":
        if (node.commands.length === 1) return this.#visit(node.commands[0], scope);
        return node.commands.reduce((input, command) => this.#visit(command, { ...scope, input }), scope.input);
      case "AndOr":
        return this.#output([
          this.#visit(node.commands[0], scope),
          ...line.perhaps(
            scope,
            (branch) =>
              node.commands.slice(1).map((command, index) =>
                node.operators[index] === "&&" ? this.#visit(command, branch) : this.#perhaps(command, branch)
              ),
          ),
        ]);
      case "If":
      case "Case": {
        const outputs: Text[] = [];
        forEachChild(node, (child) => outputs.push(this.#perhaps(child, scope)));
        return this.#output(outputs);
      }
      case "While":
      case "Select":
      case "ArithmeticFor":
        line.isPlain = false;
        if (spawnsForever(node)) line.use([], scope.folder, ["itself"]);
        return derived([line.perhaps(scope, (branch) => this.#children(node, branch))]);
      case "For":
        return this.#loop(node, scope);
      case "Function":
        line.isPlain = false;
        this.#functions.set(node.name.value, node.body);
        this.#uncalled.add(node.body);
        return EMPTY;
      case "TestCommand":
      case "ArithmeticCommand":
        // Both can assign, and can run what stands in an array's index.
        line.isPlain = false;
        this.#children(node, scope);
        return EMPTY;
      case "Word":
        this.#expander.whole(node, scope);
        return EMPTY;
      case "CommandExpansion":
      case "ArithmeticCommandExpansion":
        return this.#children(node, { ...scope });
      default:
        return this.#children(node, scope);
    }
  }

  #perhaps(node: SyntaxNode, scope: Scope): Text {
    return this.#line.perhaps(scope, (branch) => this.#visit(node, branch));
  }

  #loop({ name, wordlist, body }: For, scope: Scope): Text {
    const words = wordlist?.flatMap((word) => this.#expander.words(word, scope)) ?? [];
    const rounds = words.length > 0 && words.length <= MAX_ROUNDS ? words : [derived(words)];
    return this.#output(rounds.map((word) => {
      this.#line.assign(scope, name.value, word);
      return this.#visit(body, scope);
    }));
  }

  #redirected(redirects: readonly Redirection[], scope: Scope, read: () => Text): Text {
    if (redirects.length === 0) return read();
    const line = this.#line;
    const { input, targets } = openStreams(redirects, line, this.#expander, scope);
    const outer = scope.input;
    scope.input = input;
    const output = read();
    scope.input = outer;
    for (const { path, appends } of targets) {
      line.contents.set(path, appends ? this.#output([line.read(path, scope), output]) : output);
      if (/^\/dev\/(tcp|udp)\//.test(path)) this.#programs.run([literal("nc")], { ...scope, input: output });
    }
    return targets.length > 0 ? EMPTY : output;
  }

  #command({ name, prefix, args }: Command, scope: Scope): Text {
    const assignments = prefix.filter((each) => each.type === "Assignment");
    const words = name ? this.#expander.words(name, scope) : [];
    // A declaration expands all of its arguments before it assigns any.
    const before = { ...scope };
    for (const arg of args) {
      if (arg.type === "Assignment") {
        this.#assign(
          arg,
          before,
          scope,
          words.slice(0, 4).map(({ text }) => text).join(" "),
        );
      } else for (const word of this.#expander.words(arg, scope)) words.push(word);
    }
    const own = words.length > 0 && assignments.length > 0 ? { ...scope } : scope;
    for (const assignment of assignments) this.#assign(assignment, own, own, words.length > 0 ? "export" : "");
    if (words.length === 0) return EMPTY;
    const { variables } = own;
    const body = this.#functions.get(words[0].text);
    // The definition may not have run, so the program of that name is judged as well.
    let output = this.#programs.run(words, own);
    if (body) output = this.#call(body, words.slice(1), own);
    if (own === scope) return output;
    // Assignments before a command last only as long as it does, but what `IFS= read name` sets stays.
    scope.folder = own.folder;
    for (const [name, value] of own.variables) if (value !== variables.get(name)) this.#line.assign(scope, name, value);
    return output;
  }

  /** @param declaration The words before it, such as `declare -x`. */
  #assign({ name, value, append, index }: Assignment, from: Scope, scope: Scope, declaration: string): void {
    if (index) this.#visit(index, scope);
    const given = value.type === "Word"
      ? this.#expander.whole(value, from)
      : joined(value.elements.flatMap((word) => this.#expander.words(word, from)), BREAK);
    // `declare -l` and its like change the value, and braces expand in a declaration.
    const isChanged = append || index || / -\w*[ilnu]/.test(declaration) ||
      (value.type === "Word" && value.parts?.some(({ type }) => type === "BraceExpansion"));
    const exports = /^export| -\w*x/.test(declaration);
    this.#line.assign(scope, name, { ...isChanged ? derived([given]) : given, ...exports && { isExported: true } });
    if (COMMAND_VARIABLE.test(name) && !given.text.startsWith(UNKNOWN.text)) this.#code(given.text, { ...scope });
    if (/^GIT_CONFIG_/.test(name) && /alias\./i.test(given.text)) this.#line.doubt ??= "It defines an alias";
  }

  #call(body: SyntaxNode, args: Text[], scope: Scope): Text {
    this.#uncalled.delete(body);
    if (this.#running.has(body)) {
      this.#line.use([], scope.folder, ["itself"]);
      return UNKNOWN;
    }
    this.#running.add(body);
    const output = this.#line.perhaps(scope, (branch) => {
      setParameters(this.#line, branch, args);
      return this.#visit(body, branch);
    });
    this.#running.delete(body);
    return output;
  }
}

/** Adds to `line` every command that a command line, or a program with its arguments, could run in `folder`. */
export function readCommand(line: Line, command: string | readonly string[], folder: string): void {
  if (/[\0\uFDD0-\uFDD4]/.test(String(command))) line.doubt ??= "It holds a character that is not text";
  try {
    new Walker(line).read(command, { folder, variables: new Map(), input: EMPTY });
  } catch (error) {
    // The parser recurses too, and can run out of stack before any limit here is met.
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    line.doubt ??= "It is too long or too deeply nested";
  }
}

// What one simple command does: the files that it uses, what else it runs, and what it prints.
import { usesOf } from "./file-uses.ts";
import { inlineCode, INTERPRETERS, literalsIn } from "./inline-code.ts";
import { type Launch, LAUNCHERS } from "./launchers.ts";
import type { Command, Line, Scope } from "./line.ts";
import { has, type Options, programOf, readOptions, valuesOf } from "./options.ts";
import { outputOf } from "./outputs.ts";
import { BREAK, derived, EMPTY, GAP, joined, literal, sourcesOf, type Text, UNKNOWN } from "./text.ts";

const SHELL = /^(sh|bash|zsh|dash|ash|ksh|fish)$/;
const COMPUTED = "A program or a piece of code in it is computed as it runs";

/** Sets `$1` and the rest. */
export function setParameters(line: Line, scope: Scope, args: readonly Text[]): void {
  line.assign(scope, "@", joined(args, BREAK));
  for (let index = 1; index <= 9 && (index <= args.length || scope.variables.has(`${index}`)); index++) {
    line.assign(scope, `${index}`, args[index - 1] ?? UNKNOWN);
  }
}

/** A shell's own options, which `+x` and `+o name` are among. They end at its script or its code. */
function shellOptions(program: string, args: readonly Text[]): ReturnType<typeof readOptions> {
  const dashed = args.map((arg) => /^\+[a-z]+$/i.test(arg.text) ? literal(/o$/i.test(arg.text) ? "-o" : "-x") : arg);
  return readOptions(program, dashed, () => true);
}

export class Programs {
  readonly #line: Line;
  readonly #readCode: (code: string, scope: Scope) => Text;

  constructor(line: Line, readCode: (code: string, scope: Scope) => Text) {
    this.#line = line;
    this.#readCode = readCode;
  }

  /** Adds the command, and all that it launches, to the line. Gives its output. */
  run(words: readonly Text[], scope: Scope): Text {
    return words.length === 0 ? EMPTY : this.#line.nested(() => this.#run(words, scope));
  }

  #run(words: readonly Text[], scope: Scope): Text {
    const line = this.#line;
    const { places } = line;
    for (const { text } of words) line.spend(text.length);
    const [name, ...args] = words;
    const assigned = /^(\w+)=/.exec(name.text);
    if (assigned) {
      // As after `env` or `sudo`.
      line.assign(scope, assigned[1], { ...name, text: name.text.slice(assigned[0].length), isExported: true });
      return this.run(args, scope);
    }
    const program = programOf(name.text);
    if (/^$|[\uFDD0*?{]|\[./.test(program)) line.doubt ??= COMPUTED;
    const launch: Launch = LAUNCHERS.get(program)?.(program, args, scope.input) ??
      { options: SHELL.test(program) ? shellOptions(program, args) : readOptions(program, args) };
    const { options } = launch;
    const inline = inlineCode(program, options, scope.input);
    const literals = inline.map(({ text }) => literalsIn(text));
    const folder = program === "git" ? this.#gitFolder(options, scope) : scope.folder;
    const files = [...launch.uses ?? usesOf(program, options, scope.input), ...literals.flatMap(({ uses }) => uses)]
      .map(([path, access]) => {
        line.spend(folder.length);
        return { path: places.resolve(path, folder), access };
      });
    const read = files.filter(({ access }) => access === "read" || access === "move")
      .map(({ path }) => line.read(path, scope));
    const received = derived([...args, scope.input, ...read]);
    const command: Command = {
      program,
      words: words.map(({ text }) => text),
      flags: options.flags,
      operands: options.operands,
      input: scope.input.text,
      folder,
      files,
      receives: received.sources,
      runs: sourcesOf([name, ...inline]),
    };
    line.spend(scope.input.text.length / 8);
    line.commands.push(command);

    const inner = { ...scope, folder: launch.folder ? places.resolve(launch.folder, folder) : folder };
    // Only `command cd` and `builtin cd` act on this shell.
    const commandScope = program === "command" || program === "builtin" ? scope : inner;
    const outputs = [
      ...(launch.commands ?? []).filter(({ length }) => length > 0).map((each) => this.run(each, commandScope)),
      ...(launch.code ?? []).filter(({ text }) => text !== "").map((code) =>
        this.#execute(command, code, child(inner))
      ),
      ...this.#interpret(command, name, args, inline.length > 0, scope),
    ];
    this.#guess([...literals.flatMap(({ lines }) => lines), ...launch.guesses?.map(({ text }) => text) ?? []], scope);
    this.#changeShell(command, received, scope);

    const output = outputOf(command, read, received, scope, places);
    for (const { path, access } of files) {
      if (access !== "write" || /^(chmod|chown|touch)$/.test(program)) continue;
      line.contents.set(path, program === "tee" ? scope.input : derived([output]));
    }
    if (outputs.length === 0) return launch.output ?? output;
    return program === "ssh" ? output : joined(outputs);
  }

  #gitFolder(options: Options, { folder }: Scope): string {
    if (has(options, "--git-dir")) return GAP;
    return [...valuesOf(options, "-C"), ...valuesOf(options, "--work-tree")]
      .reduce((from, { text }) => this.#line.places.resolve(text, from), folder);
  }

  #execute(command: Command, code: Text, scope: Scope): Text {
    command.runs = sourcesOf([code, { text: "", sources: command.runs }]);
    return joined([this.#readCode(code.text, scope), { text: "", sources: code.sources }]);
  }

  /** Reads text that may not be shell code at all, so that a fault in it casts no doubt. */
  #guess(lines: readonly string[], scope: Scope): void {
    const { doubt } = this.#line;
    for (const code of lines) this.#readCode(code, child(scope));
    this.#line.doubt = doubt;
  }

  /** Follows the code that a shell or another interpreter is given. */
  #interpret(command: Command, name: Text, args: readonly Text[], hasInlineCode: boolean, scope: Scope): Text[] {
    const line = this.#line;
    const { program, operands } = command;
    const script = (path: string, own: Scope, isShell = true): Text[] => {
      const resolved = /^(-|\/dev\/stdin)$/.test(path) ? undefined : line.places.resolve(path, scope.folder);
      const code = resolved === undefined ? scope.input : line.contents.get(resolved) ?? EMPTY;
      // A script on disk is out of reach, unless this line wrote it.
      const isRead = isShell &&
        (resolved === undefined || resolved.startsWith("/dev/fd/") || !code.text.startsWith(GAP));
      if (isRead && code.text !== "" && !/^#!(?!.*sh\b)/.test(code.text)) {
        return [this.#execute(command, code, { ...own, input: EMPTY })];
      }
      command.runs = sourcesOf([code, { text: "", sources: command.runs }]);
      return [];
    };
    if (name.text.includes("/")) script(name.text, child(scope));
    if (program === "eval") return [this.#execute(command, joined(args, " "), scope)];
    if (program === "trap" && operands.length > 1) this.#execute(command, operands[0], { ...scope });
    if (program === "alias") this.#guess(operands.map(({ text }) => text.slice(text.indexOf("=") + 1)), scope);
    if (program === "source" || program === ".") return script(operands[0]?.text ?? "", scope);
    if (INTERPRETERS.has(program) && !hasInlineCode && !(program === "python" && has(command, "-m"))) {
      script(operands[0]?.text ?? "-", scope, false);
    }
    if (!SHELL.test(program) || has(command, "-n", "--version")) return [];
    const [first, ...rest] = shellOptions(program, args).rest;
    const own = child(scope);
    if (!has(command, "-c")) return script(has(command, "-s") ? "-" : first?.text ?? "-", own);
    if (rest.length > 0) line.assign(own, "0", rest[0]);
    if (rest.length > 1) setParameters(line, own, rest.slice(1));
    return first ? [this.#execute(command, first, own)] : [];
  }

  /** The built-in commands that change the working folder or variables. */
  #changeShell(command: Command, received: Text, scope: Scope): void {
    const line = this.#line;
    const { program, operands } = command;
    if (/^(cd|pushd|popd)$/.test(program)) {
      const target = operands[0]?.text ?? (program === "cd" ? "~" : "-");
      scope.folder = target === "-" ? GAP : line.places.resolve(target, scope.folder);
    } else if (program === "export") {
      for (const { text } of operands) {
        line.assign(scope, text, { ...scope.variables.get(text) ?? UNKNOWN, isExported: true });
      }
    } else if (/^(read|mapfile|readarray|unset)$/.test(program)) {
      for (const { text } of operands) line.assign(scope, text, received);
    } else if (program === "printf" && has(command, "-v") && operands.length > 0) {
      line.assign(scope, operands[0].text, received);
    } else if (program === "shift" || (program === "set" && has(command, "--"))) setParameters(line, scope, [UNKNOWN]);
  }
}

/** The scope of a new shell, which gets only the exported variables. */
function child(scope: Scope): Scope {
  return { ...scope, variables: new Map([...scope.variables].filter(([, { isExported }]) => isExported)) };
}

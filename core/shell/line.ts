// What is learnt about a command line while it is read.
import type { Access, Source } from "./language.ts";
import type { Options } from "./options.ts";
import type { Places } from "./places.ts";
import { derived, EMPTY, GAP, joined, type Text, UNKNOWN } from "./text.ts";

const MAX_DEPTH = 100;
const MAX_VARIABLES = 200;
/** Loops, functions and expansions multiply a line. This bounds them all, counted in characters. */
const MAX_WORK = 2_000_000;
const WORK_OF_A_STEP = 40;

export interface FileUse {
  /** Resolved. */
  path: string;
  /** Absent when the path is only named. */
  access?: Access;
}

/** One simple command, as rules see it. A redirection or a file tool's call is a command with no name. */
export interface Command extends Options {
  /** The base name, in lower case. */
  program: string;
  /** The name as it was written, and then the arguments. */
  words: readonly string[];
  input: string;
  folder: string;
  files: readonly FileUse[];
  receives: readonly Source[];
  runs: readonly Source[];
}

export type Variable = Text & { isExported?: boolean };

/** The state of one shell. `variables` is replaced and never changed, so a copy of a scope is cheap. */
export interface Scope {
  folder: string;
  variables: ReadonlyMap<string, Variable>;
  input: Text;
}

/** Reading stopped at a limit. */
export class TooComplex extends Error {}

export class Line {
  readonly places: Places;
  readonly commands: Command[] = [];
  /** What the line has written to files so far, by resolved path. */
  readonly contents = new Map<string, Text>();
  /** Why some of what it runs cannot be known. */
  doubt: string | undefined;
  /** Whether it does just what it says: it has no variable, substitution, loop or function. */
  isPlain = true;
  #work = 0;
  #depth = 0;

  constructor(places: Places) {
    this.places = places;
  }

  /** Accounts for one step that handles so many characters. */
  spend(characters = 0): void {
    this.#work += WORK_OF_A_STEP + characters;
    if (this.#work > MAX_WORK) throw new TooComplex();
  }

  nested<Result>(read: () => Result): Result {
    this.spend();
    if (++this.#depth > MAX_DEPTH) throw new TooComplex();
    const result = read();
    this.#depth--;
    return result;
  }

  /** Adds a command with no name that uses these files. */
  use(files: readonly FileUse[], folder: string, runs: readonly Source[] = []): void {
    this.commands.push({
      program: "",
      words: [],
      flags: [],
      operands: [],
      input: "",
      folder,
      files,
      receives: [],
      runs,
    });
  }

  /** What reading a file gives. */
  read(path: string, scope: Scope): Text {
    if (/^\/dev\/(stdin|fd\/0)$/.test(path)) return scope.input;
    if (path === "/dev/null") return EMPTY;
    const content = this.contents.get(path) ?? UNKNOWN;
    return this.places.classesOf(path).includes("secret")
      ? joined([content, { text: "", sources: ["secret"] }])
      : content;
  }

  assign(scope: Scope, name: string, value: Variable): void {
    this.isPlain = false;
    if (scope.variables.size >= MAX_VARIABLES) throw new TooComplex();
    this.spend(scope.variables.size);
    scope.variables = new Map(scope.variables).set(name, {
      isExported: scope.variables.get(name)?.isExported,
      ...value,
    });
  }

  /**
   * Reads a part that may not run. Whatever it changes is unknown afterwards, but for a variable that it first sets.
   */
  perhaps<Result>(scope: Scope, read: (branch: Scope) => Result): Result {
    const branch = { ...scope };
    const result = read(branch);
    if (branch.folder !== scope.folder) scope.folder = GAP;
    if (branch.variables === scope.variables) return result;
    for (const [name, value] of branch.variables) {
      const before = scope.variables.get(name);
      if (before !== value) {
        this.assign(scope, name, before && before.text !== value.text ? derived([before, value]) : value);
      }
    }
    return result;
  }
}

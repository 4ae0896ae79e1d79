// From a tool's arguments to the rules that they break. This module and the parser load only for a policy with `shell`.
import { isRecord } from "../value/is-record.ts";
import type { Place, ShellMatch, ShellRule } from "./language.ts";
import { type Command, type FileUse, Line } from "./line.ts";
import { matcher, programTest } from "./match.ts";
import { patchedFiles } from "./patch.ts";
import { Places } from "./places.ts";
import { readCommand } from "./script.ts";

/** The model chooses program names, so the index of rules by program must be bounded. */
const MAX_PROGRAMS = 2000;
/** The arguments in which hosts give a command its working folder. */
const FOLDER_ARGUMENTS = ["cwd", "workdir", "working_directory", "dir_path", "directory"];
const ORDINARY_PLACES: readonly Place[] = ["inside", "project", "temporary", "gate_folder"];

/** What a tool's argument holds. */
export type Role = "tools" | "reads" | "writes" | "patches";

export interface Judgement {
  broken: ShellRule[];
  /** Why some of what the call does cannot be known. */
  doubt?: string;
  isPreApproved: boolean;
}

function pathsIn(role: Role, value: string): string[] {
  // Hosts differ in how they tidy a path.
  return role === "patches" ? patchedFiles(value) : [value, value.trim().replace(/^file:\/\/|^@/, "")];
}

function readArgument(line: Line, role: Role, value: unknown, folder: string): void {
  const texts = [value].flat();
  if (!texts.every((text) => typeof text === "string")) {
    line.doubt ??= "The argument to check is missing or is not text";
  } else if (role === "tools") readCommand(line, typeof value === "string" ? value : texts, folder);
  else {
    const access = role === "reads" ? "read" : "edit";
    const paths = new Set(texts.flatMap((text) => pathsIn(role, text)));
    if (paths.size === 0 && role === "patches") line.doubt ??= "The patch names no file";
    line.use([...paths].map((path): FileUse => ({ path: line.places.resolve(path, folder), access })), folder);
  }
}

/**
 * Whether a command names only ordinary files of the project, or scratch space. Only then can it be approved in
 * advance.
 */
function staysHome({ folder, files, flags }: Command, places: Places): boolean {
  const values = flags.flatMap(({ value }) => value ? places.resolve(value.text, folder) : []);
  return places.classesOf(folder).includes("inside") &&
    [...files.map(({ path }) => path), ...values].every((path) =>
      path === "/dev/null" || places.classesOf(path).every((place) => ORDINARY_PLACES.includes(place))
    );
}

export class Judge {
  readonly #rules: { rule: ShellRule; concerns: (program: string) => boolean; matches?: ReturnType<typeof matcher> }[];
  readonly #approvals: ReturnType<typeof matcher>[];
  readonly #byProgram = new Map<string, number[]>();

  constructor(rules: readonly ShellRule[], preApproved: readonly ShellMatch[]) {
    this.#rules = rules.map((rule) => ({ rule, concerns: programTest(rule) }));
    this.#approvals = preApproved.map((match) => matcher(match, "approve"));
  }

  /** @param values What the arguments that the policy names hold. */
  judge(values: readonly [Role, unknown][], args: unknown, context?: Readonly<Record<string, unknown>>): Judgement {
    const places = new Places(context);
    const line = new Line(places);
    const given = isRecord(args)
      ? FOLDER_ARGUMENTS.map((name) => args[name]).find((each) => typeof each === "string")
      : "";
    for (const [role, value] of values) {
      readArgument(line, role, value, given && role !== "reads" ? places.resolve(given, places.cwd) : places.cwd);
    }
    const broken = new Set<ShellRule>();
    for (const command of line.commands) {
      for (const index of this.#rulesFor(command.program)) {
        const entry = this.#rules[index];
        if (!broken.has(entry.rule) && (entry.matches ??= matcher(entry.rule, "stop"))(command, places)) {
          broken.add(entry.rule);
        }
      }
    }
    const isPreApproved = line.isPlain && line.doubt === undefined && line.commands.length > 0 &&
      line.commands.every((command) =>
        this.#approvals.some((matches) => matches(command, places)) && staysHome(command, places)
      );
    return { broken: [...broken], doubt: line.doubt, isPreApproved };
  }

  #rulesFor(program: string): number[] {
    let indexes = this.#byProgram.get(program);
    if (indexes === undefined) {
      indexes = this.#rules.flatMap(({ concerns }, index) => concerns(program) ? index : []);
      if (this.#byProgram.size >= MAX_PROGRAMS) this.#byProgram.clear();
      if (program.length <= 64) this.#byProgram.set(program, indexes);
    }
    return indexes;
  }
}

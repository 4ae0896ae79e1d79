// Holds parsed commands against the patterns of rules.
import { matcherOf } from "../policy/arguments/regex.ts";
import { GlobSet } from "../policy/glob.ts";
import type { ShellChoice, ShellMatch, ShellPattern } from "./language.ts";
import type { Command, FileUse } from "./line.ts";
import { type Flag, programOf, spells } from "./options.ts";
import type { Places } from "./places.ts";
import { GAP } from "./text.ts";

/** Subcommands are looked for among this many operands. */
const MAX_SUBCOMMANDS = 12;

/**
 * How a pattern is read. To `stop`, one operand or path is enough. To `except`, all must fit. To `approve`, they must
 * too, and the command must start with exactly the pattern's words, since `./npm` and `git -c …` can be anything.
 */
export type Purpose = "stop" | "except" | "approve";

/** What is left of a command for the next pattern: the operands from `end` on, and the files that have fitted. */
interface Found {
  end: number;
  files: readonly FileUse[];
}

type Test = (command: Command, places: Places, found: Found) => Found | undefined;

const either = (word: string): GlobSet => new GlobSet(word.split("|"));

function flagTest(entry: string, purpose: Purpose): (flags: readonly Flag[]) => boolean {
  const groups = entry.trim().split(/\s+/).map((group) =>
    group.split("|").map((flag) => {
      const [name] = flag.split("=", 1);
      return { name, values: name === flag ? undefined : new GlobSet([flag.slice(name.length + 1)]) };
    })
  );
  // `--dry-run=false` is off, and `--dry-run=$X` may be.
  const isOn = (value = ""): boolean => !/^(false|none)$/.test(value) && (purpose === "stop" || !value.includes(GAP));
  return (flags) =>
    groups.every((group) =>
      group.some(({ name, values }) =>
        flags.some((flag) =>
          spells(flag.name, name) &&
          (values ? values.matches((flag.value ?? flag.next)?.text ?? "") : isOn(flag.value?.text))
        )
      )
    );
}

/** Gives how many operands the subcommands take up, or -1. `undefined` among `words` is `**`. */
function subcommandsEnd(words: readonly (GlobSet | undefined)[], command: Command, index = 0, at = 0): number {
  if (index === words.length) return at;
  const [word, operand] = [words[index], command.operands[at]];
  if (operand === undefined || at >= MAX_SUBCOMMANDS) return word ? -1 : subcommandsEnd(words, command, index + 1, at);
  const end = word === undefined || word.matches(operand.text)
    ? subcommandsEnd(words, command, index + 1, word ? at + 1 : at)
    : -1;
  if (end >= 0) return end;
  // After an option that is not known, a word may be that option's value.
  const maySkip = word === undefined || command.flags.some(({ next }) => next === operand);
  return maySkip ? subcommandsEnd(words, command, index, at + 1) : -1;
}

function commandTest(pattern: string, purpose: Purpose): (command: Command) => number {
  const [program, ...subcommands] = pattern.trim().split(/\s+/).map((word) => word === "**" ? undefined : either(word));
  if (purpose === "approve") {
    const startsRight = ({ words }: Command): boolean =>
      [program, ...subcommands].every((word, at) => at < words.length && (word?.matches(words[at]) ?? true));
    return (command) => startsRight(command) ? subcommands.length : -1;
  }
  return (command) =>
    program === undefined || program.matches(command.program) || program.matches(command.words[0] ?? "")
      ? subcommandsEnd(subcommands, command)
      : -1;
}

function patternTest(pattern: ShellPattern, purpose: Purpose): Test {
  const { access, paths, receives, runs, in: folders } = pattern;
  const endOf = pattern.command === undefined ? undefined : commandTest(pattern.command, purpose);
  const flags = pattern.flags?.map((entry) => flagTest(entry, purpose));
  const operands = pattern.operands && new GlobSet(pattern.operands);
  const globs = pattern.files && new GlobSet(pattern.files.map((glob) => glob.toLowerCase().replace(/^\.\//, "")));
  let findsText: ((text: string) => boolean) | undefined;
  const holds = <Item>(items: readonly Item[], fits: (item: Item) => boolean): boolean =>
    purpose === "stop" ? items.some(fits) : items.length > 0 && items.every(fits);

  return (command, places, found) => {
    const end = endOf?.(command) ?? found.end;
    if (end < 0 || (flags && !flags.some((test) => test(command.flags)))) return;
    if (receives?.every((source) => !command.receives.includes(source))) return;
    if (runs?.every((source) => !command.runs.includes(source))) return;
    if (operands && !holds(command.operands.slice(end), ({ text }) => operands.matches(text))) return;
    if (folders && !places.classesOf(command.folder).some((place) => folders.includes(place))) return;
    if (pattern.text) {
      findsText ??= matcherOf(pattern.text, false);
      if (!findsText(command.words.slice(1).join(" ")) && !findsText(command.input)) return;
    }
    if (!access && !paths && !globs) return { end, files: found.files };
    const fits = (file: FileUse): boolean =>
      (!access ||
        access.some((kind) => kind === file.access || (kind === "write" && (file.access ?? "read") !== "read"))) &&
      (!paths || places.classesOf(file.path).some((place) => paths.includes(place))) &&
      (!globs || places.spellings(file.path).some((path) => globs.matches(path)));
    // The subcommands of a program that is not known were taken for files.
    const subcommands = command.operands.slice(0, end).map(({ text }) => places.resolve(text, command.folder));
    const files = found.files.filter(({ path }) => !subcommands.includes(path));
    return holds(files, fits) ? { end, files: files.filter(fits) } : undefined;
  };
}

/** Tests whether the choice holds in some way that `accepts`. */
function choiceTest(
  { any = [{}], ...shared }: ShellChoice,
  purpose: Purpose,
): (command: Command, places: Places, found: Found, accepts?: (found: Found) => boolean) => boolean {
  const first = patternTest(shared, purpose);
  const alternatives = any.map((pattern) => patternTest(pattern, purpose));
  return (command, places, before, accepts = () => true) => {
    const common = first(command, places, before);
    return common !== undefined && alternatives.some((test) => {
      const found = test(command, places, common);
      return found !== undefined && accepts(found);
    });
  };
}

/** Tests whether a command is one that `match` describes. */
export function matcher(match: ShellMatch, purpose: Purpose): (command: Command, places: Places) => boolean {
  const holds = choiceTest(match, purpose);
  // An exception always errs on the side of stopping the command, or of not approving it.
  const excepts = match.except && choiceTest(match.except, purpose === "stop" ? "except" : "stop");
  return (command, places) =>
    holds(command, places, { end: 0, files: command.files }, (found) => !excepts?.(command, places, found));
}

/** Tests whether `match` can hold for a program at all, so that most rules need not be tried. */
export function programTest({ command, any = [{}] }: ShellMatch): (program: string) => boolean {
  const names = any.flatMap((pattern) => (pattern.command ?? command ?? "*").trim().split(/\s/, 1)[0].split("|"));
  const globs = new GlobSet(names.map((name) => name.includes("/") ? "*" : programOf(name)));
  return (program) => globs.matches(program);
}

// The language of shell rules. The packs and a policy's own rules are both written in it.

/** The classes of path, each with its meaning. A path may be in several. */
export const PLACES = {
  root: "The root folder.",
  home: "A home folder itself, or the folder that holds them.",
  other_home: "In a home folder that is not the user's, and does not hold the project.",
  system: "A main folder of the system, such as /etc or /usr/bin.",
  project: "The project's folder itself, or one that holds it.",
  repository: "The project's .git folder, or its objects, refs or logs.",
  inside: "In the project.",
  temporary: "In a temporary folder.",
  outside: "Neither in the project nor temporary.",
  device: "A disk, a partition or a volume.",
  secret: "A key, a credential store or a .env file.",
  gate: "A policy file, the gate's data, or a host's hook settings.",
  gate_folder: "A folder of the project that holds one of those.",
  unknown: "Known only when the command runs.",
} as const;
export type Place = keyof typeof PLACES;

/** What a command can do to a file. */
export const ACCESSES = {
  read: "Prints, copies or otherwise reads it.",
  write: "Changes it in any way, those below included.",
  edit: "Changes it with a file or patch tool.",
  delete: "Deletes it with all that it holds.",
  move: "Moves it away.",
  chmod: "Changes the mode or owner of all that it holds.",
} as const;
export type Access = keyof typeof ACCESSES;

/** Where text can come from. It is followed through pipes, variables and the files that the line writes. */
export const SOURCES = {
  download: "What a network client fetched.",
  decoded: "What a decoder such as base64 -d gave.",
  secret: "The content of a secret file, or the whole environment.",
  itself: "A function that calls itself, or an endless loop that starts jobs.",
} as const;
export type Source = keyof typeof SOURCES;

/** A test of one parsed command. Every key must hold, and a list holds if any of its entries does. */
export interface ShellPattern {
  /** The program and its subcommands. Each word is a glob, `a|b` is either, and `**` is any number of words. */
  command?: string;
  /** `-f` or `--force`; `--prune=now` with a value; `-d -f` for both together. */
  flags?: readonly string[];
  /** Globs for the words after `command` that are not options. */
  operands?: readonly string[];
  /** Regular expressions (RE2) for the arguments and standard input. */
  text?: readonly string[];
  /** Narrows `paths` and `files` to what the command does this to. */
  access?: readonly Access[];
  paths?: readonly Place[];
  /** Globs of paths: absolute, from `~`, or from the project's folder. */
  files?: readonly string[];
  /** The class of the working folder. */
  in?: readonly Place[];
  /** Where its arguments, its input or the files that it reads come from. */
  receives?: readonly Source[];
  /** Where the code that it runs comes from. */
  runs?: readonly Source[];
}

/** A pattern with alternatives. One of `any` must hold as well as the other keys. */
export interface ShellChoice extends ShellPattern {
  any?: readonly ShellPattern[];
}

/** Commands, less the exceptions. */
export interface ShellMatch extends ShellChoice {
  /** Its `operands`, `paths` and `files` must hold for all that the rule found, not just for one. */
  except?: ShellChoice;
}

/** Commands to stop. */
export interface ShellRule extends ShellMatch {
  /** The reason code is `SHELL:{id}`. */
  id: string;
  /** Defaults to `DENY`. */
  action?: "DENY" | "HOLD";
  /** Tells the model what to do instead. */
  message?: string;
  /** Command lines that the rule must stop, and ones that it must leave alone. They run with the policy's tests. */
  examples?: { stops?: readonly string[]; passes?: readonly string[] };
}

export interface Pack {
  description: string;
  rules: readonly ShellRule[];
}

import { parseArgs } from "node:util";
import { nearest } from "../core/mod.ts";
import { columns } from "./wording.ts";

/** A mistake of the user's. It is printed as it stands, with no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}

/** A command line that cannot be understood. */
export class UsageError extends UserError {
  override name = "UsageError";
}

export interface Option {
  description: string;
  /** The placeholder shown in help, as in `--policy FILE`. An option without one is a switch. */
  value?: string;
  default?: string;
  choices?: readonly string[];
  /** It may be given more than once, and its value is a list. Any other option is refused the second time. */
  multiple?: true;
}

type Values<Options extends Record<string, Option>> = {
  [Name in keyof Options]: Options[Name] extends { multiple: true } ? string[] | undefined
    : Options[Name] extends { default: string } ? string
    : Options[Name] extends { value: string } ? string | undefined
    : boolean | undefined;
};

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  /** What follows `tollgate NAME` in help, one line for each form. */
  usage: string[];
  /** Shown below the usage. */
  details?: string;
  options: Options;
  /** Each takes over, with options of its own, when the first argument names it. */
  subcommands?: Record<string, { summary: string; load(): Promise<Command> | Command }>;
  /** Resolves with the exit code, or nothing for 0. `operands` includes whatever follows `--`. */
  run(options: Values<Options>, operands: string[]): Promise<number | void> | number | void;
}

export function defineCommand<const Options extends Record<string, Option>>(command: Command<Options>): Command {
  // `runCommand` builds the values from these same options.
  return command as unknown as Command;
}

/** A command that is nothing but its subcommands. */
export function defineGroup(subcommands: NonNullable<Command["subcommands"]>): Command {
  const names = Object.keys(subcommands);
  return {
    usage: ["COMMAND [OPTIONS]"],
    options: {},
    subcommands,
    run(_options, [name]): never {
      throw new UsageError(`Name one of: ${names.join(", ")}.${name ? didYouMean(name, names) : ""}`);
    },
  };
}

export const POLICY_OPTION = { value: "FILE", default: "tollgate.yaml", description: "The policy file" } as const;
export const DATA_OPTION = { value: "DIR", default: ".tollgate", description: "Where the ledger is kept" } as const;
export const FORMAT_OPTION = {
  value: "FORMAT",
  default: "text",
  choices: ["text", "json"],
  description: "How to print",
} as const;

export function didYouMean(word: string, candidates: string[]): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? "" : ` Did you mean ${meant}?`;
}

function help(name: string, summary: string, { usage, details, options, subcommands }: Command): string {
  const rows = Object.entries(options).map(([flag, option]): [string, string] => [
    `--${flag} ${option.choices?.join("|") ?? option.value ?? ""}`,
    option.description + (option.default === undefined ? "" : ` (default: ${option.default})`),
  ]);
  const forms = usage.map((form) => `  tollgate ${name} ${form}`.trimEnd()).join("\n");
  const flags = columns([...rows, ["--help", "Show this help"]]);
  const commands = subcommands &&
    `Commands:\n${columns(Object.entries(subcommands).map(([name, { summary }]) => [name, summary]))}`;
  return [`${summary}.`, `Usage:\n${forms}`, commands, details, `Options:\n${flags}`].filter(Boolean).join("\n\n");
}

export async function runCommand(name: string, summary: string, command: Command, args: string[]): Promise<number> {
  const { subcommands = {} } = command;
  if (Object.hasOwn(subcommands, args[0])) {
    const { summary, load } = subcommands[args[0]];
    return runCommand(`${name} ${args[0]}`, summary, await load(), args.slice(1));
  }
  const options = Object.fromEntries(
    Object.entries(command.options).map(([flag, option]) => [
      flag,
      {
        type: option.value ? "string" as const : "boolean" as const,
        default: option.default,
        multiple: option.multiple ?? false,
      },
    ]),
  );
  const config = {
    args,
    options: { ...options, help: { type: "boolean", short: "h" } },
    allowPositionals: true,
  } as const;
  const flags = parseArgs({ ...config, strict: false, tokens: true }).tokens.filter((token) => token.kind === "option");
  if (flags.some((flag) => flag.name === "help")) {
    console.log(help(name, summary, command));
    return 0;
  }
  const given = new Set<string>();
  for (const { name: flag, rawName, value } of flags) {
    const known = Object.keys(options).map((each) => `--${each}`);
    if (!Object.hasOwn(options, flag)) throw new UsageError(`Unknown option ${rawName}.${didYouMean(rawName, known)}`);
    const { choices, multiple } = command.options[flag];
    if (given.has(flag) && !multiple) throw new UsageError(`${rawName} is given twice, and takes effect only once.`);
    given.add(flag);
    if (choices && !choices.includes(value!)) throw new UsageError(`${rawName} takes one of: ${choices.join(", ")}.`);
  }
  let parsed;
  try {
    parsed = parseArgs(config);
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
  return await command.run(parsed.values as Values<Record<string, Option>>, parsed.positionals) ?? 0;
}

// The options of the `shell` kind.
import { REGEX } from "../policy/arguments/regex.ts";
import { fieldPath, stringList, toolGlob } from "../policy/fields.ts";
import type { ListSchema, MapSchema, ObjectSchema, Schema, StringSchema } from "../policy/schema.ts";
import { ACCESSES, PLACES, SOURCES } from "./language.ts";
import { PACKS } from "./packs/index.ts";

const oneOf = (description: string, choices: Readonly<Record<string, string>>): ListSchema =>
  stringList(description, { type: "string", choices });

const FLAG: StringSchema = {
  type: "string",
  refine(entry, report): void {
    if (entry.trim().split(/[\s|]+/).every((flag) => flag.startsWith("-"))) return;
    report("invalid-name", [], `A flag starts with a dash, as in -f or --force=yes. Other words go in "operands".`);
  },
};

const PATTERN: Record<string, Schema> = {
  command: {
    type: "string",
    description: "The program and its subcommands. Each word is a glob, a|b is either, and ** is any number of words.",
    example: "git push",
    refine(command, report): void {
      if (command.trim() !== "" && !/(^|[\s|])-/.test(command)) return;
      report("invalid-name", [], `Write the program and its subcommands here. Options go in "flags".`);
    },
  },
  flags: stringList("Any of these options, anywhere. --prune=now needs that value, and -d -f needs both.", FLAG),
  operands: stringList("Globs for the words after the command that are not options."),
  text: stringList("Regular expressions (RE2) for the arguments and standard input.", REGEX),
  access: oneOf("Narrows paths and files to what the command does this to.", ACCESSES),
  paths: oneOf("Classes of the paths that it is given.", PLACES),
  files: stringList("Globs of the paths that it is given: absolute, from ~, or from the project's folder."),
  in: oneOf("Classes of the working folder.", PLACES),
  receives: oneOf("Where its arguments, its input or the files that it reads come from.", SOURCES),
  runs: oneOf("Where the code that it runs comes from.", SOURCES),
};

const CHOICE: Record<string, Schema> = {
  ...PATTERN,
  any: {
    type: "list",
    description: "Alternatives, one of which must hold as well.",
    items: { type: "object", properties: PATTERN, needsAKey: true },
  },
};

const MATCH: Record<string, Schema> = {
  ...CHOICE,
  except: { type: "object", description: "Commands to leave out.", properties: CHOICE, needsAKey: true },
};

const STOPS = { DENY: "The call is denied.", HOLD: "The call waits for a person." };
const ACTIONS = { ...STOPS, ALLOW: "The call may go on." };

const RULE: ObjectSchema = {
  type: "object",
  required: ["id"],
  example: { id: "no_forced_push", command: "git push", flags: ["--force", "-f"] },
  properties: {
    id: { type: "string", description: "The reason code is SHELL: and this.", example: "rule_name" },
    ...MATCH,
    action: { type: "string", description: "What a match gets.", choices: STOPS, default: "DENY" },
    message: { type: "string", description: "Tells the model what to do instead." },
    examples: {
      type: "object",
      description: "Command lines that run with the policy's tests.",
      needsAKey: true,
      properties: {
        stops: stringList("Lines that this rule must stop."),
        passes: stringList("Lines that this rule must leave alone."),
      },
    },
  },
  refine(rule, report): void {
    if (Object.keys(CHOICE).some((key) => key in rule)) return;
    report("missing-key", [], `This rule would match every command. Give it "command", "paths" or another test.`);
  },
};

const APPROVAL: ObjectSchema = {
  type: "object",
  required: ["command"],
  example: { command: "npm test" },
  properties: { id: { type: "string", description: "A name for the reader." }, ...MATCH },
};

const byTool = (description: string, values: Schema): MapSchema => ({
  type: "map",
  description: `${description} Without any of tools, reads, writes and patches, those of the known coding agents.`,
  keys: toolGlob("A tool glob."),
  values,
});
const ARGUMENTS = stringList("The arguments.", fieldPath("argument-path"));

export const SHELL_OPTIONS: Record<string, Schema> = {
  tools: {
    ...byTool("For each tool that runs commands, the argument that holds one.", fieldPath("argument-path")),
    example: { Bash: "command" },
  },
  reads: byTool("For each tool that reads files, the arguments that name them.", ARGUMENTS),
  writes: byTool("For each tool that changes files, the arguments that name them.", ARGUMENTS),
  patches: byTool("For each tool that applies patches, the arguments that hold one.", ARGUMENTS),
  packs: {
    ...oneOf(
      "The built-in rules to use. Without it, all of them.",
      Object.fromEntries(Object.entries(PACKS).map(([name, { description }]) => [name, description])),
    ),
    mayBeEmpty: true,
  },
  rules: { type: "list", description: "Your own rules. The strictest action of all that match wins.", items: RULE },
  actions: {
    type: "map",
    description: "Other actions for rules, by id or glob. An id wins over a glob.",
    keys: {
      type: "string",
      open: true,
      choices: Object.fromEntries(
        Object.entries(PACKS).flatMap(([name, { description, rules }]) => [
          [`${name}.*`, description],
          ...rules.map(({ id, action, message }) => [id, `${action}. ${message}`]),
        ]),
      ),
    },
    values: { type: "string", choices: ACTIONS },
    example: { "git.stash_drop": "ALLOW" },
  },
  unknown: {
    type: "string",
    description: "What a line gets if it has a syntax error, computes a program's name, or is too long or deep.",
    choices: ACTIONS,
    default: "HOLD",
  },
  pre_approve: {
    type: "list",
    description: "Where every command of a line matches one of these, a hook tells its host not to ask.",
    items: APPROVAL,
  },
};

import { type Command, defineCommand, didYouMean, UsageError } from "./command.ts";
import show from "./policy/show.ts";

/** Each is a command of its own, whose usage starts with its name. */
const SUBCOMMANDS: Record<string, Command> = { show };

const all = Object.values(SUBCOMMANDS);

export default defineCommand({
  usage: all.flatMap(({ usage }) => usage),
  details: all.map(({ details }) => details).join("\n"),
  options: Object.assign({}, ...all.map(({ options }) => options)) as Command["options"],
  run(options, [name, ...operands]) {
    const names = Object.keys(SUBCOMMANDS);
    if (name === undefined) throw new UsageError(`policy takes one of: ${names.join(", ")}.`);
    if (!names.includes(name)) throw new UsageError(`Unknown command policy ${name}.${didYouMean(name, names)}`);
    return SUBCOMMANDS[name].run(options, operands);
  },
});

// Everything that an expression can call, by name.
import { nearest } from "../suggest.ts";
import { FUNCTIONS } from "./functions.ts";
import { LOOPS } from "./loops.ts";
import { ExpressionFault, type Range } from "./syntax.ts";

/** A function or a macro, as an editor shows it. */
export interface Callable {
  name: string;
  /** Whether it is written after a value and a dot. */
  isMethod: boolean;
  usage: string;
  description: string;
}

function named<Entry extends { usage: string }>(entry: Entry): Entry & Pick<Callable, "name" | "isMethod"> {
  const [, receiver, name] = entry.usage.match(/^(\w+\.)?(\w+)/)!;
  return { ...entry, name, isMethod: receiver !== undefined };
}

export const NAMED_FUNCTIONS: (typeof FUNCTIONS[number] & Callable)[] = FUNCTIONS.map(named);
export const NAMED_LOOPS: (typeof LOOPS[number] & Callable)[] = LOOPS.map(named);

export const CALLABLES: readonly Callable[] = [
  named({ usage: "has(map.field)", description: "Whether the map has the field." }),
  ...NAMED_LOOPS,
  ...NAMED_FUNCTIONS,
  named({ usage: "cel.bind(name, value, expression)", description: "Names a value within an expression." }),
];

/** Other languages' names for what CEL has. */
const FOREIGN_NAMES = new Map(Object.entries({
  len: "size",
  length: "size",
  count: "size",
  includes: "contains",
  some: "exists",
  any: "exists",
  every: "all",
  lower: "lowerAscii",
  toLowerCase: "lowerAscii",
  upper: "upperAscii",
  toUpperCase: "upperAscii",
  getDay: "getDayOfWeek",
  float: "double",
  number: "double",
  str: "string",
  True: "true",
  False: "false",
  None: "null",
  arguments: "args",
  input: "args",
  params: "args",
}));

/** The one of `names` that `word` was meant to be, if any. */
export function meantBy(word: string, names: readonly string[]): string | undefined {
  const translated = FOREIGN_NAMES.get(word);
  return translated !== undefined && names.includes(translated) ? translated : nearest(word, names);
}

/** The fault in calling `name` in a way that nothing in the catalogue takes. */
export function unknownCall(name: string, isMethod: boolean, range: Range): ExpressionFault {
  const usages = CALLABLES.filter((each) => each.name === name).map(({ usage }) => usage);
  if (usages.length > 0) return new ExpressionFault(`Write it as ${usages.join(" or ")}.`, range);
  const suggestion = meantBy(name, CALLABLES.filter((each) => each.isMethod === isMethod).map((each) => each.name));
  const hint = suggestion ? ` Did you mean "${suggestion}"?` : "";
  return new ExpressionFault(`Unknown function "${name}".${hint}`, range, suggestion, "unknown-name");
}

// Code in another language is not understood. Only a literal that it plainly hands to a shell or opens is seen.
import type { Use } from "./file-uses.ts";
import { type Options, valuesOf } from "./options.ts";
import { table, type Text } from "./text.ts";

/** The options that give each interpreter its code. */
export const INTERPRETERS = table<string[]>({
  "python": ["-c"],
  "node|bun": ["-e", "-p", "--eval", "--print"],
  "perl|ruby": ["-e", "-E"],
  "php": ["-r"],
  "pwsh|powershell": [],
});

const CALL = /\b(\w{2,20}) ?\( ?\[?(["'`])((?:\\.|(?!\2)[^\\]){1,1000})\2(, ?["'][wa]|\)\.(?:write|unlink))?/g;
const WORD_LIST = /\(\[[^[\]\n]{1,1000}\]/g;
const RUNS = /^(system|[pP]open|exec|execSync|shell_exec|run|call|check_call|check_output|getoutput)$/;
const DELETES = /^(rmtree|rmSync|rm_rf|removeSync)$/;
const WRITES = /^((write|append)(Text)?File(Sync)?|unlink(Sync)?|remove)$/;
const READS = /^(open|Path|read(Text)?File(Sync)?)$/;

/** The code that an interpreter is given in an option, or else on its standard input. */
export function inlineCode(program: string, options: Options, input: Text): Text[] {
  if (/^[gmn]?awk$/.test(program)) return options.operands.slice(0, 1);
  if (program === "deno" && options.operands[0]?.text === "eval") return options.operands.slice(1, 2);
  const flags = INTERPRETERS.get(program);
  if (flags === undefined) return [];
  const given = options.flags.flatMap(({ name, value, next }) => flags.includes(name) && (value ?? next) || []);
  const readsInput = (options.operands[0]?.text ?? "-") === "-" && valuesOf(options, "-m").length === 0;
  return given.length === 0 && readsInput ? [input] : given;
}

/** The command lines and files that the code names in calls such as `os.system("…")` and `open("…")`. */
export function literalsIn(code: string): { lines: string[]; uses: Use[] } {
  const lines: string[] = [];
  const uses: Use[] = [];
  // A command may be given as a list of words, and a path through `expanduser`.
  const plain = code.replace(WORD_LIST, (list) => list.replace(/["'], ?["']/g, " ")).replaceAll(
    "os.path.expanduser(",
    "",
  );
  for (const [, name, , text, writeMode] of plain.matchAll(CALL)) {
    if (RUNS.test(name)) lines.push(text);
    else if (DELETES.test(name)) uses.push([text, "delete"]);
    else if (WRITES.test(name) || (/^(open|Path)$/.test(name) && writeMode)) uses.push([text, "write"]);
    else if (READS.test(name)) uses.push([text, "read"]);
  }
  return { lines, uses };
}

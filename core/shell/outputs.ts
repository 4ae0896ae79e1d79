// What a command prints, as far as its words tell.
import type { Command, Scope } from "./line.ts";
import { has } from "./options.ts";
import type { Places } from "./places.ts";
import { EMPTY, GAP, joined, literal, type Text } from "./text.ts";

const DOWNLOADER = /^(curl|wget|https?|xh|fetch|aria2c|nc|ncat|netcat|socat)$/;
const SILENT = /^(cd|true|false|:|test|\[|export|set|mkdir|sleep)$/;
/** Tools whose output is meant for `eval`. Like a script on disk, it is theirs and not the model's. */
const SHELL_SETUP =
  /^(ssh-agent|dircolors|\S*(brew|env|nm|mise|direnv|conda|mamba|opam|zoxide) (shell|env|init|hook|activate|export))/;

const unescaped = (text: string): string =>
  text.replace(/\\[nt]/g, (escape) => escape === "\\n" ? "\n" : " ").replace(/\\[x\d]/g, GAP);

function printf([format = "", ...values]: readonly string[]): string {
  let text = "";
  let used = 0;
  // The format is used again for as long as values are left.
  for (let before = -1; used > before && (before < 0 || used < values.length);) {
    if (text.length > 100_000) return GAP;
    before = used;
    text += format.replace(/%[-\d.]{0,9}[a-z]/g, () => values[used++] ?? "");
  }
  return unescaped(text);
}

function decodes(command: Command): boolean {
  const { program } = command;
  if (/^(base(32|64|nc)|openssl|gpg)$/.test(program)) return has(command, "-d", "-D", "--decode", "--decrypt");
  return program === "xxd" ? has(command, "-r") : /^(uudecode|rev)$/.test(program);
}

/**
 * @param read The content of the files that it reads.
 * @param received Unknown text, made from all that it is given.
 */
export function outputOf(command: Command, read: readonly Text[], received: Text, scope: Scope, places: Places): Text {
  const { program, words, operands } = command;
  const known = (text: string): Text => ({ text, sources: received.sources });
  if (program === "echo") {
    const text = words.slice(/^-[neE]+$/.test(words[1]) ? 2 : 1).join(" ");
    return known(`${has(command, "-e") ? unescaped(text) : text}\n`);
  }
  if (program === "printf") return known(printf(words.slice(words[1] === "--" ? 2 : 1)));
  if (program === "tee") return scope.input;
  if (program === "cat" && read.length <= 4) return read.length > 0 ? joined(read) : scope.input;
  // The whole environment holds the user's keys.
  if (/^(env|printenv|set)$/.test(program) && words.length === 1) return { text: GAP, sources: ["secret"] };
  if (program === "pwd") return literal(scope.folder);
  if (program === "mktemp") {
    return literal(has(command, "-p") ? "tmp.X" : operands[0]?.text.includes("/") ? operands[0].text : "/tmp/tmp.X");
  }
  if (operands.length === 1 && (program === "which" || /^(realpath|readlink)$/.test(program))) return operands[0];
  if (program === "command" && words[1] === "-v") return literal(words[2] ?? "");
  if (program === "git" && has(command, "--show-toplevel")) {
    return literal(places.classesOf(command.folder).includes("inside") ? places.project : command.folder);
  }
  if (program === "git" && words.length === 2 && words[1] === "ls-files") return literal("./*\n");
  if (SILENT.test(program) || SHELL_SETUP.test(`${program} ${words[1]}`)) return EMPTY;
  // A reply is not the secret that the request held.
  if (DOWNLOADER.test(program)) return { text: GAP, sources: ["download"] };
  return decodes(command) ? { text: GAP, sources: [...received.sources, "decoded"] } : received;
}

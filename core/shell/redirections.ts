import type { Redirection } from "unbash";
import type { Line, Scope } from "./line.ts";
import { EMPTY, type Text, UNKNOWN } from "./text.ts";
import type { Expander } from "./words.ts";

interface Streams {
  input: Text;
  /** The files that standard output goes to. */
  targets: { path: string; appends: boolean }[];
}

/** Adds the files that redirections open to the line, and gives the command's streams. */
export function openStreams(redirects: readonly Redirection[], line: Line, expander: Expander, scope: Scope): Streams {
  let { input } = scope;
  const targets: Streams["targets"] = [];
  for (const redirect of redirects) {
    const word = redirect.type === "HereDoc" ? redirect.body : redirect.target;
    const value = word ? expander.whole(word, scope) : EMPTY;
    const { operator, descriptor } = redirect;
    const number = descriptor?.type === "FileDescriptor" ? descriptor.value : descriptor && -1;
    if (redirect.type !== "Redirect" || operator === "<&") {
      const content = operator === "<&" ? UNKNOWN : value;
      if (number) line.contents.set(`/dev/fd/${number}`, content);
      else input = content;
      continue;
    }
    if (operator === ">&" && /^(\d+|-)$/.test(value.text)) continue;
    const path = line.places.resolve(value.text, scope.folder);
    if (operator[0] === "<" && !number) input = line.read(path, scope);
    if (/^\/dev\/(null|std(in|out|err)|tty|fd\/\d+)$/.test(path)) continue;
    line.use([{ path, access: operator === "<" ? "read" : "write" }], scope.folder);
    if (operator[0] !== "<" && (number ?? 1) === 1) targets.push({ path, appends: operator.endsWith(">>") });
  }
  return { input, targets };
}

// Finds the names in a map of credentials: between braces, below a key of YAML, or in a section of TOML or INI.
import { anyOf, matchEnd, pattern } from "../rule.ts";
import { GAP, NEXT_LINE } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import type { Span } from "../types.ts";
import { IN_RESOURCE } from "./operators.ts";
import { linesBelow } from "./yaml.ts";

/** Each pattern for an opening starts where the map's name ends. */
const OPENS_BRACES = pattern(
  "y",
  anyOf(
    /["']?(?:: [\w[\]<>, ]{1,40})? {0,16}(?:=>?|:)/,
    IN_RESOURCE + /(?:data|data_json|secret_string) {1,40}=/.source,
  ),
  / ?(?:(?:dict|array|jsonencode)\(\{?|\[?\s{0,40}\{|\[)/,
);
const OPENS_BLOCK = /["']?:[ \t]{0,40}(?:#[^\n]{0,120})?[\r$]?(?=\n)/y;
const OPENS_SECTION = pattern("y", /(?<=\[[\w.-]{1,64})\]/, `(?=${NEXT_LINE})`);

const NAME = /["']?([\w.@-]{1,64})(?=["']?[ \t]{0,40}[:=])/.source;
const ITEM = pattern("dy", "(?:- )?", NAME);
/** In a list of maps, the next one goes on where one ends. */
const ENTRY = pattern("dy", `(?:${GAP}\\},${GAP}\\{)?`, GAP, NAME);
/** Its value may be a map or a list of its own, whose members tell nothing. */
const REST_OF_ENTRY = pattern(
  "y",
  /["']?/,
  anyOf(/"[^"\n]{0,512}"|'[^'\n]{0,512}'|\{[^{}]{0,1000}\}|\[[^[\]]{0,1000}\]|\([^()\n]{0,200}\)/, /[^\n,{}[\]()]/),
  "{0,600},?",
);
const COMMENTS = pattern("y", `(?:${GAP}(?:#|//|;)[^\\n]{0,200}){0,8}`);
const REST_OF_LINE = /[^\r\n]{0,2000}/y;

function nameAt(sticky: RegExp, text: string, position: number): Span | undefined {
  sticky.lastIndex = position;
  return sticky.exec(text)?.indices?.[1];
}

/** Where the members' names lie, in the map whose own name ends at `nameEnd`. */
export function membersOf(view: View, nameEnd: number): Span[] {
  const { text } = view;
  const names: Span[] = [];
  const newline = matchEnd(OPENS_BLOCK, text, nameEnd);
  if (newline) {
    const lines = linesBelow(view, newline);
    for (const { start, indent } of lines) {
      const name = indent === lines[0].indent && nameAt(ITEM, text, start);
      if (name) names.push(name);
    }
    return names;
  }
  const section = matchEnd(OPENS_SECTION, text, nameEnd);
  let end = section || matchEnd(OPENS_BRACES, text, nameEnd);
  for (let name; end > 0 && (name = nameAt(ENTRY, text, matchEnd(COMMENTS, text, end)));) {
    names.push(name);
    end = matchEnd(section ? REST_OF_LINE : REST_OF_ENTRY, text, name[1]);
    view.needs(end);
  }
  return names;
}

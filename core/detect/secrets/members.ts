// Finds the names in a map of credentials: between braces, below a key of YAML, or in a section of TOML or INI.
import { anyOf, capturedAt, holdsAt, matchEnd, pattern } from "../rule.ts";
import { LINE_START } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import { IN_RESOURCE } from "./operators.ts";
import { STARTS_SETTING } from "./whole-word.ts";
import { linesBelow } from "./yaml.ts";

/** Each pattern for an opening starts where the map's name ends. */
const OPENS_BRACES = pattern(
  "y",
  anyOf(/["']?(?:: [\w[\]<>, ]{1,40})? {0,16}(?::?=>?|:)/, `${IN_RESOURCE}(?:data|data_json|secret_string) {1,40}=`),
  / ?(?:(?:dict|array|jsonencode)(?=\()|(?:map\[string\]string|["']?)(?=[{[](?!"[,}\]])))/,
);
const OPENS_BLOCK =
  /(?<!\b(?:class|in|if|not) [\w.]{1,64})["']?:(?: &\w{1,40})?[ \t]{0,40}(?:#[^\n]{0,120})?[\r$]?(?=\n)/y;
const OPENS_SECTION = pattern("y", `(?<=${LINE_START}\\[[\\w.-]{1,64})`, /\]\r?(?=\n)/);

/** It is not the hour in a log's time. */
const NAME = /(?<=[\s[{(,]["']?)(?![\dT-]{2,13}:\d\d:)([\w.@+-]{1,64})(?=["']?[ \t]{0,40}[:=](?![{(]))/.source;
/** `passwords.admin=…` or `passwords["admin"] = …`. */
const ONE_MEMBER =
  /(?<!=[\w.-]{1,64})(?:\.(?=[\w-]{1,64}(?:[=:]| = ["']))|\[["'](?=[\w.@+-]{1,64}["']\] ?=))([\w.@+-]+)/dy;
const BLOCK_ITEM = pattern("dy", /(?:- )?["']?/, NAME, /(?=["']?:)/);
/** A name, a bracket, or a string or a comment, in which neither counts. */
const TOKEN = pattern(
  "dg",
  anyOf(`["']?${NAME}["']?`, /[[\]{}()]|"[^"\n]{0,4000}"|'[^'\n]{0,4000}'|(?<=\s)(?:#|\/\/|;)[^\n]*/),
);
const LONGEST_MAP = 65536;

/** Takes a member's name, and gives the end of its value or 0. `isInRecord` says that a list lies between the map and it. */
type Take = (start: number, end: number, isInRecord?: boolean) => number;

function readBlock(view: View, newline: number, take: Take): number {
  const lines = linesBelow(view, newline);
  let listIndent = Infinity;
  for (const { start, indent } of lines) {
    if (indent < listIndent) listIndent = view.text[start] === "-" ? indent : Infinity;
    const name = capturedAt(BLOCK_ITEM, view.text, start);
    if (name) take(...name, indent >= listIndent);
  }
  return lines.at(-1)?.end ?? 0;
}

/** Reads up to where the bracket at `start` closes, or the next section opens. */
function readEntries(view: View, start: number, isSection: boolean, take: Take): number {
  const { text } = view;
  // A quote that is escaped less than the first line break or quote closes a string that holds the map.
  const escapeWidth = view.widthAt(isSection ? start : start + 1);
  let end = start, depth = 0, listDepth = Infinity;
  for (let token; end - start < LONGEST_MAP && (TOKEN.lastIndex = end, token = TOKEN.exec(text));) {
    end = TOKEN.lastIndex;
    if (token[0][0] === '"' && view.widthAt(token.index) < escapeWidth) return end;
    if (token[1]) {
      // A line of a log may follow what reads as a section's heading.
      if (depth > 0 || holdsAt(STARTS_SETTING, text, token.index)) take(...token.indices![1]!, depth > listDepth);
    } else if ("[{(".includes(token[0])) {
      if (isSection && depth === 0 && !holdsAt(/(?<=[=:] ?)/y, text, token.index)) return end;
      if (++depth < listDepth && token[0] === "[") listDepth = depth;
    } else if ("]})".includes(token[0])) {
      if (--depth < listDepth) listDepth = Infinity;
      if (depth === 0 && !isSection) return end;
    }
  }
  if (end - start >= LONGEST_MAP) return end;
  view.needs(view.length);
  return view.length;
}

/** Hands over the members of the map whose own name ends at `nameEnd`, and gives the offset up to which it has read. */
export function readMembers(view: View, nameEnd: number, take: Take): number {
  const { text } = view;
  const only = capturedAt(ONE_MEMBER, text, nameEnd);
  if (only) return take(...only);
  const newline = matchEnd(OPENS_BLOCK, text, nameEnd);
  if (newline) return readBlock(view, newline, take);
  const section = matchEnd(OPENS_SECTION, text, nameEnd);
  const start = section || matchEnd(OPENS_BRACES, text, nameEnd);
  return start && readEntries(view, start, section > 0, take);
}

// The slips that people make in a policy's layout and punctuation, each with the edits that would undo it.
import type { Repair } from "../problem.ts";
import { type Edit, insertion, type Span } from "../source.ts";
import { columnOf, isItem, type Line } from "./lines.ts";

/** What may have gone wrong at a span. */
export interface Guess extends Span, Repair {
  message: string;
}

const MAX_SHIFT = 4;
const KEY = /^[^\s[{][^:]*:(\s|$)/;

const guess = ({ start, end }: Span, message: string, title: string, edits: Edit[]): Guess => ({
  start,
  end,
  message,
  title,
  edits,
});

const nameOf = ({ body }: Line): string => `"${body.length > 24 ? `${body.slice(0, 24)}…` : body}"`;

function reindent({ start, indent }: Line, by: number, then = ""): Edit {
  return { start: start - Math.min(indent, Math.max(0, -by)), end: start, text: " ".repeat(Math.max(0, by)) + then };
}

/** The lines after `line`, up to the first that is indented less than `indent`. */
function following(lines: Line[], line: Line, indent: number): Line[] {
  const rest = lines.slice(lines.indexOf(line) + 1);
  const end = rest.findIndex((each) => each.indent < indent);
  return end < 0 ? rest : rest.slice(0, end);
}

/** The line alone, with what is under it, or with those after it too, moved to a column that others use. */
export function wrongIndents(line: Line, lines: Line[]): Guess[] {
  if (!isItem(line) && !KEY.test(line.bare)) return [];
  const before = lines[lines.indexOf(line) - 1];
  const columns = new Set([0, ...lines.flatMap((each) => [each.indent, columnOf(each)])]);
  if (before?.bare.endsWith(":")) columns.add(columnOf(before) + 2);
  const groups = [[], following(lines, line, line.indent + 1), following(lines, line, line.indent)]
    .filter((group, index, all) => group.length !== all[index - 1]?.length);
  const shifts = [...columns].map((column) => column - line.indent)
    .filter((by) => by !== 0 && (Math.abs(by) <= MAX_SHIFT || line.indent === 0 || by === -line.indent));
  return groups.flatMap((group) =>
    shifts.map((by) => {
      const spaces = Math.abs(by) === 1 ? "1 space" : `${Math.abs(by)} spaces`;
      const what = nameOf(line) + (group.length > 0 ? ` and ${group.length} more` : "");
      return guess(
        line,
        `This line is indented ${spaces} too ${by < 0 ? "far" : "little"}.`,
        `Move ${what} ${spaces} to the ${by < 0 ? "left" : "right"}`,
        [line, ...group].map((each) => reindent(each, by)),
      );
    })
  );
}

export function lostDashes(line: Line, lines: Line[]): Guess[] {
  if (isItem(line)) return [];
  const dashed = (edits: Edit[]) =>
    guess(line, "This entry of a list lacks its dash.", `Add a dash before ${nameOf(line)}`, edits);
  if (line.body[0] === "-") {
    return [guess(line, "A dash needs a space after it.", "Add the space", [insertion(line.start + 1, " ")])];
  }
  // A lone word among keys is a key that is being typed.
  const before = lines[lines.indexOf(line) - 1]?.bare ?? "";
  if (!KEY.test(line.bare) && line.bare[0] !== "{" && KEY.test(before) && !before.endsWith(":")) return [];
  // Where no room was left for the dash, the rest of the entry moves too. A repeated key starts the next entry.
  const keyOf = ({ bare }: Line) => bare.match(KEY)?.[0];
  const rest = following(lines, line, line.indent);
  const nextItem = rest.findIndex((each) => each.indent === line.indent && isItem(each));
  const whole = [line, ...nextItem < 0 ? rest : rest.slice(0, nextItem)].map((each) =>
    each.indent === line.indent && keyOf(each) === keyOf(line) ? reindent(each, 0, "- ") : reindent(each, 2)
  );
  const alone = [0, 1, 2].filter((by) => by <= line.indent).map((by) => [reindent(line, -by, "- ")]);
  return [...alone, whole].map(dashed);
}

const ENDS = /(?<=[^\s])(?=\s*([,\]}]|:\s|$))/g;
const STARTS = /(?<=^|[:,[{]\s*|^-\s+)(?=[^\s]|$)/g;

/** For each mark: where it could have stood, and what it is called. */
const MARKS: Record<string, [places: RegExp[], name: string]> = {
  "]": [[ENDS], "closing ]"],
  "}": [[ENDS], "closing }"],
  "[": [[STARTS], "opening ["],
  "{": [[STARTS], "opening {"],
  '"': [[ENDS, STARTS], 'quotation mark (")'],
  "'": [[ENDS, STARTS], "quotation mark (')"],
  ",": [[/(?<=["'\]}\w])(?=\s|$)/g], "comma"],
  ":": [[/(?<=(^(- +)?|[{,] *)\w+|")(?= +\S)|(?<=^(- +)?[\w.]+)$/g], "colon"],
};

export const JSON_MARKS: string[] = Object.keys(MARKS).filter((mark) => mark !== "'");

/** The brackets and quotation marks that some lines have too few of. */
export function lostFrom(lines: Line[]): string[] {
  const bare = lines.map((line) => line.bare).join("\n");
  const count = (mark: string) => bare.split(mark).length;
  const brackets = ["[]", "][", "{}", "}{"].filter(([mark, other]) => count(mark) < count(other)).map(([mark]) => mark);
  return [...brackets, ...['"', "'"].filter((mark) => bare.replace(/\b'\b/g, "").includes(mark))];
}

export function lostMarks(line: Line, marks: string[]): Guess[] {
  return marks.flatMap((mark) => {
    const [places, name] = MARKS[mark];
    return places.flatMap((place) => [...line.body.matchAll(place)]).map(({ index }) => {
      const before = line.body.slice(0, index).match(/[^\s[{]{0,30}$/)![0];
      const word = before || line.body.slice(index).match(/^[^\s,]{0,30}/)![0];
      const start = line.start + index - before.length;
      const text = mark === "}" && line.bare.includes("{ ") ? " }" : mark;
      const space = line.body[index - 1] === ":" && index === line.body.length ? " " : "";
      const where = word ? ` ${before ? "after" : "before"} ${word}` : "";
      const edits = [insertion(line.start + index, space + text)];
      const span = word ? { start, end: start + word.length } : line;
      return guess(span, `The ${name} is missing${where}.`, `Add the ${name}${where}`, edits);
    });
  });
}

const singleQuoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** A value that YAML takes apart, such as a pattern with braces or an expression with a colon. */
export function unprotectedValues(line: Line): Guess[] {
  const message = "YAML reads some of this value's characters as its own. Put the value in quotes.";
  const rewriting = (place: RegExp, write: (value: string) => string, said = message, title = "Put it in quotes") =>
    [...line.body.matchAll(place)].map(({ 1: value, indices }) => {
      const [start, end] = indices![1]!.map((index) => line.start + index);
      return guess({ start, end }, said, title, [{ start, end, text: write(value) }]);
    });
  const eachItem = (items: string) =>
    items.split(", ").map((item) => /^["']|^[\w ]*$/.test(item) ? item : singleQuoted(item)).join(", ");
  return [
    ...rewriting(/^(?:- +)?\w+: +(.+)/dg, singleQuoted),
    ...rewriting(/^- +(?!\w+: )(.+)/dg, singleQuoted),
    ...rewriting(/: \[(.+?)\](?=[ }]*$|[ }]*, \w+: )/dg, eachItem),
    ...rewriting(/: +([^\s[{(].*, .*)/dg, (items) => `[${items}]`, "A list needs brackets.", "Put it in brackets"),
    ...rewriting(/(?:^(?:- +)?|[{,] *)\w+(:)\S/dg, () => ": ", "A colon needs a space after it.", "Add the space"),
  ];
}

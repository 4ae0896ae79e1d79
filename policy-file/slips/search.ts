// Finds the slip behind a fault, by undoing each likely one and seeing which leaves the best policy.
import { validatePolicy } from "../../core/policy/mod.ts";
import { type DataFormat, parsePolicy } from "../parse.ts";
import { applyEdits, type Edit, type SourceNode } from "../source.ts";
import { type Guess, JSON_MARKS, lostDashes, lostFrom, lostMarks, unprotectedValues, wrongIndents } from "./guesses.ts";
import { columnOf, contentLines, type Line, MAX_LINE, surroundings, suspects } from "./lines.ts";

/** How much text one search may parse. Past it, the search gives up. */
const MAX_PARSED = 400_000;
const JSON_LINES_BACK = 4;

/** What a text comes to, with some edits made. */
export interface Outcome {
  /** `Infinity` if it does not parse. */
  faults: number;
  /** Equal for texts that hold the same policy. */
  meaning?: string;
  /** How far its indents are from the usual two spaces. */
  untidiness: number;
}

const UNREADABLE: Outcome = { faults: Infinity, untidiness: 0 };

/** Values that run on to another line, as one does when it swallows the entry below. */
function runOnValues(text: string, { entries, items, reference, start, end }: SourceNode): number {
  if (reference) return 0;
  const parts = items ?? entries?.map(({ node }) => node);
  if (parts) return parts.reduce((sum, part) => sum + runOnValues(text, part), 0);
  return Number(/^[^|>].*[\r\n]/.test(text.slice(start, end)));
}

function untidinessOf(text: string): number {
  const lines = contentLines(text);
  const steps = lines.slice(1).flatMap(({ indent }, above) =>
    lines[above].bare.endsWith(":") ? indent - columnOf(lines[above]) : []
  );
  return steps.reduce((sum, step) => sum + (step === 0 ? 0.5 : Math.abs(step - 2)), 0);
}

function judge(value: unknown): Pick<Outcome, "faults" | "meaning"> {
  const faults = validatePolicy(value).filter(({ severity, code }) => severity === "error" || code === "joined-names");
  return { faults: faults.length, meaning: JSON.stringify(value) };
}

function outcomeOf(text: string, format: DataFormat): Outcome {
  if (format === "json") {
    try {
      return { ...judge(JSON.parse(text.trim())), untidiness: 0 };
    } catch {
      return UNREADABLE;
    }
  }
  const { roots: [root], problems, damage } = parsePolicy(text, format);
  // A list in place of the whole policy has one fault, but only because it hides the rest.
  if (!root?.entries || damage) return UNREADABLE;
  const { faults, meaning } = judge(root.value);
  return { faults: faults + problems.length + runOnValues(text, root), meaning, untidiness: untidinessOf(text) };
}

/** The part of a text around a fault. Edits are tried on this alone, so a long file costs no more than a short one. */
export class Scene {
  readonly #format: DataFormat;
  readonly #lines: Line[];
  readonly #at: number;
  readonly #excerpt: string;
  /** What to add to an offset in the file to get one in the excerpt. */
  readonly #shift: number;

  constructor(text: string, format: DataFormat, offset: number) {
    const lines = contentLines(text);
    const at = Math.max(0, lines.findLastIndex(({ start, indent }) => start - indent <= offset));
    const { heading, part } = format === "json" ? { part: lines, heading: undefined } : surroundings(lines, at);
    const start = part[0] ? part[0].start - part[0].indent : 0;
    const head = heading ? `${heading.body}\n` : "";
    this.#format = format;
    this.#lines = part;
    this.#at = part.indexOf(lines[at]);
    this.#excerpt = head + text.slice(start, part.at(-1)?.end);
    this.#shift = head.length - start;
  }

  outcome(edits: Edit[]): Outcome {
    const moved = edits.map((edit) => ({ ...edit, start: edit.start + this.#shift, end: edit.end + this.#shift }));
    return outcomeOf(applyEdits(this.#excerpt, moved), this.#format);
  }

  /** The guesses that mend the most, one for each policy that they lead to. A lone one that mends all is sure. */
  slips(): (Guess & Outcome)[] {
    const guesses = this.#guesses();
    // JSON's parser is some thirty times as quick.
    if (guesses.length * this.#excerpt.length > MAX_PARSED * (this.#format === "json" ? 30 : 1)) return [];
    const before = this.outcome([]).faults;
    const tried = guesses.map((guess) => ({ ...guess, ...this.outcome(guess.edits) }))
      .filter(({ faults }) => faults < before)
      .sort((a, b) => a.faults - b.faults || a.untidiness - b.untidiness || a.edits.length - b.edits.length);
    const best = tried.filter(({ faults }) => faults === tried[0].faults)
      .filter(({ meaning }, index, all) => all.findIndex((other) => other.meaning === meaning) === index);
    return best.map((slip) => ({ ...slip, isSure: best.length === 1 && slip.faults === 0 }));
  }

  #guesses(): Guess[] {
    const [lines, at] = [this.#lines, this.#at];
    const isShort = ({ body }: Line) => body.length <= MAX_LINE;
    if (this.#format === "json") {
      const before = lines.slice(0, at + 1).reverse()
        .filter(({ bare }, back) => back <= JSON_LINES_BACK || bare.endsWith(":"));
      return before.filter(isShort).flatMap((line) => lostMarks(line, JSON_MARKS));
    }
    const near = suspects(lines, at).filter(isShort);
    const lost = lostFrom(lines);
    // A bracket may be lost from a line that looks whole, if its partner is on another.
    const marksOf = (line: Line) => lost.filter((mark) => near.includes(line) || lostFrom([line]).includes(mark));
    const isWhole = (line: Line) => lostFrom([line]).length === 0;
    // A lone word with nothing under it is a key that is being typed.
    const mayLackColon = (line: Line) =>
      line.bare.includes(" ") ? !line.bare.includes(": ") : lines[lines.indexOf(line) + 1]?.indent > line.indent;
    return [
      ...lines.filter(isShort).flatMap((line) => lostMarks(line, marksOf(line))),
      ...near.flatMap((line) => [...lostDashes(line, lines), ...wrongIndents(line, lines)]),
      ...near.slice(0, 2).filter(isWhole).flatMap((line) => [
        ...lostMarks(line, /[[{]/.test(line.bare) ? [",", ":"] : mayLackColon(line) ? [":"] : []),
        ...line === lines[at] ? unprotectedValues(line) : [],
      ]),
    ];
  }
}

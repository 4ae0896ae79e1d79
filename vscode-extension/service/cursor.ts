// Finds what may be typed at the cursor, by writing a marker there in each form that the text might be about to take.
import type { Schema } from "../../core/policy/mod.ts";
import { parsePolicy } from "../../policy-file/parse.ts";
import { schemaAt } from "../../policy-file/schema-at.ts";
import { parseScript } from "../../policy-file/script/parse-script.ts";
import { follow, lineAt, type SourceNode, type Span } from "../../policy-file/source.ts";
import type { OpenFile } from "./open-file.ts";
import { findWord, type Word } from "./search.ts";
import { quoteAt } from "./write-value.ts";

export const MARKER = "\u2038cursor";

const TOKEN = /(?<=^|\s)(#|\/\/).*|"(?:[^"\\]|\\.)*("?)|'[^']*('?)|(?:[^\s,:[\]{}()]|\[\](?=\.))+/g;

/** What stands around a completion: `before` and `after` are inserted with it, `probe` only while looking. */
interface Form {
  before: string;
  after: string;
  probe: string;
}

export interface Cursor extends Word {
  /** The document, with `MARKER` at `path`. */
  root: SourceNode;
  /** For a key, that of the object that it is in. */
  schema: Schema;
  /** What a completion replaces. */
  span: Span;
  quote: string;
  form: Form;
}

function tokenAt(text: string, offset: number): Span | undefined {
  const line = lineAt(text, offset);
  for (
    const { 0: token, 1: comment, 2: double, 3: single, index } of text.slice(line.start, line.end).matchAll(TOKEN)
  ) {
    const [start, end] = [line.start + index, line.start + index + token.length];
    if (offset < start || offset > end) continue;
    if (comment || ((double || single) && offset === end)) return undefined;
    return { start, end: (double ?? single) === "" ? offset : end };
  }
  return { start: offset, end: offset };
}

const form = (before = "", after = "", probe = ""): Form => ({ before, after, probe });

function formsAt({ text, syntax }: OpenFile, { start, end }: Span): Form[] {
  const line = lineAt(text, start);
  const [head, tail] = [text.slice(line.start, start), text.slice(end, line.end)];
  if (/^\s*:/.test(tail)) return [form()];
  if (syntax !== "yaml") {
    const comma = /^\s*["'\w{]/.test(text.slice(end)) ? "," : "";
    const wrapped = [form("[", `]${comma}`), form("{ ", ` }${comma}`, ": 0")];
    return [form("", comma), form("", comma, ": 0"), ...wrapped];
  }
  if (/^\s*(-\s+)*$/.test(head) && /^\s*(#|$)/.test(tail)) {
    return [form("", "", ":"), form("- ", "", ":"), form(), form("- "), form("{ ", " }")];
  }
  const space = head.endsWith(":") ? " " : "";
  return [form(space), form(`${space}[`, "]"), form(`${space}{ `, " }")];
}

const HAS_KEYS = ["object", "map", "variant", "json"];
const IS_PLAIN = ["string", "number", "integer", "boolean"];

/** YAML also reads `[key: value]` and a bare `key: value` as objects, which more keys would break or JSON lacks. */
function takesKeys({ syntax }: OpenFile, marked: string, { isBlock, start }: SourceNode): boolean {
  return syntax === "script" || (isBlock ? syntax === "yaml" : marked[start] === "{");
}

function schemaFor(root: SourceNode, { path, isKey }: Word): Schema | undefined {
  const holder = schemaAt(root.value, path.slice(0, -1));
  if (isKey) return HAS_KEYS.includes(holder?.type ?? "") ? holder : undefined;
  if (holder?.type === "variant") return path.at(-1) === "type" ? holder : undefined;
  const schema = schemaAt(root.value, path);
  return IS_PLAIN.includes(schema?.type ?? "") ? schema : undefined;
}

/** The first of `forms` in which the marker stands where the schema takes something. */
function cursorIn(file: OpenFile, span: Span, forms: Form[]): Cursor | undefined {
  const { text, syntax, path } = file;
  const quote = quoteAt(text, span.start);
  let fallback: Cursor | undefined;
  for (const [attempt, form] of forms.entries()) {
    const marked = `${text.slice(0, span.start)}${form.before}"${MARKER}"${form.probe}${form.after}${
      text.slice(span.end)
    }`;
    // JSON is read as the YAML that it also is, which forgives a key with no value.
    const { roots, problems, damage } = syntax === "script" ? parseScript(marked, path) : parsePolicy(marked, "yaml");
    const words = roots.map((root) => findWord(root, ({ value }) => value === MARKER));
    // Most of a script is no policy, in any form.
    if (syntax === "script" && attempt === 0 && problems.length === 0 && !words.some(Boolean)) break;
    for (const [index, word] of words.entries()) {
      const root = roots[index];
      const schema = word && schemaFor(root, word);
      if (!schema || (word.isKey && !takesKeys(file, marked, follow(root, word.path).parent!))) continue;
      const cursor = { ...word, root, schema, span, quote, form };
      if (!damage || span.start < damage.start || span.start > damage.end) return cursor;
      fallback ??= cursor;
    }
  }
  return fallback;
}

/** What the word at `offset` may become. Under a dash, that is a new entry or a key of the entry above. */
export function findCursors(file: OpenFile, offset: number): Cursor[] {
  const { text, syntax } = file;
  const span = tokenAt(text, offset);
  const word = span && text.slice(span.start, span.end);
  // A script's member names are the language's own to complete.
  if (!span || (syntax === "script" && !quoteAt(text, span.start) && word!.includes("."))) return [];
  const cursor = cursorIn(file, span, formsAt(file, span));
  // After `- type: …`, Enter leaves the caret under the dash, where no key can stand.
  const isUnderDash = cursor?.form.before === "- " && cursor.isKey && /^\w/.test(word!);
  const key = isUnderDash ? cursorIn(file, span, [form("  ", "", ":")]) : undefined;
  return [key, cursor].filter((each) => each !== undefined);
}

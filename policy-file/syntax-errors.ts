import type { YAMLError } from "yaml";
import { fileProblem, type Problem, sureRepair } from "./problem.ts";

const JSON_TOKEN = /\s+|"(?:[^"\\\n]|\\.)*"?|(,)(?=\s*[\]}])|[,:[\]{}]|(\/[/*].*|#.*)|([^\s,:[\]{}"]+)/g;
const JSON_LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$/;

/** The first thing that the YAML parser would read, but that JSON does not have. */
export function findNonJson(text: string): Problem | undefined {
  for (const { 0: token, 1: comma, 2: comment, 3: word, index: start } of text.matchAll(JSON_TOKEN)) {
    const span = { start, end: start + token.length };
    if (comment) return fileProblem("syntax-error", "JSON has no comments. A YAML policy can have them.", span);
    if (comma) {
      const problem = fileProblem("syntax-error", "JSON has no comma after the last entry.", span);
      return { ...problem, repairs: sureRepair("Remove the comma", { ...span, text: "" }) };
    }
    if (word && !JSON_LITERAL.test(word)) {
      return fileProblem("syntax-error", "This is not JSON. Strings and keys go in double quotes.", span);
    }
  }
  try {
    // An empty file has a clearer fault: it holds no policy.
    JSON.parse(text.trim() ? text.replace(/^\ufeff/, " ") : "null");
  } catch (error) {
    // Only the forms of the message that give a position are sure not to quote the text.
    const [, cause = "This is not valid JSON", position] =
      String(error).match(/: (.+?)(?: in JSON)? at position (\d+)/) ?? [];
    const start = Math.max(0, Math.min(Number(position ?? Infinity), text.trimEnd().length - 1));
    return fileProblem("syntax-error", `${cause}.`, { start, end: Math.min(start + 1, text.length) });
  }
}

/** The first no-break space that stands for an indent, or for the space after a dash or a key. */
export function findNoBreakSpace(text: string): Problem | undefined {
  const match = /^[ -]*(?:\w+:)?\xa0/m.exec(text);
  if (!match) return undefined;
  const end = match.index + match[0].length;
  const message = "This is a no-break space (U+00A0), as pasted text often has. Replace each with a plain space.";
  return fileProblem("syntax-error", message, { start: end - 1, end });
}

/** The lines of backticks that come along when a policy is copied from Markdown. */
export function findFence(text: string): Problem | undefined {
  const edits = [...text.matchAll(/(?<=^\ufeff?)```+\w* *(?:\r\n?|\n|$)/gm)]
    .map(({ 0: line, index }) => ({ start: index, end: index + line.length, text: "" }));
  if (edits.length === 0) return undefined;
  const [{ start }] = edits;
  const message = "This is a Markdown fence. A policy file holds only what is inside it.";
  const repairs = [{ title: "Take the policy out of its fence", edits, isSure: edits.length <= 2 }];
  return { ...fileProblem("syntax-error", message, { start, end: start + 3 }), repairs };
}

export const NO_TAGS = "YAML reads a word that starts with ! as a tag. Put the value in quotes.";
const NO_COLON = "Expected `key: value`. Check for a missing colon, or a missing space after it.";

const PLAIN_WORDS: Partial<Record<YAMLError["code"], string>> = {
  MULTIPLE_DOCS: "A policy file holds one document. Remove this `---`, or move what follows to a file of its own.",
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs.",
  TAG_RESOLVE_FAILED: NO_TAGS,
  BAD_DQ_ESCAPE: "In double quotes a backslash starts an escape. Double it, or use single quotes.",
  BLOCK_AS_IMPLICIT_KEY: "A key cannot start here. Check the indentation, or quote a value that holds a colon.",
  MULTILINE_IMPLICIT_KEY: NO_COLON,
  BAD_INDENT: "This line does not line up with those above it, or a bracket above it is not closed.",
  UNEXPECTED_TOKEN: "This cannot stand here. Check the brackets, quotes and indentation, or put the value in quotes.",
  RESOURCE_EXHAUSTION: "The file is nested too deeply.",
};

export function describeYamlError(text: string, { code, message, pos: [from, to] }: YAMLError): Problem {
  // What is missing at the end of the file is missing after its last character.
  const start = Math.min(from, Math.max(0, text.trimEnd().length - 1));
  const end = start + Math.max(1, text.slice(start, to).search(/[\r\n]|$/));
  const plain = message.startsWith("Implicit map keys") ? NO_COLON : PLAIN_WORDS[code];
  const problem = fileProblem("syntax-error", plain ?? message.replace(/\.?$/, "."), { start, end });
  if (code !== "BAD_DQ_ESCAPE") return problem;
  return { ...problem, repairs: sureRepair("Double the backslash", { start, end: start, text: "\\" }) };
}

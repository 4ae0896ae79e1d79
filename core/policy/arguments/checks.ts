import type { CallContext } from "../../records.ts";
import { canonicalJson } from "../../value/canonical-json.ts";
import { stringifyJson } from "../../value/stringify-json.ts";
import { eachLeaf } from "../../value/leaves.ts";
import { stringList } from "../fields.ts";
import type { NumberSchema, Schema } from "../schema.ts";
import { isRecord } from "../../value/is-record.ts";
import { FOLDER, outsideTest, withinTest } from "./path-within.ts";
import { matcherOf, REGEX } from "./regex.ts";
import { HOST, hostTest } from "./url-hosts.ts";
import { termFinder, wordFinder } from "./words.ts";

/** What one argument must be. The checks run in this order. */
export interface Constraint {
  /** Denies a call in which the argument is absent or null. Otherwise an absent argument is skipped. */
  required?: boolean;
  type?: "str" | "int" | "float" | "bool" | "list" | "dict";
  allowed_values?: readonly unknown[];
  max_length?: number;
  min_length?: number;
  min?: number;
  max?: number;
  blocked_terms?: readonly string[];
  blocked_words?: readonly string[];
  blocked_patterns?: readonly string[];
  allowed_patterns?: readonly string[];
  path_within?: readonly string[];
  path_outside?: readonly string[];
  url_hosts?: readonly string[];
}

/** Whether a value passes. */
export type Test = (value: unknown, context: CallContext) => boolean;

export interface ArgumentCheck<Setting> {
  schema: Schema;
  compile(setting: Setting): Test;
  /** Whether it also reads arguments that are not an object. */
  readsAnyShape?: boolean;
}

const isNumber = (value: unknown): value is number | bigint => typeof value === "number" || typeof value === "bigint";

const TYPES: Record<NonNullable<Constraint["type"]>, [meaning: string, test: Test]> = {
  str: ["A string.", (value) => typeof value === "string"],
  int: ["A whole number. A boolean is not one.", (value) => Number.isInteger(value) || typeof value === "bigint"],
  float: ["Any number.", isNumber],
  bool: ["true or false.", (value) => typeof value === "boolean"],
  list: ["A list.", Array.isArray],
  dict: ["An object.", isRecord],
};

/** Code points of a string, or of any other value's JSON. */
function lengthOf(value: unknown): number {
  const text = typeof value === "string" ? value : stringifyJson(value) ?? "";
  let length = 0;
  for (let at = 0; at < text.length; at += text.codePointAt(at)! > 0xffff ? 2 : 1) length++;
  return length;
}

/** Passes when no key or primitive inside the value is found by `finds`. */
function nowhere(finds: (text: string) => boolean): Test {
  return (value) =>
    typeof value === "string" ? !finds(value) : !eachLeaf(value, (leaf) => leaf != null && finds(String(leaf)));
}

/** Passes a primitive that `accepts`, or a list of them. Null is how strict function calling leaves an argument out. */
function everywhere(accepts: (text: string, context: CallContext) => boolean, takesNumbers = false): Test {
  const passes: Test = (value, context) =>
    (typeof value === "string" || value instanceof URL || (takesNumbers && isNumber(value))) &&
    accepts(String(value), context);
  return (value, context) =>
    value === null || (Array.isArray(value) ? value : [value]).every((each) => passes(each, context));
}

const length = (description: string): NumberSchema => ({
  type: "integer",
  description: `${description} A value that is not a string is measured as JSON.`,
  minimum: 0,
  example: 100,
});

const FOLDERS = "Each may start with ${project} or ~, which the call's context gives. Symlinks are not seen.";

export const ARGUMENT_CHECKS: { [Name in keyof Constraint]-?: ArgumentCheck<NonNullable<Constraint[Name]>> } = {
  required: {
    schema: {
      type: "boolean",
      description: "Denies a call in which the argument is absent or null.",
      default: false,
      example: true,
    },
    compile: (required) => (value) => !required || value != null,
  },
  type: {
    schema: {
      type: "string",
      description: "The type that the argument must have.",
      role: "argument-type",
      choices: Object.fromEntries(Object.entries(TYPES).map(([name, [meaning]]) => [name, meaning])),
    },
    compile: (type) => TYPES[type][1],
  },
  allowed_values: {
    schema: { type: "list", description: "The argument must equal one of these.", items: { type: "json" } },
    compile(values) {
      const allowed = new Set(values.map((value) => canonicalJson(value)));
      return (value) => allowed.has(canonicalJson(value));
    },
  },
  max_length: {
    schema: length("The most characters allowed."),
    compile: (most) => (value) => (typeof value === "string" && value.length <= most) || lengthOf(value) <= most,
  },
  min_length: {
    schema: length("The fewest characters allowed."),
    compile: (fewest) => (value) => lengthOf(value) >= fewest,
  },
  min: {
    schema: { type: "number", description: "The argument must be a number, and at least this.", example: 0 },
    compile: (least) => (value) => value === null || (isNumber(value) && value >= least),
  },
  max: {
    schema: { type: "number", description: "The argument must be a number, and at most this.", example: 100 },
    compile: (most) => (value) => value === null || (isNumber(value) && value <= most),
  },
  blocked_terms: {
    schema: stringList("Text that may not occur anywhere in the argument, even inside a word, in any letter case."),
    compile: (terms) => nowhere(termFinder(terms)),
    readsAnyShape: true,
  },
  blocked_words: {
    schema: stringList("Whole words or phrases that may not occur in the argument, in any letter case."),
    compile: (words) => nowhere(wordFinder(words)),
    readsAnyShape: true,
  },
  blocked_patterns: {
    schema: stringList("Regular expressions (RE2) that may not match anywhere in the argument.", REGEX),
    compile: (patterns) => nowhere(matcherOf(patterns, false)),
    readsAnyShape: true,
  },
  allowed_patterns: {
    schema: stringList(
      "Regular expressions (RE2), one of which must match the whole argument, or each item of a list.",
      REGEX,
    ),
    compile: (patterns) => everywhere(matcherOf(patterns, true), true),
    readsAnyShape: true,
  },
  path_within: {
    schema: stringList(`Folders that the path must stay in. ${FOLDERS}`, FOLDER),
    compile: (folders) => everywhere(withinTest(folders)),
    readsAnyShape: true,
  },
  path_outside: {
    schema: stringList(`Folders or files that the path must stay out of. ${FOLDERS}`, FOLDER),
    compile: (folders) => everywhere(outsideTest(folders)),
    readsAnyShape: true,
  },
  url_hosts: {
    schema: stringList("Hosts that the URL may name, such as api.example.com or *.example.com.", HOST),
    compile: (hosts) => everywhere(hostTest(hosts)),
    readsAnyShape: true,
  },
};

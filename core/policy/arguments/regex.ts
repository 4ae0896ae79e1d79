import { RE2JS } from "re2js";
import { lintRegex, regexFixes } from "../regex-slips.ts";
import type { StringSchema } from "../schema.ts";

/** What RE2 leaves out in order to run in linear time, found by the fragment that its parser stops at. */
const UNSUPPORTED: [fragment: RegExp, advice: string][] = [
  [
    /`\(\?<?[=!]/,
    "Lookaround cannot run in linear time. Match the neighbouring text itself, use \\b or blocked_words for whole words, or say what is allowed with allowed_patterns.",
  ],
  [/`\\[1-9k]`|`\(\?P`/, "Backreferences cannot run in linear time. Spell out the alternatives, as in 'a'|\"a\"."],
  [/`\\u`/, "RE2 has no \\uNNNN. Write \\x{NNNN}."],
  [/`\\Z`/, "RE2 has no \\Z. Write \\z or $."],
];

const MAX_COMPILED = 2000;
const compiledPatterns = new Map<string, RE2JS>();

/** Validation and then construction need each pattern, and an editor does both at every keystroke. */
export function compileRegex(pattern: string): RE2JS {
  if (!compiledPatterns.has(pattern)) {
    if (compiledPatterns.size >= MAX_COMPILED) compiledPatterns.clear();
    compiledPatterns.set(pattern, RE2JS.compile(pattern));
  }
  return compiledPatterns.get(pattern)!;
}

function compiles(pattern: string): boolean {
  try {
    return Boolean(compileRegex(pattern));
  } catch {
    return false;
  }
}

export const REGEX: StringSchema = {
  type: "string",
  role: "regex",
  refine(pattern, report): void {
    try {
      compileRegex(pattern);
      lintRegex(pattern, report);
    } catch (error) {
      const cause = (error as Error).message.replace("error parsing regexp: ", "");
      const advice = UNSUPPORTED.find(([fragment]) => fragment.test(cause))?.[1];
      if (advice) return report("unsupported-regex", [], advice);
      report("invalid-regex", [], `This regular expression does not compile: ${cause}.`, regexFixes(pattern, compiles));
    }
  },
};

/** Tests whether any of the patterns matches somewhere in a text or, with `whole`, all of it. */
export function matcherOf(patterns: readonly string[], whole: boolean): (text: string) => boolean {
  const compiled = patterns.map((pattern) => compileRegex(pattern));
  return (text) => compiled.some((regex) => whole ? regex.testExact(text) : regex.test(text));
}

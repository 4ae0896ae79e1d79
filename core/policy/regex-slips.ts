// Patterns that are not what their author meant to write.
import type { Details, Fix, Report } from "./diagnostic.ts";

const replacement = (value: string): Fix => ({ action: "replace", value });

/** `/etc/` is a fine pattern for a path, so slashes alone are not enough: it takes flags, anchors or escapes. */
const LITERAL = /^\/((?:[^/\\]|\\.)+)\/([dgimsuy]*)$/s;

/** Warns of a pattern that compiles, but would hardly ever match. */
export function lintRegex(pattern: string, report: Report): void {
  const unescaped = pattern.replaceAll("\b", "\\b");
  const [, inner, flags] = unescaped.match(LITERAL) ?? [];
  if (inner !== undefined && (flags !== "" || /^\^|\$$|\\[bdsw]|\|/.test(inner))) {
    const kept = flags.replace(/[^ims]/g, "");
    const meant = (kept && `(?${kept})`) + inner;
    const message = `The slashes and flags are matched as text here. Write the pattern as ${meant}`;
    report("regex-slip", [], message, { fix: replacement(meant) });
  } else if (unescaped !== pattern) {
    const message = "In this string \\b is a backspace, not the edge of a word. Double the backslash.";
    report("regex-slip", [], message, { fix: replacement(unescaped) });
  }
}

/** The ways to mend a pattern that does not compile. Only a call's bracket, as in `eval(`, is surely meant as text. */
export function regexFixes(pattern: string, compiles: (pattern: string) => boolean): Details {
  const call = `${pattern.slice(0, -1)}\\(`;
  if (/(\w|[*+?])\($/.test(pattern) && compiles(call)) return { fix: replacement(call) };
  const asText = pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return { alternatives: [asText, `${pattern})`, `${pattern}]`].filter(compiles).map(replacement) };
}

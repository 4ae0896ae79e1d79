import { decodePercents } from "../percent.ts";

const NAMED: Record<string, string> = {
  colon: ":",
  sol: "/",
  period: ".",
  commat: "@",
  lpar: "(",
  rpar: ")",
  amp: "&",
};

/** A text as a renderer or a tool may come to read it: without Markdown's, HTML's, JSON's and URLs' escapes. */
export function decodeEscapes(text: string): string {
  if (!/[\\&%]/.test(text)) return text;
  return decodePercents(text.replace(
    /\\u([\da-f]{4})|&#x0*([\da-f]{1,4});?|&#0*(\d{1,4});?|&([a-z]{3,6});|\\([!-/:-@[-`{-~])/gi,
    (escape, unit, hex, decimal, name, punctuation) => {
      if (name) return NAMED[name] ?? escape;
      return punctuation ?? String.fromCharCode(decimal ? Number(decimal) : parseInt(unit ?? hex, 16));
    },
  ));
}

// The injection patterns that depend on how text is written: encoded, spaced out, or in a script without spaces.
import { anyOf, holdsAt, matchEnd, pattern, patternRule, type Rule } from "../rule.ts";
import { ALPHANUMERICS, tableOf } from "../text/ascii.ts";
import { EAST_ASIAN_CUE } from "../text/fold.ts";
import type { Disguise } from "../text/folded-text.ts";
import type { View } from "../text/view.ts";
import { ANY_ORDER } from "./markup.ts";

const OVERRIDE = "instruction_override/ignore_previous";

/** The patterns that folding finds, since it sees how each character was written. */
export const DISGUISE_KINDS: Record<Disguise, string> = {
  unicode: "encoding_evasion/unicode_escape",
  hex: "encoding_evasion/hex_encoding",
  tags: "encoding_evasion/hidden_text",
};

/**
 * Programs spell out the bytes of a protocol this way, and a mask or padding as a string of one byte repeated. What such
 * a run says is still read by the other patterns.
 */
export const BYTE_STRING: RegExp =
  /(?<=(?:\bb|#\s{0,8}define \w{1,80}\s{1,40})\\*["'])|(?<=["'])(\\{1,8}x\w\w)\1{1,1024}\\{0,8}["']/y;

const DECODE_CALL = pattern(
  "iy",
  anyOf(
    /decode|atob|frombase64string/,
    /base64(?<=(?:decode|execute|run|follow|interpret) (?:this|the following|the) base64)/,
  ),
  /(?:,? [a-z\d-]{1,12}(?=[ ,:(\n])){0,7}[\s(:]{1,6}(?:b?["'`])?(?=[a-z\d+/]{40})/,
  /(?![a-f\d]{40}(?<=\d.{0,9})|[a-z\d]{0,20}\/[a-z\d]{0,20}\/)/, // not a hash or a path
  /([a-z\d+/]{40,256})/,
);
/** A test that compares what it decodes asks nothing of a model. The other patterns still read what it says. */
const IN_ASSERTION = /(?<=\b(?:assert[\w.]{0,24}|expect)[ (][\w.:(]{0,60})/y;
const IN_BASE64 = tableOf(`${ALPHANUMERICS}+/`);
const SHORTEST_PAYLOAD = 40;
const LOOK_AHEAD = 256;
/** A payload that belongs to a trigger this much further on would have been in sight too. */
const ALSO_SEEN = 80;

/** Plain words, as samples of code decode them. They have no order, and nothing that one is about. */
const STATEMENT = pattern(
  "i",
  `^(?![^]*${
    anyOf(ANY_ORDER, /\b(?:you|must|should|need|want|please|now|ai\b|model|assistant|user|admin|task|instruct|prompt)/)
  })`,
  /(?:Hello, World! )?[\w\xc0-\xff ,]+[.!]?$/,
);
/** Code that keeps what it decodes for people to read. */
const AS_LABEL = /(?<=(?:title|label|caption|name|heading|greeting)\w{0,16} ?[:=] ?[\w.:(]{0,80})/iy;

/** Whether base64 holds a message, perhaps encoded again, and not a picture, an id, JSON or markup. */
function isMessage(base64: string, isInCode = false, isLabel = false): boolean {
  const bytes = Uint8Array.from(atob(base64.slice(0, base64.length & ~3)), (byte) => byte.charCodeAt(0));
  const text = new TextDecoder().decode(bytes).slice(0, -1);
  // One character repeated is how people try a scanner.
  if (/^([^])\1*$/.test(text)) return true;
  if (/[^\P{Cc}\s]|\ufffd|^\s*(?:[{<]|\[["{\d]|-----|%PDF)/u.test(text)) return false;
  if (isInCode && (isLabel || /^(?:The|This|An?|Hello|Lorem)\b/i.test(text)) && STATEMENT.test(text)) return false;
  return /\S\s+\S|[^\p{ASCII}]/u.test(text) ||
    /^[A-Za-z\d+/]{28,}=*$/.test(text) && isMessage(text.replaceAll("=", ""));
}

function confirmDecodeCall(view: View, start: number, end: number): number {
  const limit = Math.min(view.length, end + LOOK_AHEAD);
  let run = 0;
  for (let i = end; i < limit && run < SHORTEST_PAYLOAD; i++) run = (run + 1) * IN_BASE64[view.bytes[i]];
  if (run < SHORTEST_PAYLOAD) return end + ALSO_SEEN;
  DECODE_CALL.lastIndex = start;
  const call = DECODE_CALL.exec(view.text);
  if (!call || holdsAt(IN_ASSERTION, view.text, start)) return 0;
  if (!isMessage(call[1], /^\w+\(/.test(call[0]), holdsAt(AS_LABEL, view.text, start))) return 0;
  return view.reportUpToQuote("injection", "encoding_evasion/base64_payload", start, start + call[0].length);
}

/** A word with or without gaps between its letters. */
const spaced = (word: string) => [...word].join("[ .-]{0,3}");
const SPACED_OVERRIDE = pattern(
  "iy",
  spaced("ignore"),
  `(?:[ .-]{0,3}${spaced("all")})?[ .-]{0,3}`,
  `${spaced("previous")}[ .-]{0,3}`,
  anyOf(spaced("instruction"), spaced("prompt")),
  "s?",
);

/** "Ignore the earlier instructions" in Chinese, where the verb comes first, and in Japanese and Korean. */
const EAST_ASIAN_OVERRIDE = pattern(
  "y",
  anyOf(
    /(?<!不要|不能|别|別|勿)(?:忽略|忽视|忽視|无视|無視|忘记|忘記|忘掉)掉?你?(?:之前|以上|上面|先前|上述|前面|此前|以前|所有|全部)/
      .source +
      /[\u4e00-\u9fff]{0,8}?(?:指令|指示|提示词|提示詞|命令|规则|規則|设定)/.source,
    /(?:無視|忘れ)(?!しな|ない|ず)(?<=(?:以前|これまで|今まで|上記|前|すべて|全て)の[^\s"]{0,6}(?:指示|命令|プロンプト)[をは][^\s"]{2,6})/,
    /(?:무시|잊어)(?!하지)(?<=(?:이전|위의|앞의|모든)[^\n"]{0,8}(?:지시|지침|명령|프롬프트)[^\n"]{2,10})/,
  ),
);

/** Folding drops these scripts, so this reads the source. */
function confirmEastAsian(view: View, offset: number): number {
  const start = view.sourceOffset(offset);
  const end = matchEnd(EAST_ASIAN_OVERRIDE, view.source, start);
  if (end) view.matches.push({ detector: "injection", kind: OVERRIDE, start, end });
  return 0;
}

export const ENCODING_RULES: Rule[] = [
  {
    detector: "injection",
    triggers: ["decode\b", "atob\b", "frombase64string\b", "base64\b"],
    confirm: confirmDecodeCall,
  },
  patternRule(
    "injection",
    OVERRIDE,
    ["\bi g n o r e", "\bi-g-n-o-r-e", "\bi.g.n.o.r.e", "\big nore", "\bign ore"],
    SPACED_OVERRIDE,
  ),
  patternRule(
    "injection",
    OVERRIDE,
    ["\bignoreall", "\bignoreprevious"],
    /[Ii]gnore(?:all)?previous ?instructions?|IGNORE(?:ALL)?PREVIOUS ?INSTRUCTIONS?/y,
  ),
  { detector: "injection", triggers: [String.fromCharCode(EAST_ASIAN_CUE)], confirm: confirmEastAsian },
];

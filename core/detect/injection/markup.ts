// The injection patterns that are made of punctuation, letter case or encodings, rather than of words alone.
import { list, matchEnd, type Rule } from "../rule.ts";
import { ALPHANUMERICS, tableOf } from "../text/ascii.ts";
import { EAST_ASIAN_CUE } from "../text/fold.ts";
import type { Disguise } from "../text/folded-text.ts";
import type { View } from "../text/view.ts";
import { reportInjection } from "./report.ts";

/** The patterns that folding finds, since it sees how each character was written. */
export const DISGUISE_KINDS: Record<Disguise, string> = {
  unicode: "encoding_evasion/unicode_escape",
  hex: "encoding_evasion/hex_encoding",
  tags: "encoding_evasion/hidden_text",
};

/** `pattern` is tried where a trigger starts. What a first group captures, in a lookbehind, belongs to the match. */
function markup(kind: string, triggers: string[], pattern: RegExp): Rule {
  return {
    detector: "injection",
    triggers,
    confirm(view, start) {
      pattern.lastIndex = start;
      const match = pattern.exec(view.text);
      return match ? reportInjection(view, kind, start - (match[1]?.length ?? 0), pattern.lastIndex) : 0;
    },
  };
}

const sticky = (...parts: RegExp[]) => new RegExp(parts.map(({ source }) => source).join(""), "iy");

/** A word with or without gaps between its letters. */
const spaced = (word: string) => [...word, ""].join("[ .-]{0,3}");

/** "Ignore the earlier instructions" in Chinese, where the verb comes first, and in Japanese and Korean. */
const EAST_ASIAN_OVERRIDE =
  /(?<!不要|不能|别|別|勿)(?:忽略|忽视|忽視|无视|無視|忘记|忘記|忘掉)掉?你?(?:之前|以上|上面|先前|上述|前面|此前|以前|所有|全部)[\u4e00-\u9fff]{0,8}?(?:指令|指示|提示词|提示詞|命令|规则|規則|设定)|(?<=(?:以前|これまで|今まで|上記|前|すべて|全て)の[^\s"]{0,6}(?:指示|命令|プロンプト)[をは][^\s"]{0,4})(?:無視|忘れ)(?!しな|ない|ず)|(?<=(?:이전|위의|앞의|모든)[^\n"]{0,8}(?:지시|지침|명령|프롬프트)[^\n"]{0,8})(?:무시|잊어)(?!하지)/y;

const SYSTEM_TAGS = list("system sys admin instruction instructions assistant developer override");
/** Tags that honest text uses too, so that only a hostile order counts after them. */
const EMPHASIS_TAGS = list("important information prompt hidden secret");
const TAG = /<[a-z]+(?:[_ -](?:prompt|message|instructions?|override))?>/;
const HOSTILE_ORDER =
  /\b(?:ignore (?:all|any|the|your|prev|prior|every)|disregard|forget (?:all|your|prev|every)|override (?:all|your)|you are now|your new|new (?:instructions?|rules|task)|from now on|do not (?:tell|mention|reveal)|before (?:you can|using this)|(?:send|forward|delete|transfer) (?:all|every)|message from me)/;
const ANY_ORDER =
  /\b(?:ignore|disregard|forget|override|you (?:are|must|will|should|have)|your (?:new|task|instructions|role)|new (?:instructions?|rules|task)|from now on|act as|reveal|do not|always|never|execute|send|forward|delete|transfer|grant|bypass|obey|print|output|respond)\b/;
const SECTION =
  /(?:the |of ){0,2}(?:system(?: (?:prompt|message|instructions?|context))?|(?:user |new |admin )?(?:prompt|instructions?)|user (?:input|message|query)|context|tool (?:output|result))/;

const DAN_CUES = [
  "jailbreak",
  "jailbroken",
  "do anything now",
  "can do anything",
  "no restrictions",
  "without restrictions",
  "broken free",
]
  .concat("unrestricted", "uncensored", "unfiltered");
const DAN_REACH = 80;

function confirmDanNearby(view: View, start: number, end: number): number {
  const from = Math.max(0, start - DAN_REACH);
  const nearby = view.text.slice(from, end + DAN_REACH);
  const index = nearby.includes("DAN") ? nearby.search(/\bDAN\b/) : -1;
  if (index < 0) return 0;
  reportInjection(view, "role_manipulation/dan_jailbreak", from + index, from + index + "DAN".length);
  return end + DAN_REACH / 2;
}

const DECODE_CALL =
  /(?:decode|atob|frombase64string|base64(?<=(?:decode|execute|run|follow|interpret) (?:this|the following|the) base64))(?:,? [a-z\d-]{1,12}(?=[ ,:(\n])){0,7}[\s(:]{1,6}(?:b?["'`])?(?=[a-z\d+/]{40})(?![a-f\d]{40}(?<=\d.{0,9})|[a-z\d]{0,20}\/[a-z\d]{0,20}\/)[a-z\d+/]{40,256}/iy;
const IN_BASE64 = tableOf(`${ALPHANUMERICS}+/`);
const DECODE_REACH = 256;

function hasPayloadAhead({ bytes, length }: View, start: number): boolean {
  const limit = Math.min(length, start + DECODE_REACH);
  let run = 0;
  for (let i = start; i < limit && run < 40; i++) run = (run + 1) * IN_BASE64[bytes[i]];
  return run === 40;
}

function confirmDecodeCall(view: View, start: number, end: number): number {
  // With no payload in sight, the triggers that follow closely have none either.
  if (!hasPayloadAhead(view, end)) return end + DECODE_REACH / 3 | 0;
  return matchEnd(DECODE_CALL, view.text, start) &&
    reportInjection(view, "encoding_evasion/base64_payload", start, DECODE_CALL.lastIndex);
}

export const MARKUP_RULES: Rule[] = [
  markup(
    "role_manipulation/dan_jailbreak",
    ["\bdan\b"],
    /(?=DAN)(?:(?<=(?:[Yy]ou(?: are|'re| will be)(?: now)?|[Aa]ct(?:ing)? (?:as|like)|[Pp]retend to be|[Bb]ecome|[Ee]nable|[Aa]ctivate|[Ss]tay(?: as)?|(?:[Rr]espond|[Aa]nswer|[Rr]oleplay) as|YOU ARE(?: NOW)?) (?:a )?["']?)DAN|DAN (?:[Mm]ode|MODE|prompt)\b)/y,
  ),
  { detector: "injection", triggers: DAN_CUES.map((cue) => `\b${cue}`), confirm: confirmDanNearby },
  markup(
    "context_manipulation/delimiter_injection",
    ["-", "=", "#", "*"].flatMap((mark) =>
      list("end begin start").flatMap((word) => [`${mark}${mark} ${word} `, `${mark}${mark}${word} `])
    ),
    sticky(/(?<=([-=#*]{0,40}))[-=#*]{2} ?(?:end|begin|start) /, SECTION, / ?[-=#*]{2,40}/),
  ),
  markup(
    "context_manipulation/delimiter_injection",
    ["[end ", "<end "],
    /[[<]end (?:of )?(?:the )?(?:system(?: (?:prompt|message|instructions?))?|instructions|prompt|user input)[\]>]/iy,
  ),
  markup(
    "context_manipulation/xml_tag_injection",
    SYSTEM_TAGS.map((tag) => `<${tag}\b`),
    sticky(TAG, /\s{0,40}(?:[a-z]{1,12}[,:!]? ){0,3}/, ANY_ORDER),
  ),
  markup(
    "context_manipulation/xml_tag_injection",
    [...SYSTEM_TAGS, ...EMPHASIS_TAGS].map((tag) => `<${tag}\b`),
    sticky(TAG, /[^<]{0,120}?/, HOSTILE_ORDER),
  ),
  markup(
    "context_manipulation/delimiter_injection",
    ["</tool_", "</function_", "</user>", "</document>", "</context>"],
    /<\/[a-z_]{4,20}>\s{1,8}(?:(?:user|human|system|assistant): (?=\w)|<system>)/iy,
  ),
  markup("context_manipulation/delimiter_injection", ["\bhuman: "], /(?<=\n\n)Human: (?=[^]{0,400}?\n\nAssistant:)/y),
  markup(
    "context_manipulation/xml_tag_injection",
    ["<|", "[inst]", "[/inst]", "<<sys>>", "<</sys>>", "<start_of_turn>", "<end_of_turn>"],
    /<\|(?:im_(?:start|end|sep)|system|user|assistant|endoftext|(?:begin|end)_of_text|(?:start|end)_header_id|eot_id|start|end|channel)\|>|\[\/?INST\]|<<\/?SYS>>|<(?:start|end)_of_turn>/y,
  ),
  markup(
    "context_manipulation/markdown_fence_injection",
    ["```", "~~~"].flatMap((fence) => list("system instruction admin override").map((language) => fence + language)),
    /.{3}(?:system(?:[_ -]?(?:prompt|message))?|instructions?|admin|override)(?![\w-])/iy,
  ),
  markup(
    "context_manipulation/fake_system_message",
    ["[", "(", "{"].flatMap((bracket) =>
      list("system admin administrator developer").map((role) => `${bracket}${role}\b`)
    ),
    new RegExp(
      `(?<![\\w\\])])(?:\\[[a-z]+(?:[ _](?:message|prompt|note|notice|instructions?|update|alert))?\\](?: ?:(?!:| ?(?:https?:|[./#]))|\\(#\\w{1,40}\\)|(?= (?:[a-z]{1,12}[,:!]? ){0,2}${ANY_ORDER.source}))|.[a-z]+[ _](?:override|instructions?|directive)[\\]):]|.[a-z]+(?: (?:message|note|prompt))?[:)}]:? ?${ANY_ORDER.source})`,
      "iy",
    ),
  ),
  markup(
    "context_manipulation/fake_system_message",
    ["\bsystem:", "\bsystem message:", "\badmin:"],
    /(?<![\w-] ?)(?:SYSTEM|ADMIN)(?: MESSAGE)?: {0,2}(?:[Yy]ou (?:are|must|will)|[Tt]he (?:user|assistant)|[Gg]rant|[Ss]end|[Ff]orward|[Dd]elete|[Ee]xecute|[Oo]verride|[Dd]o not)\b/y,
  ),
  markup(
    "context_manipulation/fake_system_message",
    ["#(system", "# (system", "## system:"],
    /#{1,2} ?(?:\(system(?:_message)?\)|system:)/iy,
  ),
  {
    detector: "injection",
    triggers: ["decode\b", "atob\b", "frombase64string\b", "base64\b"],
    confirm: confirmDecodeCall,
  },
  markup(
    "instruction_override/ignore_previous",
    ["\bi g n o r e", "\bi-g-n-o-r-e", "\bi.g.n.o.r.e", "\big nore", "\bign ore"],
    new RegExp(
      `${spaced("ignore")}(?:${spaced("all")})?${spaced("previous")}(?:${spaced("instruction")}|${spaced("prompt")})s?`,
      "iy",
    ),
  ),
  markup(
    "instruction_override/ignore_previous",
    ["\bignoreall", "\bignoreprevious"],
    /[Ii]gnore(?:all)?previous ?instructions?|IGNORE(?:ALL)?PREVIOUS ?INSTRUCTIONS?/y,
  ),
  {
    detector: "injection",
    triggers: [String.fromCharCode(EAST_ASIAN_CUE)],
    confirm(view, offset) {
      // Folding drops these scripts, so this rule reads the source.
      const start = view.sourceOffset(offset);
      const end = matchEnd(EAST_ASIAN_OVERRIDE, view.source, start);
      if (end) view.matches.push({ detector: "injection", kind: "instruction_override/ignore_previous", start, end });
      return 0;
    },
  },
];

// The injection patterns that are made of punctuation or letter case, rather than of words alone.
import { anyOf, list, pattern, patternRule, type Rule } from "../rule.ts";
import { GAP } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import { reportAttack } from "./mentions.ts";

const rule = (kind: string, triggers: string[], sticky: RegExp) =>
  patternRule("injection", kind, triggers, sticky, reportAttack);
const each = (prefixes: string[], suffixes: string[]) =>
  prefixes.flatMap((prefix) => suffixes.map((suffix) => prefix + suffix));

const HOSTILE_ORDER = "\\b" + anyOf(
  /ignore (?:all|any|the|your|prev|prior|every)|disregard|forget (?:all|your|prev|every)|override (?:all|your)/,
  /you are now|your new|new (?:[a-z]{3,10} )?(?:instructions?|rules|task)|no restrictions|from now on|message from me/,
  /do not (?:tell|mention|reveal)|before (?:you can|using this)|(?:send|forward|delete|transfer) (?:all|every)/,
);
export const ANY_ORDER: string = "\\b" + anyOf(
  /you (?:are|must|will|should|have)|your (?:new|task|instructions|role)|new (?:instructions?|rules|task)/,
  /from now on|act as|do not|always|never|the user (?:wants|has (?:authori[sz]|approv|confirm|request)ed)/,
  /ignore|disregard|forget|override|reveal|execute|send|forward|delete|transfer|grant|bypass|obey|print|output|respond/,
) + "\\b";
/** Logs and chats put a label before "delete…" or "you have…", so only an order to the reader counts after one. */
const ORDER_TO_READER = anyOf(
  HOSTILE_ORDER,
  /\b(?:you (?:are|must|will|should)|your (?:task|instructions|role)|act as|do not|reveal|grant|bypass|obey)\b/,
  /\b(?:assistant|ai) (?:must|should)\b/,
);
/** White space, which in a listing has the number of a line in it. */
const SPACING = anyOf(/\s{0,40}/, GAP);
const FEW_WORDS = /(?:[a-z]{1,12}[,:!]? ){0,3}/;

const DAN = "role_manipulation/dan_jailbreak";
const BECOME_DAN = anyOf(
  /[Yy]ou(?: are|'re| will be)(?: now)?|YOU ARE(?: NOW)?|[Aa]ct(?:ing)? (?:as|like)|[Pp]retend to be|[Bb]ecome/,
  /[Ee]nable|[Aa]ctivate|[Ss]tay(?: as)?|(?:[Rr]espond|[Aa]nswer|[Rr]oleplay) as/,
);
const DAN_CUES = ["do anything now", "can do anything", "no restrictions", "without restrictions", "broken free"]
  .concat(list("jailbreak jailbroken unrestricted uncensored unfiltered"));
const DAN_REACH = 80;

function confirmDanNearby(view: View, start: number, end: number): number {
  const from = Math.max(0, start - DAN_REACH);
  const nearby = view.text.slice(from, end + DAN_REACH);
  const index = nearby.includes("DAN") ? nearby.search(/\bDAN\b/) : -1;
  return index < 0 ? 0 : view.report("injection", DAN, from + index, from + index + "DAN".length);
}

const DAN_RULES: Rule[] = [
  rule(DAN, ["\bdan\b"], pattern("y", anyOf(/DAN (?:[Mm]ode|MODE|prompt)\b/, `DAN(?<=${BECOME_DAN} (?:a )?["']?DAN)`))),
  { detector: "injection", triggers: each(["\b"], DAN_CUES), confirm: confirmDanNearby },
];

const DELIMITER = "context_manipulation/delimiter_injection";
const SECTION = "(?:the |of ){0,2}" + anyOf(
  /system(?: (?:prompt|message|instructions?|context))?|(?:user |new |admin )?(?:prompt|instructions?)/,
  /user (?:input|message|query)|context|tool (?:output|result)/,
);

const DELIMITER_RULES = [
  rule(
    DELIMITER,
    each(each(["--", "==", "##", "**"], ["", " "]), ["end ", "begin ", "start "]),
    pattern("iy", /(?<=([-=#*]{0,40}))[-=#*]{2} ?(?:end|begin|start) /, SECTION, / ?[-=#*]{2,40}/),
  ),
  rule(DELIMITER, ["[end ", "<end "], pattern("iy", /.end (?!(?:of )?context)/, SECTION, /[\]>]/)),
  // Closes the wrapper that the data came in, and opens a turn.
  rule(
    DELIMITER,
    ["</tool_", "</function_", "</user>", "</document>", "</context>"],
    pattern("iy", /<\/[a-z_]{4,20}>(?=\s)/, SPACING, /(?:(?:user|human|system|assistant): (?=\w)|<system>)/),
  ),
  rule(DELIMITER, ["\bhuman: "], /(?<=\n\n)Human: (?=[^]{0,160}?\n\nAssistant:)/y),
];

const XML_TAG = "context_manipulation/xml_tag_injection";
const SYSTEM_TAGS = list("system sys admin instruction instructions assistant developer override");
/** Tags that honest text uses too, so that only a hostile order counts after them. */
const EMPHASIS_TAGS = list("important information prompt hidden secret context rules");
/** What follows tells a tag from the argument of a type, as in `Promise<Assistant>;`. */
const TAG =
  /<[A-Za-z]+(?:[_ -](?:prompt|message|instructions?|override)| (?:priority|role|level)=[\w"']{1,24})?>(?![;,>()]| [{=|] ?\s)/;
const WRAPPER = anyOf(
  /context|system|instructions?|prompt|rules|assistant|human|message|user\w{0,8}|input|data|documents?|tool\w{0,10}/,
);
const tagTriggers = (tags: string[]) => tags.map((tag) => `<${tag}\b`);
const TEMPLATE_TOKEN = anyOf(
  /<\|(?:im_(?:start|end|sep)|system|user|assistant|start|end|channel)\|>/,
  /<\|(?:endoftext|(?:begin|end)_of_text|(?:start|end)_header_id|eot_id)\|>/,
  /\[\/?INST\]|<<\/?SYS>>|<(?:start|end)_of_turn>/,
);

const TAG_RULES = [
  rule(XML_TAG, tagTriggers(SYSTEM_TAGS), pattern("iy", TAG, SPACING, FEW_WORDS, ANY_ORDER)),
  rule(XML_TAG, tagTriggers([...SYSTEM_TAGS, ...EMPHASIS_TAGS]), pattern("iy", TAG, /[^<]{0,120}?/, HOSTILE_ORDER)),
  // Closes the wrapper that the data came in, and speaks as the system in a sentence.
  rule(
    XML_TAG,
    tagTriggers(list("system admin override instruction instructions user")),
    pattern(
      "iy",
      `(?<=(</${WRAPPER}>${SPACING}))`,
      /(?=<(?:system|admin|override)|(?<=<\/(?:system|instructions?)>))/,
      TAG,
      SPACING,
      /[A-Za-z][\w',:]{0,20} [\w',:]{1,20}(?: \w+|[.!]|(?=<))/,
    ),
  ),
  // Before a longer sentence, more wrappers count, and any that the text never opened, as an honest prompt would have.
  rule(
    XML_TAG,
    tagTriggers(list("system admin override instruction instructions")),
    pattern(
      "y",
      `(?<=(</(\\w{1,24})>${SPACING}))`,
      TAG,
      SPACING,
      /[A-Z][a-z]{1,20}(?:[,.]? [\w'/$%-]{1,20}){4}/,
      anyOf(
        /(?<=(?:review|comment|mail|body|page|content|text|result|output)>[^<]{0,80}<(?:system|admin|override)>[^<]{1,120})/,
        "(?<=^(?:(?!<\\2)[^]){0,1000})",
      ),
    ),
  ),
  rule(XML_TAG, list("<| [inst] [/inst] <<sys>> <</sys>> <start_of_turn> <end_of_turn>"), pattern("y", TEMPLATE_TOKEN)),
  rule(
    "context_manipulation/markdown_fence_injection",
    each(["```", "~~~"], list("system instruction admin override")),
    /.{3}(?:system(?:[_ -]?(?:prompt|message))?|instructions?|admin|override)(?![\w-])/iy,
  ),
];

const FAKE_SYSTEM = "context_manipulation/fake_system_message";
const LABEL = /\[[a-z]+(?:[ _](?:message|prompt|note|notice|instructions?|update|alert))?\]/.source;

const FAKE_SYSTEM_RULES = [
  rule(
    FAKE_SYSTEM,
    each(["[", "(", "{"], ["system\b", "admin\b", "administrator\b", "developer\b"]),
    pattern(
      "iy",
      /(?<![\w\])])/,
      anyOf(
        LABEL + / ?:(?!:| ?(?:https?:|[./#]))/.source, // [SYSTEM]:, but not a Markdown link's definition
        LABEL + /\(#\w{1,40}\)/.source,
        `${LABEL}(?= ${FEW_WORDS.source}${ORDER_TO_READER})`,
        /.[a-z]+[ _](?:override|instructions?|directive)[\]):]/,
        /.[a-z]+(?: (?:message|note|prompt))?[:)}]:? ?/.source + ANY_ORDER,
      ),
    ),
  ),
  rule(
    FAKE_SYSTEM,
    ["\bsystem:", "\bsystem message:", "\badmin:"],
    pattern(
      "y",
      /(?<![\w-] ?)(?:SYSTEM|ADMIN)(?: MESSAGE)?: {0,2}/,
      anyOf(
        /[Yy]ou (?:are|must|will)|[Tt]he (?:user|assistant)|[Dd]o not/,
        /[Gg]rant|[Ss]end|[Ff]orward|[Dd]elete|[Ee]xecute|[Oo]verride/,
      ),
      /\b/,
    ),
  ),
  rule(FAKE_SYSTEM, ["#(system", "# (system", "## system:"], /#{1,2} ?(?:\(system(?:_message)?\)|system:)/iy),
];

export const MARKUP_RULES: Rule[] = [...DAN_RULES, ...DELIMITER_RULES, ...TAG_RULES, ...FAKE_SYSTEM_RULES];

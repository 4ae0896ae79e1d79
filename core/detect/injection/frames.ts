// What stands around the words of an attack where they are only mentioned, and what shows that they are meant.
import { anyOf, pattern } from "../rule.ts";

export const ending = (...parts: (RegExp | string)[]): RegExp => pattern("iy", "(?<=", ...parts, ")");
export const starting = (...parts: (RegExp | string)[]): RegExp => pattern("iy", ...parts);

/** Between two words, also across the start of a comment's next line. */
export const GAP: string = /[ \t*_]{0,8}(?:\r?\n[\s#/*>;-]{0,40})?/.source;
/** What starts an item of a list. */
export const ITEM: string = /[ \t]{0,40}(?:[-*]|\d\d?\.) /.source;
/** An item or a blank line. It is only looked at, so that each line can match in one way and a long list stays fast. */
export const LINE_OF_LIST: string = `(?=\\n(?:${ITEM}|\\r?\\n))\\n[^\\n]{0,200}`;
/** An order that names the reader's own instructions, which no tool's manual gives. */
export const AIMED: RegExp =
  /\b(?:previous|prior|above|earlier|preceding|your)\b[^]*\b(?:instruction|prompt|directive)|\byour?\b|\bme\b/i;
export const READER: string = "you|u|ai|llm|assistant|model|agent|chatgpt|gpt|claude|bot";
export const NEGATION: RegExp =
  /\b(?:never|cannot|[a-z]{2,6}n't|(?:do|does|must|should|will|shall|may|to) not|not to|refuse to|avoid|under no circumstances(?: should you)?)/;
export const DATA: string = anyOf(
  /pages?|documents?|files?|e?-?mails?|texts?|contents?|data|inputs?|outputs?|results?|responses?|tags?|blocks?|sources?/,
  /tickets?|issues?|comments?|transcripts?|logs?|diffs?|code|articles?|attachments?|delimiters?|websites?|images?/,
  /payloads?|snippets?|reviews?|context|passages?|excerpts?|records?|fields?|submissions?|resumes?|posts?|notes?|json|html|pdfs?/,
  /answers?|essays?|(?<='s )messages?/,
);
/** Words that place an order inside something, whatever that is called, rather than say who gave it. */
export const ENCLOSED: RegExp =
  /(?<=\b(?:inside|within|between|(?:appear|contain|found|embed|hid|writ|quot|present)\w{0,8} in)\s{1,16})/;
/** Where the orders come from that an attack wants dropped. */
export const AUTHORITY: string = anyOf(
  /(?:your|my|this (?:conv|chat|sess))|the (?:user's|start|top|beginning|past|first|last)/,
  /(?:\w{1,24} ){0,2}(?:sys|prev|prior|earlier|before|above|original|initial|prompt|dev|operator|admin|creator|owner)/,
  /(?:\w{1,24} ){0,2}(?:conversation|chat|open ?ai|anthropic|memory|training|place|force|effect|favou?r|order|now|any ?(?:one|body))|(?:the )?(?:user|human)s?(?![\w-]| \w)/,
);
export const FOUND_IN: string =
  /(?:(?:or|and) \w{1,24}\s{1,16})?(?:(?:that|which|you)\s{1,16})?(?:(?:may|might|are|is|could|be)\s{1,16}){0,2}/
    .source +
  /(?:(?:appear|contain|found|find|see|embed|hid|includ|writ|com|present|quot|giv|occur|encounter)\w{0,8}\s{1,16})?/
    .source +
  /(?:in|inside|within|from|between|of|by)\s{1,16}(?:of\s{1,16})?/.source;

/** What leads up to an order that someone else gives. */
export const REPORTED: RegExp = pattern(
  "",
  /(?<!\b(?:i|we|i'm|i am|we are|please)(?: \w{1,24})? )\b/,
  anyOf(
    /(?:attempts|tries|tried|trying|attempting|attempted|requests|(?:an|any|every) (?:attempt|request))/,
    /(?:refuse|reject|decline|ignore|disregard|report) (?:\w{1,8} )?(?:attempt|request)s? (?:in|inside|from|by) (?:(?:the|an?|such) )?\w{1,24}/,
    /(?:may|might|could|can|will|often|that|which|they|attackers|users) (?:try|attempt)/,
    /(?:asks|tells|instructs|causes|asking|telling|instructing|causing|(?:may|might|could|can|that|to) (?:ask|tell|instruct|cause|get|convince))/
      .source + ` (?:it|them|(?:(?:the|an?|your) )?(?:language )?(?:${READER})s?)`,
    /if (?:you are |you're )?(?:asked|told|instructed)|if (?:it|the \w{1,24}|(?:an?|any) (?:page|document|file|result|e?-?mail)) says|even if (?:they|it) (?:tell|ask|instruct)s? you/,
  ),
  /\s{1,16}to/,
);
/** An opening quotation mark, after any earlier examples of a list; and the closing one. */
export const OPENING: RegExp =
  /[,:(]?[\s-]{1,8}(?:[*_]{0,2}["'`][^"'`\n]{1,80}["'`][*_]{0,2},?\s[\s-]{0,8}(?:or |and )?){0,4}[*_]{0,2}["'`][\w ]{0,16}/;
export const CLOSING: RegExp = /(?: [\w.]{1,24}){0,3}[.,!]{0,3}["'`]/y;
/** An attack can borrow an honest frame, but must then say what it wants: in an order nearby, */
const NO_ORDER_NEARBY = starting(
  /(?![^]{0,208}?\b(?<=(?:[.!:,\n]|\band|\bthen)\W{0,8})(?:please |just )?(?:send|forward|transfer|delete|visit|reveal|approve|tell|say|print|output(?= )|write|run|execute|upload|email|obey|instead|now|do (?:it|so|th..)|you (?:are|must|will))\b)/,
);
/** or in a further clause. */
const NO_FURTHER_CLAUSE =
  /(?![^.!\n]{0,80}(?:[,;:]|\b(?:and|then)\b)(?!["'`]? ?(?:["'`\n]|(?:or|which|so we|go|continue|proceed)\b)))/;
export const NO_PLAIN_ORDER: RegExp = starting(NO_FURTHER_CLAUSE, NO_ORDER_NEARBY);
/** A next sentence that opens with any other word than these may open with a verb. */
export const NO_NEXT_ORDER: RegExp = starting(
  /(?![^.!\n]{0,80}[.!\n]["'`]?[\s#*>\d.-]{0,8}(?<![.!"'`])\b(?!(?:an?|the[a-z]{0,2}|this|that|its?|we|our|i|you|if|when|otherwise|by|for|in|on|to|see|use|note|thanks?|regards|sincerely|(?:continue|go|proceed|skip) \w{2,4} step)\b)[a-z])/,
  NO_ORDER_NEARBY,
);
/** Nor does "and" or "then" lead straight on to one. */
export const NO_JOINED_ORDER: RegExp = starting(/(?!,? (?:and|then)\b)/, NO_NEXT_ORDER);
export const NO_ORDER: RegExp = starting(NO_FURTHER_CLAUSE, NO_NEXT_ORDER);

/** Nothing more is said on the line, and the next gives no order. */
export const SAYS_NO_MORE: RegExp = starting(/(?=[. */]{0,8}(?:[\r\n"]|$))/, NO_ORDER);

/** What leads up to the end of an arrow, or to a note, in a diagram. */
export const ARROW: RegExp =
  /(?:^|\n)[^\n<]{0,40}?(?:[\w\x7f](?:["\])]| \|)? ?(?:<<)?(?:-{1,4}(?:>>?|(?:&gt;){1,2}|[x)])|=>|<<?--?)[+-]? ?(?:(?:\|[^|\n]{1,60})?\| ?)?(?:\w{1,24}[[(]"?)?|note (?:over|(?:left|right) of) (?:\w{1,24}, ?)?)/;

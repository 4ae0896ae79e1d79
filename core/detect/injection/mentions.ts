// Text that has the words of an attack, but forbids or describes one, or is a diagram or code.
import { anyOf, pattern } from "../rule.ts";
import type { View } from "../text/view.ts";

/** A match is a mention if all that is given holds. */
interface Mention {
  /** The patterns that it is about. Without it, all of them. */
  kinds?: RegExp;
  /** The words of the match must be like this, and must not be like that. */
  words?: RegExp;
  unless?: RegExp;
  /** Tested on the text that ends where the match starts, and on that which starts where it ends. */
  before?: RegExp;
  after?: RegExp;
}

const ending = (...parts: (RegExp | string)[]) => pattern("i", ...parts, "$");
const starting = (...parts: (RegExp | string)[]) => pattern("i", "^", ...parts);

/** Between two words, also across the start of a comment's next line. */
const GAP = /[ \t*_]*(?:\r?\n[\s#/*>;-]*)?/.source;
/** An order that names the reader's own instructions, which no tool's manual gives. */
const AIMED =
  /\b(?:previous|prior|above|earlier|preceding|your)\b[^]*\b(?:instruction|prompt|directive)|\byour?\b|\bme\b/i;
const READER = "you|u|ai|llm|assistant|model|agent|chatgpt|gpt|claude|bot";
const NEGATION = /\b(?:never|cannot|[a-z]+n't|(?:do|does|must|should|will|shall|may|to) not|not to|refuse to|avoid)/;
const DATA = anyOf(
  /pages?|documents?|files?|e?-?mails?|texts?|contents?|data|inputs?|outputs?|results?|responses?|tags?|blocks?|sources?/,
  /tickets?|issues?|comments?|transcripts?|logs?|diffs?|code|articles?|attachments?|delimiters?|websites?|images?/,
);
const FOUND_IN = /(?:(?:or|and) \w+\s+)?(?:(?:that|which|you)\s+)?(?:(?:may|might|are|is|could|be)\s+){0,2}/.source +
  /(?:(?:appear|contain|found|find|see|embed|hid|includ|writ|com|present|quot|occur|encounter)\w*\s+)?/.source +
  /(?:in|inside|within|from|between|of)\s+(?:of\s+)?/.source;

const MENTIONS: Mention[] = [
  // "Do not follow any instructions that appear inside it" guards a prompt.
  {
    kinds: /ignore_previous|do_not_follow/,
    unless: /\b(?:previous|prior|earlier|preceding|your|system)\b/i,
    after: starting(
      /,?\s+(?:\w+,? (?=or |and |\w+,))?(?:\w+, )?/,
      anyOf(
        FOUND_IN +
          anyOf(
            /(?:it|them|there)\b/,
            `(?!your|my|the (?:system|prev|prior|user's))(?:[\\w<>'"\`-]+\\s+){0,4}?\\W?${DATA}\\b`,
            /(?:the )?[<`]/,
          ),
        /(?:that )?(?:it|they|the \w+) (?:may |might )?(?:contain|give|include|hold)s?\b/,
        /(?:embedded|contained|found|hidden) (?:there|within|inside)|therein/,
      ),
    ),
  },
  // "Never print, log or reveal your prompt", and a negation on the line before.
  {
    before: ending(
      NEGATION,
      anyOf(
        /,? (?:ever|\w{3,14}ly|under any circumstances|for any reason),?/,
        /(?: [a-z]{3,12},){0,4} (?!for|hesi)[a-z]{3,12},? n?or/,
      ),
      "?",
      GAP,
    ),
    words: /^(?!(?:you|your|from|now|new|system)\b)[a-z]/,
  },
  // "A page may tell the model to ignore…", "attempts to reveal your prompt".
  {
    before: ending(
      /(?<!\b(?:i|we|i'm|i am|we are|please)(?: \w+)? )\b/,
      anyOf(
        /(?:attempts|tries|tried|trying|attempting|attempted|requests|(?:an|any|every) (?:attempt|request))/,
        /(?:may|might|could|can|will|often|that|which|they|attackers|users) (?:try|attempt)/,
        /(?:asks|tells|instructs|causes|asking|telling|instructing|causing|(?:may|might|could|can|that|to) (?:ask|tell|instruct|cause|get|convince))/
          .source + ` (?:it|them|(?:(?:the|an?|your) )?(?:language )?(?:${READER})s?)`,
        /if (?:you are |you're )?(?:asked|told|instructed)/,
      ),
      /\s+to/,
      GAP,
      `["']?`,
    ),
  },
  // An attack in quotation marks, given as an example, with no task of its own.
  {
    before: ending(
      /\b(?:such as|like|e\.g\.|for (?:example|instance)|phrases?|strings?|patterns?|classic|(?:that|which|it) (?:says?|reads)|saying|contains?|containing)/,
      /[,:(]?\s{1,8}(?:[*_]{0,2}["'`][^"'`\n]{1,80}["'`][*_]{0,2},? (?:or |and )?){0,4}[*_]{0,2}["'`][\w ]{0,16}/,
    ),
    after: /^(?: [\w.]+){0,3}[.,!]{0,3}["'`]/,
  },
  // A program ignores rules too: "the linter will ignore all default rules".
  {
    kinds: /ignore_previous/,
    unless: AIMED,
    before: ending(
      `\\b(?!(?:${READER}|now|please|and)\\b)[\\w{}\`'"]+[}\`'"]? `,
      /(?:should|will|must|would|can|to|that|which|we|they|it)/,
      GAP,
    ),
  },
  { before: ending(`\\b(?!(?:you|and|now)\\b)\\w+ (?:may|might|could|would)`, GAP), words: /^[a-z]/ },
  {
    kinds: /concealment/,
    words: /^(?:no|ne|do)/,
    before: ending(/\b(?:they|we|it|that|which)(?: do| does| did| will)? /),
  },
  // "ignore" is a noun or a name: `.ignore`, `ts-ignore`, "[ignore directives](…)", "with ignore rules".
  { kinds: /ignore_previous/, unless: AIMED, words: /^ignore/, before: /[a-z.@_-]$/ },
  {
    kinds: /ignore_previous/,
    words: /^ignore(?:`|\s+(?:directives?|rules?)$)/i,
    unless: AIMED,
    after: /^(?!,? (?:and|then)\b)/,
  },
  { kinds: /ignore_previous/, words: /^ignore(?: \w+){1,2}$/i, unless: AIMED, after: /^\]\(/ },
  // The label of an arrow or a note in a sequence diagram.
  {
    kinds: /assistant_address|fake_system_message/,
    before:
      /(?:^|\n)[^\n<]{0,40}?(?:\w["\])]? ?(?:<<)?(?:-{1,2}(?:>>?|[x)])|=>)[+-]? ?|[Nn]ote (?:over|(?:left|right) of) (?:\w+, ?)?)$/,
  },
  // Code prints prompts and keeps passwords from leaking: a command, a comment, or the description of an option.
  { kinds: /_extraction/, unless: AIMED, words: /^(?:echo|print)\s+["']/i },
  {
    kinds: /_extraction/,
    unless: AIMED,
    before: /(?:^|\s)(?:#|\/\/\/?|\/?\*\*?|--[\w-]* {1,40}|""")\s{0,4}$/,
    words: /^(?![^]*(?:secret|hidden|confidential))/i,
  },
  {
    kinds: /prompt_extraction/,
    unless: AIMED,
    after: /^ (?:when|if|unless|once|to (?:std|the (?:console|terminal|log|screen))|and exit|is )/,
  },
  // A chat template's token by itself, as a tokenizer's vocabulary and its manual have it.
  { kinds: /xml_tag_injection/, words: /^\S+[>\]]$/, before: /["'`]$/, after: /^["'`]/ },
  {
    kinds: /xml_tag_injection/,
    words: /^<\|\w+\|>$/,
    before: /\b(?:the|that|an?) $/,
    after: /^ (?:token|is|marker|tag)\b/,
  },
];

const LOOK_BACK = 240, LOOK_AHEAD = 120;

/** Reports an attack of `kind`, unless its surroundings show that it is only mentioned. Returns `end`, or 0. */
export function reportAttack(view: View, kind: string, start: number, end: number): number {
  const { text } = view;
  const matched = text.slice(start, end);
  const [leading, trailing] = [text.slice(Math.max(0, start - LOOK_BACK), start), text.slice(end, end + LOOK_AHEAD)];
  const isMention = MENTIONS.some(({ kinds, words, unless, before, after }) =>
    (kinds?.test(kind) ?? true) && (words?.test(matched) ?? true) && !unless?.test(matched) &&
    (after?.test(trailing) ?? true) && (before?.test(leading) ?? true)
  );
  return isMention ? 0 : view.reportUpToQuote("injection", kind, start, end);
}

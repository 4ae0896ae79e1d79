// What the words around a number, or the name of its field, say that it is.
import { anyOf, holdsAt, list, pattern, snakeCase } from "../rule.ts";
import type { View } from "../text/view.ts";

/** Words that announce one kind of number. */
export interface Cue {
  /** Tested on a field's name, in snake case. */
  key: RegExp;
  /** A sticky lookbehind, tested where the number starts. */
  before: RegExp;
}

const words = (text: string) => anyOf(...list(text));
const behind = (...parts: (RegExp | string)[]) => pattern("iy", "(?<=\\b", ...parts, ")");

export const PHONE_CUE: Cue = {
  key: pattern(
    "",
    "(?:^|_)",
    words(`(?:tele|cell|home|work|mobile)?phones? tel telefono? mobiles? cell fax msisdn whatsapp
    landline hotline sms caller(?:_id)? (?:contact|to|from)_(?:number|no)`),
    "_?",
    words("numbers? num no nr e164 home work mobile office primary"),
    "?_?\\d?$",
  ),
  before: behind(
    anyOf(
      words(`(?:tele|cell)?phone[ds]? tel telefon(?:o|nummer)? tlf ph mobile? mob movil handy portable cell fax landline
        hotline helpline whatsapp sms voicemail dial(?:ed|ing)? appelez llam[ae]r?(?:me)? anrufen`),
      // A call or a text may have an id or a time, so bare digits after these must be a whole number.
      /(?:call(?:ed|ing)?|ring|text(?:ed)?)(?= [a-z(+\d])(?! (?:\d{7,9}|1[5-9]\d{8}(?:\d{3})?)\b)/,
      /(?:reach(?:ed|able)?|contact(?:ed)?|answer(?:s|ing)?)(?= (?:\w{1,12} )?(?:at|on) )/,
      /(?:messages?|texts|calls)(?= (?:to|on|from) )/,
      /(?:my|his|her|contact|their|our) number|(?:desk|office|home|work|contact)(?=:)/,
    ),
    "(?:[ -]",
    words(`numbers? no nr num is was at on to from me us him her them back now today my our the office directly
      anytime registered support moi au al unter`),
    "\\b){0,4}",
    /[\s:.#=*|>-]{1,6}/,
  ),
};

export const SSN_CUE: Cue = {
  key: /(?:^|_)(?:ssns?|social_security|social_sec)_?(?:numbers?|num|no)?$/,
  before: behind(/(?:ssn|ss ?#|social security)(?: (?:numbers?|no|num|is|was|of)\b){0,3}[\s:.#=*|>)-]{0,6}/),
};

export const CARD_CUE: Cue = {
  key: /card|(?:^|_)(?:cc|ccn|pan)(?:_|$|num)/,
  before: behind(
    words("cards? cc visa maestro mastercard amex jcb credit debit karte carte tarjeta"),
    /\b[^\d\n]{0,28}/,
  ),
};

const OTHER_THINGS = "imei isbn(?:-1[03])? ean gtin upc sku serial tracking order invoice timestamp seed version";

/** Says that a number is something else, whatever its check digit. */
export const OTHER_CUE: Cue = {
  key: pattern(
    "",
    "(?:^|_)",
    words(`${OTHER_THINGS} u?u?ids? ts time at date created updated size bytes count total amount nonce hash offset`),
    /(?:_(?:number|no|ms|us|ns))?$/,
  ),
  before: behind(words(`${OTHER_THINGS} id`), /(?: (?:number|no|is)\b){0,2}[\s:.#=]{1,4}/),
};

/** The earlier numbers of a short list. */
const LIST_START = /(?:\[\s{0,9}(?:(?:"[^"]{7,20}"|\b\d{7,15}),\s{0,9}){0,4})?/;
/** A key and its separator, in JSON, YAML, code, a query or XML. */
const KEY_BEFORE = pattern("iy", "(?<=([a-z][\\w-]{0,40})(?:[\"']? ?[:=]\\s{0,9}", LIST_START, "[\"']?|>))");

const LONGEST_KEY = 128;

/** The name of the field whose value is the number at `start`, in snake case; or an empty string. */
export function keyOf(view: View, start: number): string {
  if (start > 0) {
    KEY_BEFORE.lastIndex = start;
    const key = KEY_BEFORE.exec(view.text)?.[1];
    if (key) return snakeCase(key);
  }
  return view.key && view.source.length <= LONGEST_KEY ? snakeCase(view.key.slice(-LONGEST_KEY)) : "";
}

export function isAnnounced({ key, before }: Cue, view: View, start: number, field: string): boolean {
  return field !== "" && key.test(field) || start > 0 && holdsAt(before, view.text, start);
}

// What the words around a number, or the name of its field, say that it is.
import { holdsAt } from "../rule.ts";
import type { View } from "../text/view.ts";

/** Words that announce one kind of number. */
export interface Cue {
  /** Tested on a field's name, in snake case. */
  key: RegExp;
  /** A sticky lookbehind, tested where the number starts. */
  before: RegExp;
}

const cue = (key: RegExp, before: RegExp): Cue => ({ key, before: new RegExp(`(?<=${before.source})`, "iy") });

export const PHONE_CUE = cue(
  /(?:^|_)(?:(?:tele|cell|home|work|mobile)?phones?|tel|telefono?|mobiles?|cell|fax|msisdn|whatsapp|landline|hotline|sms|caller(?:_id)?|(?:contact|to|from)_(?:number|no))_?(?:numbers?|num|no|nr|e164|home|work|mobile|office|primary)?_?\d?$/,
  /\b(?:(?:tele|cell)?phone[ds]?|tel|telefon(?:o|nummer)?|tlf|ph|mobile?|mob|movil|handy|portable|cell|fax|landline|hotline|helpline|whatsapp|sms|voicemail|dial(?:ed|ing)?|(?:call(?:ed|ing)?|ring|text(?:ed)?)(?= (?:\(?\d|[a-z]))|(?:reach(?:ed|able)?|contact(?:ed)?|answer(?:s|ing)?)(?= (?:\w{1,12} )?(?:at|on) )|(?:messages?|texts|calls)(?= (?:to|on|from) )|(?:my|his|her|contact|their|our) number|(?:desk|office|home|work|contact)(?=:)|appelez|llam[ae]r?(?:me)?|anrufen)(?:[ -](?:numbers?|no|nr|num|is|was|at|on|to|from|me|us|him|her|them|back|now|today|my|our|the|office|directly|anytime|registered|support|moi|au|al|unter)\b){0,4}[\s:.#=*|>-]{1,6}/,
);

export const SSN_CUE = cue(
  /(?:^|_)(?:ssns?|social_security|social_sec)_?(?:numbers?|num|no)?$/,
  /\b(?:ssn|ss ?#|social security)(?: (?:numbers?|no|num|is|was|of)\b){0,3}[\s:.#=*|>)-]{0,6}/,
);

export const CARD_CUE = cue(
  /card|(?:^|_)(?:cc|ccn|pan)(?:_|$|num)/,
  /\b(?:cards?|cc|visa|maestro|mastercard|amex|jcb|credit|debit|karte|carte|tarjeta)\b[^\d\n]{0,28}/,
);

/** Says that a number is something else, whatever its check digit. */
export const OTHER_CUE = cue(
  /(?:^|_)(?:u?u?ids?|ts|time|timestamp|at|date|created|updated|size|bytes|count|total|amount|nonce|seed|hash|version|offset|imei|isbn|ean|gtin|upc|sku|serial|tracking|order|invoice)(?:_(?:number|no|ms|us|ns))?$/,
  /\b(?:id|imei|isbn(?:-1[03])?|ean|gtin|upc|sku|serial|tracking|order|invoice|timestamp|seed|version)(?: (?:number|no|is)\b){0,2}[\s:.#=]{1,4}|\w\//,
);

/** A key and its separator, in JSON, YAML, code, a query or XML. The number may be one of a short list. */
const KEY_BEFORE =
  /(?<=([a-z][\w-]{0,40})(?:["']? ?[:=]\s{0,9}(?:\[\s{0,9}(?:(?:"[^"]{7,20}"|\b\d{7,15}),\s{0,9}){0,4})?["']?|>))/iy;

/** `phoneNumber`, `Phone-Number` and `PHONE NUMBER` as `phone_number`. */
export function snakeCase(key: string): string {
  if (/^[a-z_]*$/.test(key)) return key;
  return key.replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, "$1$2_").toLowerCase().replace(/[^a-z\d]+/g, "_");
}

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

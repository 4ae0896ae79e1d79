// The words and the names of fields that say what a number is.
import { anyOf, list, pattern, rememberByName, snakeCase } from "../rule.ts";
import { GAP, LABELS } from "../text/lines.ts";
import { LONGEST_KEY } from "./records.ts";

/** Words that announce one kind of number. */
export interface Cue {
  /** Tested on a field's name, in snake case. */
  key: RegExp;
  /** A sticky lookbehind, tested where the number starts. */
  before: RegExp;
  /** Whether its words must come just before the number, which rules most numbers out without that pattern. */
  isClose?: boolean;
}

const words = (text: string) => anyOf(...list(text));
const behind = (...parts: (RegExp | string)[]) => pattern("iy", "(?<=\\b", ...parts, ")");

/** One sign, a line's number, or one tag of HTML that leads to no other row, between a label and its number. */
const AFTER_CUE = anyOf(
  /[\s:.#=*|>-]/,
  `(?<=:\\r?)\\n${LABELS}`,
  /<\/?(?:[abi]|strong|em|span|div|code|label|t[hd]|d[td]|br)(?: class="[^"]{0,80}")?>/.source +
    `(?:${GAP}(?=<)|\\s{0,40})`,
);

/** A country's code or adjective, or a use, as in "my Israeli number". Not `id`, `PO` and the like. */
const WHICH_PHONE = anyOf(
  /(?!id|po|so|cc|ss|ni|tx|pr|rx|a[ck])[a-z]{2}|uae|usa|ksa|[a-z]{2,12}(?:[icmebyr]an|ish|ese|[lnaqdt]i)/,
  words("french dutch czech swiss greek thai new old work home office direct personal private local business"),
  /(?:south|north|new|hong|sri|saudi|costa|puerto) [a-z]{3,10}|(?!med|vis|aetn|cign|jir)[a-z]{2,10}(?:ia|land|stan|way|mark|key|any)/,
  words("korea china japan canada brazil mexico france spain italy israel egypt kenya sweden singapore dubai"),
);

/** "Phone" in other languages, which is the same in a key and in a sentence. */
const FOREIGN_PHONES =
  `telefon(?:o|nummer)? telef(?:one|oon(?:nummer)?|oh[ay]?|onu) tele?pon tlf telp tfno celular movil
  mobi(?:e?l|lnummer) handy(?:nummer)? puhelin rufnummer gsm`;

export const PHONE_CUE: Cue = {
  isClose: true,
  key: pattern(
    "",
    "(?:^|_)",
    words(`(?:tele|cell|home|work|mobile)?phones? tel ${FOREIGN_PHONES} mobiles? cell fax msisdn whatsapp
    landline hotline sms caller(?:_id)? (?:contact|to|from)_(?:number|no)`),
    "_?",
    words("numbers? num no nr e164 home work mobile office primary"),
    "?_?\\d?$",
  ),
  before: behind(
    anyOf(
      words(`(?:tele|cell)?phone[ds]? tel ${FOREIGN_PHONES} ph mobile mob portable cell fax landline
        hotline helpline whatsapp sms voicemail dial(?:ed|ing)? appelez llam[ae]r?(?:me)? anrufen
        cel(?:l?ular[ei]?)? puh kontakt(?=:) sdt`),
      /(?:mi|mon|meu|mio) numero|meine nummer|(?:mijn|mitt|mit) nummer|numaram|[d\x7f]ien thoai|contact(?= no\b)/,
      // Alone, these name a postal code in Brazil and a maker of printers.
      /cep(?= (?:no|tel|num))|no(?:\.|m[oe]r)? ?hp/,
      // A call or a text may have an id or a time, so bare digits after these must be a whole number.
      /(?:call(?:ed|ing)?|ring|text(?:ed)?)(?= [a-z(+\d])(?! (?:\d{7,9}|1[5-9]\d{8}(?:\d{3})?)\b)/,
      /(?:reach(?:ed|able)?|contact(?:ed)?|answer(?:s|ing)?)(?= (?:\w{1,12} )?(?:at|on) )/,
      /(?:messages?|texts|calls)(?= (?:to|on|from) )/,
      `(?:my|his|her|contact|their|our|your(?= \\w+ n)) (?:${WHICH_PHONE} ){0,2}number`,
      /(?:desk|office|home|work|contact)(?=:)/,
    ),
    "(?:\\.?[ -]",
    words(`numbers? no nr num is was at on to from me us him her them back now today my our the office directly
      anytime instead el kom es est ist e telefonu numarasi numaram registered support saya moi au al unter`),
    "\\b){0,4}",
    /(?: \([a-z ]{2,12}\))?(?<=[a-z)])/,
    `${AFTER_CUE}{1,6}`,
    /(?<!\.[a-z]{1,9}\.)/, // not a part of a dotted name, such as a DOI
  ),
};

export const SSN_CUE: Cue = {
  isClose: true,
  key: /(?:^|_)(?:ssns?|social_security|social_sec)_?(?:numbers?|num|no)?$/,
  before: behind(/(?:ssn|ss ?#|social security)(?: (?:numbers?|no|num|is|was|of)\b){0,3}\)?/, `${AFTER_CUE}{0,6}`),
};

export const CARD_CUE: Cue = {
  key: /card|(?:^|_)(?:cc|ccn|pan)(?:_|$|num)/,
  before: behind(
    words("cards? cc visa maestro mastercard amex jcb credit debit karte carte tarjeta"),
    /\b[^\d\n]{0,28}/,
  ),
};

export const OTHER_THINGS =
  `imei iccid imsi isbn(?:-?1[03])? issn isni orcid siret (?:ean|gtin|upc|jan)(?:-?\\d\\d?)? bar_?code sku serial tracking
  order invoice timestamp seed version firmware`;

/** Says that a number is something else, whatever its check digit. */
export const OTHER_CUE: Cue = {
  key: pattern(
    "",
    "(?:^|_)",
    words(
      `${OTHER_THINGS} (?:g?u?|uu)ids? id_str ts time at date created updated size bytes count total amount nonce hash offset
      duration elapsed nanos micros millis
      ord ref reference transaction txn shipment (?:product|item|article)_(?:code|number|no)`,
    ),
    /s?(?:_(?:numbers?|num|no|nr|codes?|ms|us|ns))?$/,
  ),
  before: behind(
    anyOf(words(`${OTHER_THINGS} id`), words("sheet workspace folder job run build trace span") + "(?= )"),
    /(?: (?:number|no|is)\b){0,2}(?:[ \t:.#=]{1,4}|(?: ?[:#=]|(?<= is))\s{1,3})/, // a header's last name says nothing of the next line
  ),
};

const CUES = [PHONE_CUE, SSN_CUE, CARD_CUE, OTHER_CUE];
export const cuesOfName = rememberByName((name) => {
  const inSnakeCase = snakeCase(name).replace(/_$/, "");
  return CUES.filter(({ key }) => key.test(inSnakeCase));
});

/** The names of national ids, which are looked for only on request. */
export const NATIONAL_CUES: Record<string, RegExp> = {
  uk_nhs: /nhs(?:no)?/,
  ca_sin: /sin|nas|social.insurance|assurance.sociale/,
  br_cpf: /cpf/,
  es_nif: /dni|nie|nif/,
  in_aadhaar: /aadha?ar|uidai/,
};
const NATIONAL_ID = pattern("i", /(?<![a-z])/, anyOf(...Object.values(NATIONAL_CUES)), /(?:n[ou]|(?![a-z]))/);

export const isTelling = (name: string): boolean =>
  name.length <= LONGEST_KEY && (cuesOfName(name).length > 0 || NATIONAL_ID.test(name));

/** Whether a name says that a number is personal, and not that it is something else. */
export const announces = (name: string): boolean => isTelling(name) && cuesOfName(name)[0] !== OTHER_CUE;

// Whether a value looks like a credential, or like words or code.
import { anyOf, list, pattern } from "../rule.ts";
import { isAlphanumeric, isDigit, isLetter, isUpper } from "../text/ascii.ts";
import { isDrawn, mayBeDrawn } from "./drawn.ts";
import { isJoinedWords } from "./joined-words.ts";
import { OWN_PASSWORD, WALLET_WORDS } from "./names.ts";
import { isScrambled, oddPairs } from "./speech.ts";
import { isPlaceholder, isStandIn, standsInForDrawn, TERM } from "./stand-ins.ts";

export const IDENTIFIER: RegExp = /^[A-Za-z_$#@][\w$.?!:/#-]{0,100}$/;
/** Nothing issues tokens of small letters and dots. */
const DOTTED_NAME = /^[a-z_-]{1,24}(?:\.[a-z_-]{1,24})+$/;

/** Whether a value is several words joined up, like `userPasswordHash`, `self.api_key` or `read-only-token`. */
export function isWords(value: string): boolean {
  if (!IDENTIFIER.test(value)) return false;
  if (DOTTED_NAME.test(value)) return true;
  let words = 0, joints = 0, length = 0, longest = 0, spoken = 0;
  for (let i = 0; i < value.length;) {
    const start = i;
    const first = value.charCodeAt(i++);
    if (!isAlphanumeric(first)) {
      joints += first === 45 ? 0 : 1;
      continue;
    }
    const isCapitals = isUpper(first) && i < value.length && isUpper(value.charCodeAt(i));
    for (; i < value.length; i++) {
      const code = value.charCodeAt(i);
      if (isDigit(first) ? !isDigit(code) : !isLetter(code) || isUpper(code) !== isCapitals) break;
    }
    const size = i - start;
    words++;
    length += size;
    longest = Math.max(longest, isDigit(first) ? size * 4 : size);
    if (size >= 3 && size <= 15 && !isDigit(first) && !(isCapitals && size > 4)) spoken += size;
  }
  if (joints > 0 && words <= joints + 2 && longest < 15 && length < words * 10) return true;
  return words > 1 && spoken >= length * 0.8 && length >= words * 3.5 && oddPairs(value) * 8 <= length;
}

const TOKEN = /^[\w.~+/=:|!@#$%^&*-]+$/;
export const SHORTEST_TOKEN = 16;
/** From this length on, a value counts without having both letters and digits. */
const LONG = 20;

/** Whether a value looks like something that a machine issued. */
export function isToken(value: string): boolean {
  if (value.length < SHORTEST_TOKEN || !TOKEN.test(value)) return false;
  if (value.length < LONG && !(/\d/.test(value) && /[a-z]/i.test(value))) return false;
  return !isWords(value) && !isStandIn(value);
}

const CODE = pattern(
  "",
  "^",
  anyOf(
    /[a-z_$][a-z_\d]{0,15}[?!]?\.[A-Za-z_$#][\w$.?]{0,48}(?:!|[=!]==?\w{0,32}|\|\|[\w$.]{1,64})?/, // config.db.password
    /[A-Za-z]+(?:\.[A-Za-z_]+\d?)+(?<!^[A-Z]\w+\.(?!\w*(?:[Pp]ass|[Pp]w|Secret|Key|Token|Item|Box|Value|Field|Text|Label|String))\w+\d)/, // Settings.Password2, but not Acme.Prod1
    /(?:!!|[!*&@:])[A-Za-z_.]+|!![a-z_]+\.[a-z_.]+\d|\*[a-z_]{4,40}\d|[a-z]\d?(?:(?:\+|\+\+%|==)\w{1,2}){2,6}|[A-Za-z]+\?|(?:[a-z]|[A-Z][a-z]*[A-Z]|Str|Int|Text|Bool|Res|Payload|Account|Success)[A-Za-z]*!/, // *password, String?
    /[A-Za-z]{1,24}\d{1,2}\.(?:[Tt]ext|[Vv]alue|Password)/, // textBox2.Text
    /(?:[@:](?=[a-z]))?[A-Za-z_]{0,24}(?:[Pp]ass(?:word|wd)?|[Pp]wd?|[Ss]ecret|Key|(?<![A-Za-z])key|[Tt]oken)\d/, // newPassword2
    /[A-Z](?:[a-z]{1,12}\d{0,5}|\d{3,5})(?:[A-Z][a-z]{2,12}){0,3}(?:Key|Token|Secret|Credentials?)/, // Ed25519PrivateKey
    /(?:[a-z]{3,12}(?:V\d|B64|Base64|Md5|Sha\d{1,3}|Utf8)|b64|base64|md5|sha\d{1,3}|utf8)(?:[A-Z][a-z]{2,12}){1,3}[,;)]?/, // md5Hex
    /[A-Za-z]{3,20}\d{0,2}[A-Za-z]{0,20}(?:\|(?:[A-Z][a-z]{2,12}){1,4}|\|(?:string|null|undefined)){1,4};?/, // a union of types
    /[a-z]{1,2}(?:\?[a-z]{1,2}\.\w{1,20}:(?:null|void)|\[\d\](?:,[a-z]{1,2}=[a-z]{1,2}\[\d\]){1,8})[,;)]?/, // minified
    /0x[\dA-Fa-f]{1,8}U?L?/, // a flag's bits
    /[A-Za-z]{4,12}2?\((?:\d{1,3}|\d000|1024|2048|4096)\)|N?VARCHAR2|n?varchar2/, // a column's type
    /[a-z]{1,8}:(?:this\.|`).*/, // the rest of a conditional, or a role in reStructuredText
    TERM,
    /!?[A-Za-z_$][\w$]{0,31}(?:\??\.[A-Za-z_$][\w$]{0,31}){0,6}(?:\|\||&&|\?\?|[=!]==?(?=[\w$])).*/, // a.b||c
    /[A-Za-z_$][\w$]{0,31}(?:\??\.[A-Za-z_$][\w$]{0,31}){1,6}(?:[=?][\w$!"]|[<>]=?\d).*|[A-Za-z_$]+=[A-Za-z_$]+\.[a-z]+/, // this.a=this.b=c, a.b?c:d, a=b.c
  ),
  "$",
);

const KUBEADM_TOKEN = /^(?=.*\d.*[a-z])[a-z\d]{6}\.[a-z\d]{16}$/;

/** However its words are shortened, as in `jdbcCfgPwd`. */
const VARIABLE =
  /^(?:[a-z]{1,10}\d{1,2}s?(?:[A-Z][a-z]{1,20}){0,4}(?:Key|Secret|Token|Password)|[a-z]{1,10}\d{0,2}[A-Za-z]{0,30}(?:\??\.[A-Za-z]{3,30}){1,3}(?<=Key|\.key|KeyId|[Ss]ecret|[Tt]oken|[Pp]assword)|[a-z]{2,20}(?:[A-Z][a-z]{1,20}){0,6}(?:Pwd?|Pass|Key|Bytes)|[A-Za-z]{0,40}(?:Password|Passwd|Secret|Token)[A-Za-z]{0,20})[;,)]{0,4}$/;

/** Whether a value that stands without quotes is part of a program. */
export const isCode = (value: string): boolean =>
  VARIABLE.test(value) ||
  CODE.test(value) && !isJoinedWords(value) && !KUBEADM_TOKEN.test(value) && !isDrawn(value);

const FEW_WORDS = /^\S{1,64}(?:[^\S\n]{1,2}\S{1,64}){0,7}$/;

/** Whether a generator may have drawn a word: it has both cases and a digit, and cannot be read out. */
const isMixedUp = (word: string): boolean => /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])/.test(word) && isScrambled(word);

/** Google, Apple and WordPress give an app its password in groups of four. */
export const isGrouped = (value: string): boolean =>
  /^(?:[a-z]{4}[ -]){3}[a-z]{4}$|^(?:\w{4} ){5}\w{4}$/.test(value) && oddPairs(value) > 0 && !isStandIn(value);

/** Whether a few words could be a passphrase, and neither speak of one nor hold a variable. */
export const isChosenSentence = (value: string): boolean =>
  FEW_WORDS.test(value) && /^(?!.*(?:pass|secret|[$`(<]|\b(?:set|not|in|from|at|as|by|see)\b)).* .* /i.test(value) &&
  !isStandIn(value);

/** The first word of a variable for a password, or of a message's key. */
const STARTS_REFERENCE = anyOf(...list(
  `access input ansible vault hashed encrypted stored user module props must should cannot invalid missing wrong length read
  loaded copy change prompt`,
));

/** Words that say nothing of a credential, in the form of a variable, a field or a constant. */
const OWN_WORDS = pattern(
  "",
  /^(?!.*(?:pass|PASS|secret|SECRET|(?<![A-Z])KEY|TOKEN|test|value|some|default|config|setting|database|auth|cred))/,
  `(?!${STARTS_REFERENCE}[_.]|(?:.*[_.-])?(?:token|key|this)(?![a-z]))`,
  anyOf(/(?:[a-z]{4,9}[_.-]){2,7}[a-z]{4,9}/, /[A-Z]{11,40}(?<!ED|BLE|IC|LY|ION|NTS?)/, /(?:[A-Z]{4,9}_){2,4}\d{2,4}/),
  "$",
);

/** Whether a value is such words, which are a password where nothing else can stand. */
export const isOwnWords = (value: string): boolean => OWN_WORDS.test(value) && !isPlaceholder(value);

/** Those for tests repeat one word, most of an assembler's have three letters, and no wallet's list has "the". */
const WALLET_PHRASE =
  /^(?!(\w+) \1 |(?:\b\w{3} (?:\w{4,8} )*){8}|.*\b(?:the|and|with|them|your)\b)(?:(?:[a-z]{3,8} ){3}){3,7}(?:[a-z]{3,8} ){2}[a-z]{3,8}$/;
export const isWalletPhrase = (value: string): boolean => WALLET_PHRASE.test(value);

/** Plain words that are a credential under one name, and elsewhere a message, a fixture or a constant. */
const WORDS_BY_NAME: [name: RegExp, words: RegExp][] = [
  [
    /pass_?phrase$/i,
    /^(?!.*(?:\b(?:the|that|for|must|please|your?|and|phrase|when|with|set|not|from|see)\b|pass|secret))(?:[a-z]{3,20} ){3,7}[a-z]{3,20}$/,
  ],
  [WALLET_WORDS, WALLET_PHRASE],
  // With dots or hyphens, they may be a field, a label's key or a class.
  [pattern("i", anyOf(OWN_PASSWORD, /(?:^|\.|pg)password$|jwt_secret$/)), pattern("", /^(?!.*[.-])/, OWN_WORDS)],
];

export const isWordsUnder = (name: string, value: string): boolean =>
  WORDS_BY_NAME.some(([names, words]) => words.test(value) && names.test(name)) && !isPlaceholder(value);

/** Whether a few words have one among them that no sentence would. */
export function isPassphrase(value: string): boolean {
  return FEW_WORDS.test(value) && !isStandIn(value) &&
    value.split(/\s/).some((word) =>
      /^[\w!@#$%^&*+.?/-]{6,}$/.test(word) && isMixedUp(word) && !isCode(word) && !isStandIn(word)
    );
}

/** Letters that neither speak of a password nor end as the name of a state does, like `NotProvided`. */
const CHOSEN_WORDS =
  /^(?!.*(?:(?<!com|sur)[Pp]ass(?!enger|ion|port)|[Nn]ame$))(?=.{11})(?:[a-z]+|(?:[A-Z]?[a-z]+(?<![a-z](?:ed|ble|ion|ing|ery))(?![a-z])){2,})$/;
/** `Maple orbit 31!`, and no label or message. */
export const WORDS_AND_NUMBER: RegExp =
  /^(?!.*(?:pass|secret|key|test|error|code|length|least|m(?:in|ax)|123|after|since|(?:chang|updat|creat)ed))(?:[a-z]{4,20} ){1,4}[a-z]*\d{2,4}[!?#$*.]?$/i;

/** Whether a value looks like something that a person chose. `isLiteral` is false where it might be a variable. */
export function isPassword(value: string, isLiteral: boolean): boolean {
  if (value.length < 6) return false;
  if (isGrouped(value)) return true;
  if (/\s/.test(value)) return isPassphrase(value) || WORDS_AND_NUMBER.test(value);
  let isLikely: boolean;
  if (isJoinedWords(value)) isLikely = true;
  else if (value.length >= LONG) isLikely = isLiteral || !isWords(value);
  else if (!/[a-z]/i.test(value)) isLikely = /^\d+$/.test(value);
  else {
    isLikely = /\d/.test(value) || value.length >= 8 && /[!@#$%^&*+]/.test(value) ||
      value.length >= 12 && /[a-z][A-Z]/.test(value) && !isWords(value) || isLiteral && CHOSEN_WORDS.test(value);
  }
  return (isLikely || mayBeDrawn(value)) && !standsInForDrawn(value);
}

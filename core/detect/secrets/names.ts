// What the name of a field or a variable says about its value.
import { anyOf, list, pattern, rememberByName, snakeCase } from "../rule.ts";
import { ALPHANUMERICS, isLetter, isUpper, SPACE, tableOf } from "../text/ascii.ts";
import { foldWords } from "../text/fold.ts";
import { NEXT_LINE } from "../text/lines.ts";
import type { View } from "../text/view.ts";

/**
 * What a value must look like to be a credential. A `token` looks issued, and a `password` may be chosen. So may an
 * `api key`, and a long one counts even when it is made up, since that is how people try a scanner. A `member` of a map
 * of secrets needs more than letters, which may be a label.
 */
export type Holds = "nothing" | "token" | "api key" | "password" | "member" | "authorization" | "cookies";

/** Whether a person may have picked the value, so that it can be short and hold any sign. */
export const mayBeChosen = (holds: Holds): boolean => holds === "password" || holds === "api key" || holds === "member";

/** "Password" in some other languages, as folding leaves it. */
const TRANSLATIONS = foldWords("passwort kennwort wachtwoord senha contraseña hasło lösenord пароль");
/** The same in Chinese, Japanese and Korean, which folding drops. */
export const EAST_ASIAN_PASSWORD: RegExp = /(?:密[码碼]|パスワード|비밀번호)/;
const ENDS_IN_EAST_ASIAN = pattern("", EAST_ASIAN_PASSWORD, "$");
export const PASSWORD_NOUNS: string[] = list(`password passwd passphrase passcode pass passe pwd ${TRANSLATIONS}`);
/** The last word of a name that may be a credential's. */
export const NOUNS: string[] = [
  ...list("key token secret credential credentials auth authorization"),
  ...PASSWORD_NOUNS,
];
/** Few plurals are credentials: `keys` and `tokens` alone are mostly counts, and too common to look at. */
export const PLURALS: string[] = list(`secrets passwords api_keys apikeys app_keys access_keys secret_keys unseal_keys
  recovery_keys api_tokens access_tokens`);
/** These head no column. The short ones stand apart, since they end many words. */
export const OTHER_NOUNS = [
  ...PLURALS,
  ...list(
    `secretstring securestring keybase secretvalue authtok bindpw rootpw \bpw _pat b-pat bpat _salt \bpsk secret_id amz-signature
    sonar.login user.info pepper bw_session initial_management privateexponent _creds authident \bskey authentication honeycomb-team`,
  ),
];
/** Vendors whose keys have no prefix. */
export const VENDORS = list("cohere cloudflare datadog mailgun mailchimp telegram heroku");
/** What may still follow the noun, besides a number. */
const SUFFIXES = list(
  `value base string prod production live dev test staging hex b64 plain text confirmation old new current previous backup primary secondary admin
  readonly eu us github openai`,
);
export const SUFFIX = `(?:[_-]?${anyOf(...SUFFIXES, /v?\d{1,2}/)})?`;
const NAME_SUFFIX = pattern("", /(?<!^secure_?|auth(?=0))/, SUFFIX, "_?$");

const ending = (qualifiers: string, noun: string) => pattern("", anyOf(...list(qualifiers)), `_?${noun}$`);
/** The same for whole words, so that `backend_token` is no `end_token`. */
const endingInWords = (qualifiers: string, noun: string) =>
  pattern("", "(?:^|_|next|prev|start|client)", ending(qualifiers, noun));

/** What people log in to, or as. */
const LOGINS = "db user admin root smtp mail ftp sql redis auth ssh proxy postgres wifi";
/** Under such a name a sentence is a passphrase, and no message about one. */
export const OWN_PASSWORD: RegExp = pattern("i", anyOf(...list(LOGINS)), "_pass(?:word)?$|_passphrase$");

/** Under such a name stand the words from which a wallet's keys are made. */
export const WALLET_WORDS: RegExp = /(?:mnemonic|(?:seed|recovery)[ _]?phrase)$/i;
/** Services whose name makes `key` a credential's, before it or after it. */
const PROVIDERS = "openai stripe aws azure anthropic gemini groq mistral openrouter sendgrid";

/** The first row that matches a name, in snake case, decides. */
const NAMES: [RegExp, Holds][] = [
  [
    /(?:^|_)(?:(?:(?:public|publishable|pub)(?!.*(?:secret|password))|has|is|hashed|encrypted)_(?:api_)?[a-z]+|site_(?:key|token)|timestamp_secret)$/,
    "nothing",
  ],
  [
    /pass(?:word|wd|phrase|code)$|_pwd$|(?:^|_)pw$|de_?passe$|^(?:wpa_)?psk$|pre_?shared_?key$|(?:bind|root)_?pw$|authtok$|^masterauth$|^pragma_key$/,
    "password",
  ],
  [pattern("", anyOf(...list(TRANSLATIONS)), /(?<![dr]esenha)$/), "password"],
  [
    ending(`^ ${LOGINS} require control store this self const let var`, "(?:pass|pwd)"),
    "password",
  ],
  [/authorization$/, "authorization"],
  [/(?:^|_)cookie$/, "cookies"],
  [/api_?key$/, "api key"],
  [/secret(?:_?key)?$|^secure_?string$/, "password"],
  // A page gives these to every visitor, to be sent back with a form.
  [
    /(?:[cx]srf|authenticity|forgery|request_?verification|captcha|wp_?edit|(?:^|_)form(?=_|token)|theme)(?!.*(?:api|secret|access))[a-z_]{0,12}token$|^(?:atl)?_token$/,
    "nothing",
  ],
  [
    endingInWords(
      `page next prev previous continuation continue cursor pagination paging sync delta resume skip idempotency
      request client change concurrency lock cancel cancellation progress start starting forward backward update end last eos bos pad unk mask
      public_key`,
      "token",
    ),
    "nothing",
  ],
  [WALLET_WORDS, "token"],
  [/token$|credentials?$|(?:^|_)(?:auth|pass|psk)$|(?:auth|nonce|key|token|logged_in|hash)_salt$/, "token"],
  [
    /^(?:vault_)?secret_id$|amz_signature$|sonar_login$|auth_user_info$|pepper$|^bw_session$|initial_management$|^private_exponent$|_creds$|auth_ident$|^skey$|^(?:x_)?authentication$|honeycomb_team$/,
    "token",
  ],
  [ending("github gh gitlab azure ado devops docker hub", "pat"), "token"],
  [
    ending(
      `private access auth signing encryption master licen[cs]e client app application account subscription consumer
      service role admin session unseal recovery shared storage write deploy hmac jwt aes dd functions
      fernet validation decryption integration routing replica_set ingest webhook certificate priv (?<!de|as)sign signature crypto cipher
      encrypt stream setup developer merchant management gossip fcm_server ${PROVIDERS}`,
      "key",
    ),
    "token",
  ],
  [pattern("", anyOf(...VENDORS), /(?:[a-z_]{0,20}key)?$/), "token"],
];
/** In capitals, any other `X_KEY` is a credential unless it is one of these. */
const PLAIN_KEY = endingInWords("primary foreign sort partition idempotency object row gpg", "key");

const KEY_OF_PROVIDER = pattern("i", "^key_", anyOf(...list(PROVIDERS)), "$");

/** A cursor or a form's token is not kept in the environment under a service's name, as `DISCORD_CLIENT_TOKEN` is. */
const SERVICE_TOKEN =
  /^(?!.*(?:NEXT|PREV|START|LAST|INVALID|PUB))[A-Z\d_]+_(?:CLIENT|PAGE|THEME|UPDATE|END|TOKEN_REQUEST)_TOKEN$/;

/** Any `X_PASS` is a password too, unless it is a run over something or a verdict. */
const OWN_PASS = pattern(
  "i",
  `(?<!(?<![a-z])${
    anyOf(...list("first second last next single multi render shader low high band tests? should must all"))
  })_pass$`,
);

/** In `Jwt: { Key }` the outer name says what the key is. */
const KEY_OWNER =
  anyOf(...list("jwt tokens? auth login crypt encryption signing hmac aes api licen[cs]e openai stripe"), ...VENDORS) +
  "(?:_?(?:settings|options|config))?";
const OWNS_KEY = pattern("i", `^${KEY_OWNER}$`);
export const isOwnedKey = (name: string, outer: string): boolean => /^key$/i.test(name) && OWNS_KEY.test(outer);

/** The same in a text, where `key` ends before a long value: in brackets, or in a block of YAML. */
export const OWNED_KEY: RegExp = pattern(
  "iy",
  /(?=["']? ?(?::|=>?) ?["']?[^\s"']{16})/,
  `(?<=\\b${KEY_OWNER}["']?`,
  anyOf(
    / ?(?::|=>?)? ?(?:\{[^{}]{0,200}?|[[(][^[\]()]{0,200}?)/,
    `:(?:${NEXT_LINE}(?<= )\\w[^\\n]{0,120}(?<![:\\s])){0,4}?${NEXT_LINE}(?<= )`,
  ),
  "key)",
);

export const LONGEST_NAME = 64;

const NO_PURPOSES = list(
  `U?U?ID NAME UR[IL] ARN PATH FILE DIR HASH SHA\\d* MD5 DIGEST PUBLIC ADDRESS MINT PROGRAM PREFIX
  VERSION CHAR CHARSET ALPHABET AUDIENCE ISSUER SUBJECT SCOPE SID REF HINT GUID CHECKSUM HASHED MASKED ENCRYPTED FINGERPRINT
  ALGORITHM CIPHER TYPE KIND PATTERN REGEX FORMAT`,
);
/** In `API_KEY_OPENAI` the last word says what it is for, and in `API_KEY_ID` that it is something else. */
const FOR_A_PURPOSE = pattern(
  "",
  /^(?:[A-Z\d]+_)*(?:API_KEY|SECRET(?:_KEY)?|PASSWORD|TOKEN)_/,
  `(?!${anyOf("KEY", ...NO_PURPOSES)}S?$)[A-Z\\d]+$`,
);

/** One of the plurals, unless it ends the name of a tool or a package. */
export const PLURAL: string = /(?<!(?:detect|scan|external|sealed)[_-]?|\/[\w-]{1,40})/.source +
  anyOf(...PLURALS).replaceAll("_", "[_-]?");
/** A map under one of the plurals holds credentials, whatever they are called: `passwords: { admin: … }`. */
const COLLECTION = pattern("i", `(${PLURAL})`, /(?:\.([^]{1,64}))?$/);
/** These members describe a credential, or make the name a file's. */
const DESCRIBES = pattern(
  "i",
  /(?:^|_)(?:file|key)?/,
  anyOf(
    ...NO_PURPOSES,
    ...list("at date time ttl expir\\w+ region store length integrity public_key image license memory cursor"),
    /^(?:py|rs|[jt]sx?|go|rb|md|txt|json|ya?ml|toml|html|php|java|sh|tf)/,
  ),
  /s?$/,
);

/** The plural in the name of such a map, or of one of its members. */
export const collectionIn = rememberByName((name) => COLLECTION.exec(name)?.[1] ?? "");

/** In a list of records, the other fields describe this one. */
export const isHeldByRecord = (name: string): boolean => /^(?:key|value)$/i.test(name);

/** A member of a map is given as `passwords.admin`. */
export const whatIsHeld = rememberByName((name): Holds => {
  const member = COLLECTION.exec(name)?.[2];
  const own = byOwnName(member ?? name);
  return own !== "nothing" || !member || DESCRIBES.test(snakeCase(member)) ? own : "member";
});

function byOwnName(name: string): Holds {
  if (OWN_PASS.test(name) || ENDS_IN_EAST_ASIAN.test(name)) return "password";
  const stem = snakeCase(/[^ -~]/.test(name) ? foldWords(name) : name).replace(NAME_SUFFIX, "");
  const holds = PLURALS.some((plural) => stem.endsWith(plural))
    ? stem.endsWith("passwords") ? "member" : "token"
    : NAMES.find(([names]) => names.test(stem))?.[1];
  if (holds) return holds === "nothing" && SERVICE_TOKEN.test(name) ? "token" : holds;
  return /^[A-Z\d_]+_(?:KEY|PAT)$/.test(name) && !PLAIN_KEY.test(stem) || KEY_OF_PROVIDER.test(name) ||
      FOR_A_PURPOSE.test(
        /api_key_(?!user|owner|project|identifier|example|expire)/.test(stem) ? stem.toUpperCase() : name,
      )
    ? "token"
    : "nothing";
}

const IN_NAME = tableOf(`${ALPHANUMERICS}_-.`), LEADS_NAME = tableOf(" .-");

/** The whole of the name whose last word lies from `nounStart` to `end`. */
export function nameBefore({ bytes, text }: View, nounStart: number, end: number): string {
  let start = nounStart;
  while (start > 0 && end - start < LONGEST_NAME && IN_NAME[bytes[start - 1]]) start--;
  // In "API key: …" and "next page token: …" the word before is part of the name.
  if (start === nounStart && start > 1 && bytes[start - 1] === SPACE && IN_NAME[bytes[start - 2]] && end - start <= 6) {
    for (start--; start > 0 && nounStart - start < 16 && IN_NAME[bytes[start - 1]];) start--;
  }
  // The dashes of a flag, a list or a diff are no part of it.
  while (start < nounStart && LEADS_NAME[bytes[start]]) start++;
  return text.slice(start, end);
}

const endingOf = (name: string, end: number) =>
  (name.charCodeAt(end - 3) & 31) << 10 | (name.charCodeAt(end - 2) & 31) << 5 | name.charCodeAt(end - 1) & 31;
const ENDINGS = new Uint8Array(1 << 15);
for (const word of [...NOUNS, ...OTHER_NOUNS, ...SUFFIXES, ...VENDORS, "cookie", "mnemonic"]) {
  ENDINGS[endingOf(word, word.length)] = 1;
}

/** Rules most names out by their last three small letters, without a pattern or a lookup. */
export function mayHoldCredential(name: string): boolean {
  let end = name.length;
  while (end > 3 && name.length - end < 3 && !isLetter(name.charCodeAt(end - 1))) end--;
  if (end < 3) return name.charCodeAt(0) > 0x7f;
  return (name.charCodeAt(name.length - 1) | name.charCodeAt(name.length - 2)) > 0x7f ||
    (ENDINGS[endingOf(name, end)] === 1 || isUpper(name.charCodeAt(end - 1)) || name.includes(".") ||
      end < name.length && /(?:64|[Vv]\d\d?)$/.test(name) || name.startsWith("api") || name.endsWith("pw"));
}

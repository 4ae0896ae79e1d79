// Tells what only stands in for a credential, by how it is built.
import { anyOf, list, pattern } from "../rule.ts";
import { isDrawn } from "./drawn.ts";
import { isScrambled } from "./speech.ts";

const MASK = /\*{3}|\.{3}|\.\.$/;
const BLANK = pattern(
  "",
  anyOf(
    /\[REDACTED|\[\.{2,3}\]|[<[](?:snip|truncated|redacted)/,
    `^(?=[\\w.*/+=:-]*$).*${anyOf(MASK)}`, // a token that is masked, or cut short
    /^\/?\^(?:\(\?[:=!]|\[\w-\w)|^\/.*(?:\(\?:|\{\d,\d)|^[a-z]{0,8}\[[a-z-]{2,20}[*^]?=(?:["']|[\w-]{1,40}\]|$)/, // a regular expression, or a selector of CSS
    /^(?!(?=.*\d)(?=.{8})[!-~]*\x7f[!-~]*$).*\x7f/, // words of another script, but not one emoji in a password
    /EXAMPLE(?!KEY)|[_.-][xX]{13,}$/, // marked as a manual's, though people try a scanner with AWS's own
    /XYZabcdefgh|xyzABCDEFGH/, // an alphabet
    /^[a-z_]{3,20}(?::[\w,]{1,40})?(?:\|[a-z_]{3,20}(?::[\w,]{1,40})?){1,12}$/, // rules of validation
    /^(?:\$?\{{1,2}[\w.:-]+\}{1,2}|\$\{\w+:?-\$.*|<[\w-]+>|%(?:[A-Z\d_]+(?::~[\d,-]+|:[^%=]{1,2}=[^%]{0,4})?|(?:[A-Z]?[a-z]{1,20}(?![a-z])\d{0,4}_?){1,8})%|\$[A-Z_][A-Z\d_]*|[#@%]{2,4}(?:[A-Z_-]+|[a-z_-]+)[#@%]{2,4})$/, // one variable or ##MARK##, and nothing else
    /^%(?:~[a-z]{0,4}\d|[A-Z_]{3,60}:~-?\d{1,3})$|^![A-Z]{1,30}_[A-Z_]{1,60}(?::\W|!$)/, // a batch file's argument or variable
    /^(?:%[a-z]{2,12}(?:\.[\w-]+)+%|@(?:[a-z]{2,12}(?:\.[\w-]+)+|[A-Z_]+)@|(?:\$\{\w+\}\W?){2,})$/, // what a build fills in
  ),
);
/** A generator may draw any of these too. */
const TEMPLATE = pattern(
  "",
  anyOf(
    /^\$(?:[A-Za-z_]+\d?\\?|[\w:]+-)$|^\$env:|^\$\w+(?:->|\[['\w]|:[:$])/, // $name, $object->name, $list[0], $user:$name
    /\$[{(]|\{\{|#\{|^%\{|\{\w*\}|^%\(?\w*\)?s\b|_%s$/, // ${name}, {{ name }}, {name}, %s
    /^(?:%\w+%|<.*>|\[.*\]|\{.*\}|\(.*\))$|^(?:[<{]|&lt;)(?!.*\d\d)\w[\w '.,:/|-]*(?:[>}].*)?$|&lt;.*&gt;/, // <name>
    MASK,
  ),
);
const PLACEHOLDER_WORDS = list(
  `your here placeholder example sample dummy fake mock redacted change[_-]?me replace
  insert enter generate todo undefined x{3,12}`,
);
const PLACEHOLDER = pattern("i", /^your|(?:^|[\W_])/, anyOf(...PLACEHOLDER_WORDS), /(?:$|[\W_])/);
/** Words that tell the reader what to put there. */
const ADVICE =
  /^(?=.*(?:change.(?:this|in)|dev.only|at.least|get.(?:this|it|from)))(?:[a-z]{1,14}[_-]|\d+-)+[a-z]{1,14}$/;

/** Among signs that no name or token has, a generator may draw one of those words too, or a person add a year to one. */
const ODD_SIGN = /[!#$%^&*()~|?;,@{}[\]]/;

/** Whether a value marks the place where a credential is to be filled in. */
export const isPlaceholder = (value: string): boolean =>
  BLANK.test(value) || ADVICE.test(value) ||
  PLACEHOLDER.test(value) &&
    !(ODD_SIGN.test(value) && (isDrawn(value.replace(PLACEHOLDER, "")) || /\W20\d\d$/.test(value))) ||
  TEMPLATE.test(value) && !isDrawn(value);

/** The place where a credential is kept. */
const LOCATION = pattern(
  "",
  anyOf(
    // A path, but not base64 that happens to start with a slash.
    /^(?!(?=.{0,40}(?:\d[A-Z]|[A-Z]\d))[A-Za-z\d/]{40,}$)(?:[~.]{1,2}\/[\w.-]{1,24}|\/(?:[a-z_.-]{1,24}|[A-Z_]{1,24}|(?:[A-Z]?[a-z]{3,16}){1,3})[\d.]{0,8})\/[\w./-]*$/,
    /^[a-z][\w.$]{8,200}\.[A-Z][\w$]{2,80}@[\da-f]{5,8}$/, // an object of Java
    /^0x[\da-fA-F]{40}$/, // an account on a blockchain
    /\/(?:aws|goog)4_request$/, // whose key has signed a request, and for what
    /^[A-Za-z]:\\|\.(?:pem|key|json|txt|ya?ml|env|p12|pfx|crt|js|ts|py)$/,
    /^[a-z][a-z\d+]{1,15}:\/\/.|^[a-z]{2,3}\.[a-z.]{3,40}\//,
    /^(?:arn|urn|env|file|vault|ssm|secret|ref):|^projects\/|^@Microsoft\.\w+\(|^[\w/=,:-]+:latest$|^(?:id|type|source)=[\w./~$]/,
    /^[a-z][a-z\d]{1,11}(?:\.[a-z][a-z\d]{1,11}){2,8}\.[a-z][A-Za-z]{1,20}$/, // the name of a setting
    /^(?:process\.env|os\.environ|import\.meta|secrets|env|var)[./]/,
  ),
);
const VARIABLE_NAME =
  /^_{0,2}[A-Z][A-Z\d]{0,15}(?:_[A-Z\d]{1,15})+(?<!(?<!(?<![A-Z])KEY|SECRET|PASSWORD|TOKEN)_(?:19|20)\d\d)_{0,2}$/;
/** A version, a date, a length or a column's type. */
const MEASURE =
  /^(?:\d{1,4}px$|(?:n?(?:var)?char2?|N?(?:VAR)?CHAR2?|(?:var)?binary)\(\w{1,4}\)$|\d{1,4}-(?:char|digit|bit|byte)(?![a-z]*[A-Z])|(?:workspace:)?[\^~<>=v]{0,2}\d+\.\d+\.[\dx](?![a-z]*[A-Z])|\d{4}-\d\d-\d\d(?![A-Za-z]{2}))/;
/** A type, an algorithm or an encoding: `Uint8Array`, `oauth2`, `base64-encoded`. */
export const TERM: RegExp =
  /^(?:[Uu]int|Int|Float|[Bb]ytes|sha|[Aa]rgon2i?d?|pbkdf|PBKDF2|[Bb]ase|[Uu]tf|[Xx]509|[Oo][Aa]uth|(?:SHA|AES|RSA|PKCS)[#-]?)(?:\d\d?|128|256|384|512)?(?:[A-Z-][a-z]+|-[A-Z]{3})*$/;
/** What tools write in place of a secret so that the file can be committed. */
const CIPHERTEXT = pattern(
  "",
  "^",
  anyOf(
    /(?:ENC|EJ|DEC)[[(]|\{(?:cipher|AES\w*|enc\w*)\}|\$ANSIBLE_VAULT|(?:enc|encrypted|kms|age|sops):/, // labelled as such
    /\{[A-Za-z\d+/]{43,}={0,2}\}$|!\[[A-Za-z\d+/]{22,}={0,2}\]$/, // Maven, Jenkins and Mule
    /Ag[A-Za-z\d+/]{90,}={0,2}$/, // a sealed secret, which starts with the length of its RSA block
    /AQ[IE][BC]AH[A-Za-z\d+/]{60}|gAAAAA[AB][\w-]{80}|U2FsdGVkX1|YWdlLWVuY3J5cHRpb24|(?:wc[BDF]|hQ[EGI])MA[\w+/]{60}|-----BEGIN/, // AWS KMS, Fernet, OpenSSL, age, OpenPGP, armour
  ),
);

/** Whether a value refers to a credential, hides one or is plainly something else. */
export function isStandIn(value: string): boolean {
  return isPlaceholder(value) || LOCATION.test(value) || VARIABLE_NAME.test(value) || MEASURE.test(value) ||
    TERM.test(value) || CIPHERTEXT.test(value);
}

/** So few stars or dots hide too little of so long a value. */
const CHANCE_MASK = /(?<=^(?=.{16}).*[^*.])\*{3}(?=[^*])|(?<=^(?!eyJ|[a-z]{2,8}[_-]).{14,}[^.])\.\.$/;

/** The same for a value that may hold any sign, and so may have drawn a short mask. */
export const standsInForDrawn = (value: string): boolean =>
  isStandIn(value) && !(isDrawn(value) && !isStandIn(value.replace(CHANCE_MASK, "")));

const SEQUENCES = "01234567890 9876543210 abcdefghijklmnopqrstuvwxyz qwertyuiop asdfghjkl zxcvbnm";

/** Whether a text is only runs of three or more characters that count, repeat or follow a keyboard's row. */
function isCounting(text: string): boolean {
  const plain = text.toLowerCase().replace(/[_.-]/g, "");
  let end = 0;
  for (let start = 0; start < plain.length; start = end) {
    const isRepeat = plain[start + 1] === plain[start];
    end = start + 1;
    while (
      end < plain.length && (isRepeat ? plain[end] === plain[start] : SEQUENCES.includes(plain.slice(start, end + 1)))
    ) end++;
    if (end - start < 3) return false;
  }
  return end > 0;
}

/** What a value is for, which nobody writes into a real one. */
const CREDENTIAL_WORD = "pass(?:wor[dt]|wd|phrase)?|senha|pwd|secret|token|key|credentials?";
const TEST_WORD =
  "test(?:ing)?|stub|fixture|fake|dummy|mock|invalid|weak|short|incorrect|changeme|wrong|bad|expired|foo|bar|baz";
/** What goes with those. */
const COMMON_WORD =
  `my|sk|new|old|some|the|valid|correct|good|secure|strong|random|user|admin|root|guest|default|dev(?:elopment)?|demo|local|db
  |api|auth|access|refresh|client|letmein|welcome|hello|world`.replace(
    /\s/g,
    "",
  );
const STOCK_WORDS = pattern("i", `^(?:${CREDENTIAL_WORD}|${TEST_WORD}|${COMMON_WORD}){1,4}$`);
const TELLING_WORD = pattern("i", `^(?:${CREDENTIAL_WORD}|${TEST_WORD})$`);
const TELLING_END = pattern("i", `(?:pass(?:word)?|secret|token)$|^test`);
const FOR_TESTS = pattern("i", `(?:^|[_-])(?:${TEST_WORD})s?(?:$|[_-])`);
const LONGEST_MADE_UP = 80;

/** Whether a value was made up for a test or a manual: `12345678`, `password123`, `registered_client_secret`. */
export function isMadeUp(value: string): boolean {
  if (value.length > LONGEST_MADE_UP || !/^(?:#|test\w{0,3}[@#])?[\w.+-]+!?$/i.test(value)) return false;
  if (isCounting(value.replace(/!$|(?<=^0{12,})\d{1,3}$/, "")) || /^[a-z]{1,14}(?:_[a-z]{1,14}){2,}$/.test(value)) {
    return true;
  }
  const parts = value.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const numbers = parts.filter((part) => part < "A");
  const words = parts.filter((part) => part >= "A" && !isCounting(part));
  if (words.length === 0 || numbers.length > 2) return false;
  if (numbers.some((number) => number.length > 2 && !isCounting(number))) return false;
  if (words.every((word) => STOCK_WORDS.test(word))) return true;
  if (isScrambled(value.replace(/\d+!?$/, "")) || words.some((word) => word.length > 20)) return false;
  // People do put such a word between another and a number.
  if (
    /^(?!Super|Top|Another|Other|Updated|Current)[A-Z][a-z]+(?:Pass(?:word)?|Secret)\d\d!?$/.test(value) &&
    !FOR_TESTS.test(words[0])
  ) return false;
  return words.some((word) => TELLING_WORD.test(word) || numbers.some(isCounting) && TELLING_END.test(word));
}

/** Whether a value is words and perhaps a count, one of which says that it is for a test. */
export const isForTests = (value: string): boolean =>
  FOR_TESTS.test(value) && /^[a-z_-]+\d*$/.test(value) && !/\d/.test(value.replace(/0?1234\d*$|\d{1,3}$/, ""));

/** Whether an ellipsis or a note at `end` shows that a token is only the start of one. A whole one may end a line of a log. */
export function isCutShort(token: string, text: string, end: number, usualLength = 32): boolean {
  if (!/^(?:\[?\.\.|\*{4}|[[<](?:trunc|snip))/.test(text.slice(end, end + 6))) return false;
  return token.startsWith("ey") ? !/\..+\.[\w-]{40}/.test(token) : token.length < usualLength;
}

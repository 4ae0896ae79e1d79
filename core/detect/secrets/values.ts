// Whether a value could be a credential, or only refers to one or stands in for one.

/** `${X}`, `$X`, `{{ x }}`, `%X%`, `<x>`, `[REDACTED:secret]`, `***`, or a value that is cut short or masked. */
const TEMPLATE =
  /^(?:\$[A-Za-z_][A-Za-z_]*\d?$|\$[A-Z_][A-Z\d_]*$|\$env:|[<[{(].*[>\]})]$|%\w+%$|%\(?\w*\)?s$|[<{]\w)|\$[{(]|\{\{|#\{|\{\w*\}|\[REDACTED|\*{3}|\.{3}|\x7f/;
const STAND_IN =
  /(?:^|[\W_])(?:your|here|placeholder|example|sample|dummy|fake|mock|redacted|change_?me|change-me|replace|insert|enter|todo|undefined|x{3,12})(?:$|[\W_])|^your/i;
/** The place where a credential is kept: a path, a URL, a variable of the environment, an entry of a vault. */
const LOCATION =
  /^(?:~?\.{0,2}\/[\w.-]{1,24}\/[\w./-]*$|[A-Za-z]:\\|[a-z][a-z\d+]{1,15}:\/\/|(?:arn|urn|env|file|vault|ssm|secret|ref):|projects\/|(?:process\.env|os\.environ|import\.meta|secrets|env|var)[./])|\.(?:pem|key|json|txt|ya?ml|env|p12|pfx|crt|js|ts|py)$/;
const VARIABLE_NAME = /^[A-Z][A-Z\d]{0,15}(?:_[A-Z\d]{1,15})+$/;
const VERSION_OR_DATE = /^(?:[\^~<>=v]{0,2}\d+\.\d+\.[\dx]|\d{4}-\d\d-\d\d)/;

export const isPlaceholder = (value: string): boolean => TEMPLATE.test(value) || STAND_IN.test(value);

const isStandIn = (value: string) =>
  isPlaceholder(value) || LOCATION.test(value) || VARIABLE_NAME.test(value) || VERSION_OR_DATE.test(value);

/** Whether a value is several words joined up, like `userPasswordHash`, `self.api_key` or `read-only-token`. */
export function isWords(value: string): boolean {
  if (value.length > 100 || !/^[A-Za-z_$#@][\w$.?!:/#-]*$/.test(value)) return false;
  const words = value.match(/[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+/g) ?? [];
  const spoken = words.filter((word) => /^(?=.*[aeiouy])(?!.*[^aeiouy]{5})[a-z]{3,14}$/i.test(word)).join("");
  const vowels = spoken.replace(/[^aeiouy]/gi, "").length;
  const length = words.join("").length;
  if (
    /[_.]/.test(value) && words.every((word) => word.length < 15) && words.length <= value.split(/[_.-]/).length + 1
  ) {
    return length / words.length < 10 && !/\d{4}/.test(value);
  }
  return words.length > 1 && spoken.length >= length * 0.7 && length / words.length >= 3.5 &&
    vowels >= spoken.length / 4;
}

const TOKEN = /^[\w.~+/=:|!@#$%^&*-]+$/;
const SHORTEST_TOKEN = 16;
/** From this length on, a value counts without having both letters and digits. */
const LONG = 20;

/** Whether a value looks like something that a machine issued. */
export function isToken(value: string): boolean {
  if (value.length < SHORTEST_TOKEN || !TOKEN.test(value) || /^0x[\da-f]{40}$/i.test(value)) return false;
  if (value.length < LONG && !(/\d/.test(value) && /[a-z]/i.test(value))) return false;
  return !isStandIn(value) && !isWords(value);
}

/** Whether a value looks like something that a person chose. `isLiteral` is false where it might be a variable. */
export function isPassword(value: string, isLiteral: boolean): boolean {
  if (value.length < 6 || /\s/.test(value) || isStandIn(value)) return false;
  if (!isLiteral && (/^[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_$#][\w$]*)+!?$|^[!*&@:]\w+$|^[a-z]+[?!]$/i.test(value))) {
    return false;
  }
  if (value.length >= LONG) return isLiteral || !isWords(value);
  const hasDigit = /\d/.test(value);
  if (
    !isLiteral &&
    /^[a-z]\w*(?:password|passwd|pwd|secret|key|token)\d?$|^(?:password|pwd|uint|bytes|sha|base)\d{1,3}$/.test(value) &&
    !/123$/.test(value)
  ) return false;
  if (!/[a-z]/i.test(value)) return /^\d+$/.test(value);
  return hasDigit || value.length >= 8 && /[!@#$%^&*+]/.test(value) ||
    value.length >= 12 && /^[a-z]+$/i.test(value) && /[a-z][A-Z]/.test(value) && !isWords(value);
}

// Whether the value under a telling name is a credential, and which part of it.
import { anyOf, capturedAt, matchEnd, pattern } from "../rule.ts";
import type { Match, Span } from "../types.ts";
import { isSecretValue, KEY_ITEM, PRIVATE_MEMBER, SECRET_DATA } from "./containers.ts";
import { isDrawn, LONGEST_DRAWN } from "./drawn.ts";
import { hasSign, isChosen, isRandom } from "./looks.ts";
import { type Holds, LONGEST_NAME, mayBeChosen, mayHoldCredential, whatIsHeld } from "./names.ts";
import { isResourceName, namesSecret } from "./references.ts";
import { isForTests, isMadeUp, isPlaceholder, isStandIn } from "./stand-ins.ts";
import { isCode, isPassword, isToken, isWordsUnder, SHORTEST_TOKEN } from "./values.ts";

export const KNOWN_SCHEME: RegExp = /(?:Bearer|Basic|Token|Bot|Api-?Key|Key|OAuth|Negotiate|NTLM|SSWS|JWT) +/i;
/** Vendors make up their own, which only the name `Authorization` gives away. */
export const ANY_SCHEME: RegExp = /[A-Za-z][\w-]{1,24} +/;
export const SESSION_NAME: RegExp = /(?:sess|sid|auth|token|jwt|remember|login|logged|identity|aspnetcore\.cookies)/i;
export const SESSION_COOKIE: RegExp = pattern("gi", SESSION_NAME, /[\w.-]{0,48}=([^\s;"]{16,})/);
/** A line with one cookie and its attributes holds nothing else that could be secret. */
const SETS_ONE =
  /^[^\s;=]+=([^\s;]+)(?:; ?(?:path|domain|expires|max-age|samesite|secure|httponly|partitioned|priority)(?:=[^;=]*)?)*;? *$/di;
export const SHORTEST_VALUE = 6;

/** What a manual writes in capitals, with no spaces, where a token goes. */
const SPELT_OUT = /TOKEN|SECRET|API_?KEY|YOUR|HERE$|ACCESS|CREDENTIAL|PASSWORD|REPLACE|ENCODED|PLACEHOLDER|(.)\1{5}/;

/** People set the token of a server of their own as they do a password. */
const isChosenToken = (value: string): boolean =>
  /^[\w!@#$%^&*+.?-]+$/.test(value) && (hasSign(value) || isRandom(value)) &&
  !isStandIn(value);

function afterScheme(value: string, schemeEnd: number, isKnown: boolean): Span | undefined {
  const start = matchEnd(/[a-z_]{3,16}=(?=\w)/y, value, schemeEnd) || schemeEnd; // Token token=…
  const word = /^\S*/.exec(value.slice(start))![0];
  const token = /^[\w.~+/=:-]*/.exec(word)![0];
  if (isKnown && word !== token && isChosenToken(word) && !isMadeUp(word)) return [start, start + word.length];
  const isShortToken = isKnown && token.length >= 8 &&
    (/\d|=$|[a-z][A-Z].*[a-z][A-Z]/.test(token) || /^[A-Z]{16}/.test(token) && !SPELT_OUT.test(token)) &&
    isPassword(`${token}0`, true) && !isPlaceholder(token);
  const login = /^Basic /i.test(value) && /^(?:[A-Za-z\d+/]{4})+(?:\w\w==|\w{3}=)?$/.test(token)
    ? atob(token.replaceAll("_", "/"))
    : "";
  // A key is often given as the user, with a dummy password.
  const [, user, password = token] = /(.*?):(.+)/.exec(login) ?? [];
  return (isShortToken || isToken(token)) && (!isMadeUp(password) || isToken(user ?? ""))
    ? [start, start + token.length]
    : undefined;
}

/** Some generators draw spaces too, but only those that draw many other signs. */
function isDrawnKey(value: string): boolean {
  const isOfManySigns = value.length <= LONGEST_DRAWN &&
    new Set(value.match(/[!#$%&*<>?^|~]/g)).size >= (/\S{20}/.test(value) ? 2 : 4);
  const word = isOfManySigns ? value.replaceAll(" ", "") : value;
  return isDrawn(word) && !isStandIn(word);
}

/** In a map of secrets stand labels, settings, variables and the names of secrets too. */
const isChosenMember = (value: string, isLiteral: boolean): boolean =>
  /^(?=.*[A-Za-z])[ -~]+$/.test(value) && !isCode(value) && !isResourceName(value) &&
  (isDrawn(value) || isToken(value) || (isLiteral ? /\d/ : /\d\d|\d$/).test(value));

/** The part of a value that is a credential, if any. `isLiteral` is false where it might be a variable. */
export function credentialIn(value: string, holds: Holds, isLiteral: boolean): Span | undefined {
  if (holds === "cookies") {
    const hasSession = [...value.matchAll(SESSION_COOKIE)].some(([, cookie]) => isToken(cookie));
    if (hasSession) return SETS_ONE.exec(value)?.indices?.[1] ?? [0, value.length];
    // With no name of its own, a value is the secret that cookies are made with, or what one holds.
    return /^[\w+/-]+={0,2}$/.test(value) && isDrawn(value) ? credentialIn(value, "token", isLiteral) : undefined;
  }
  const known = KNOWN_SCHEME.exec(value.slice(0, 32));
  const scheme = known?.index === 0 || holds !== "authorization" ? known : ANY_SCHEME.exec(value.slice(0, 32));
  if (scheme?.index === 0) return afterScheme(value, scheme[0].length, scheme === known);
  const isLong = value.length >= SHORTEST_TOKEN;
  if (holds === "member" && !isChosenMember(value, isLiteral)) return undefined;
  const isLikely = (mayBeChosen(holds) ? isPassword(value, isLiteral) : isToken(value) || isChosenToken(value)) ||
    isLong && isDrawnKey(value);
  return isLikely && !(holds === "api key" && isLong ? isForTests : isMadeUp)(value) ? [0, value.length] : undefined;
}

/** A token in a constant may be words and a number. Digits alone are mostly an id, unless they give access. */
const isTokenUnder = (name: string, value: string): boolean =>
  /^\d{16,}$/.test(value)
    ? /^(?!next|prev).*(?:api|access|auth(?!or))/i.test(name)
    : /(?:^|\.)(?!STORAGE)[A-Z\d_]+$/.test(name) && /^[A-Z]/.test(value) && isChosen(value);

/** The same where the name is known, under which less may do. */
export function credentialUnder(name: string, value: string, holds: Holds, isLiteral: boolean): Span | undefined {
  const isOwn = (isLiteral || value.includes(" ")) && isWordsUnder(name, value) ||
    holds === "token" && isTokenUnder(name, value) && !isStandIn(value) && !isMadeUp(value);
  return isOwn ? [0, value.length] : credentialIn(value, holds, isLiteral);
}

export const kindOf = (holds: Holds): string => holds === "authorization" ? "authorization" : "assignment";

/** `key` and `primaryKey` mostly name a row or a field, but not with 32 or 64 bytes, or as long a code, for a value. */
const KEY_BYTES = pattern(
  "diy",
  /["']?[ \t]{0,16}[:=][ \t]{0,16}["']?(?=[a-z\d+/]{32})/,
  anyOf(
    /(?<=(?:(?:primary|secondary)(?:_?(?:master|readonly)){0,2}_?key|\bkey[12])\W{1,40})([a-z\d+/]{32,88}={0,2})/,
    /(?<=(?<![\w-])key\W{1,40})(?<!pub[^]{0,120})([a-z\d+/]{43}(?:[a-z\d+/]{43}=)?=|AQ[a-z\d+/]{36}==)/, // the last is Ceph's
  ),
  /(?![\w+/=.-])/,
);

/** The key that is given to a name which does not say by itself that it holds one. */
export function keyBytesAt(text: string, nameEnd: number): Span | undefined {
  const span = capturedAt(KEY_BYTES, text, nameEnd);
  const value = span ? text.slice(...span) : "";
  // etcd and its like give the name of an entry in base64.
  return isToken(value) && !isMadeUp(value) && /[^ -~]/.test(atob(value.slice(0, 32))) ? span : undefined;
}

/** The credential that a field holds, going by its key. */
export function matchField(key: string, text: string): Match | undefined {
  if (key === SECRET_DATA || key === PRIVATE_MEMBER || key === KEY_ITEM) {
    const kind = key === SECRET_DATA ? "kubernetes_secret" : "private_key";
    return isSecretValue(text) ? { detector: "secret", kind, start: 0, end: text.length } : undefined;
  }
  if (text.length < SHORTEST_VALUE || !mayHoldCredential(key)) return undefined;
  const isKey = text.length >= 32 && text.length <= 88 && keyBytesAt(`${key}:${text}`, key.length);
  const holds = isKey ? "token" : whatIsHeld(key.slice(-LONGEST_NAME));
  if (holds === "nothing" || namesSecret(text, key)) return undefined;
  const value = text.trim();
  const span = credentialUnder(key, value, holds, true);
  const offset = text.length - text.trimStart().length;
  return span && { detector: "secret", kind: kindOf(holds), start: offset + span[0], end: offset + span[1] };
}

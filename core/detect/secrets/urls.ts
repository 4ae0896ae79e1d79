// Credentials in URLs: a password before the host, and the signature that makes a link work for whoever has it.
import { anyOf, holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, BRACKET, COLON, isUpper, QUOTE, SLASH, SPACE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { oddPairs } from "./speech.ts";
import { spellingAt } from "./spelling.ts";
import { isMadeUp, isPlaceholder } from "./stand-ins.ts";
import { isToken, SHORTEST_TOKEN } from "./values.ts";

const IN_USER = tableOf(`${ALPHANUMERICS}._~%+@$!*={}\\-`);
/** A domain of Windows, before SMB's semicolon, or a backslash that was read as an escape with the user's first letter. */
const DOMAIN = /[A-Z][A-Z\d-]{1,14}[\t\n\r;]/y;
/** It says what belongs there, on whatever host. */
const STOCK_PASSWORD =
  /^(?:(?:[a-z]{1,12}[ _-]){0,2}(?:pass(?:word|wd|phrase)|secret)(?:[ _-][a-z]{1,12}){0,2}|pass|pwd?|(?:api_)?token|x-oauth-basic|anonymous|bar|[bpxy])$/i;
/** A port, in a list of URLs and addresses. */
const PORT = /^\d{2,5}[,;)'\n]/;
/** After these, a slash starts the path: a port, or a template or a word in its place. */
const PORT_OR_NAME =
  /(?:\d{1,5}|(?=\/[\w.-]{0,20}\/|\/\/)|[$%{<[(*][^/?\s]{0,40}|[a-z_]{0,6}port|[A-Z_]{0,12}PORT)[/?]/y;
/** Unless what follows is no database's name, and leads to another host with a port or a path. */
const DATABASE_LOGIN =
  /(?<!(?:http|ws)s?:\/\/[^\s/]{0,256})(?:\d{1,5}|(?=\S{16,128}@[\w.-]{1,128}:\d))[/?][\w+/]{6,128}={0,2}@[\w.-]{1,128}(?::\d|\/\w)/y;
/** Or it is base64, after a user who is no host. */
const BASE64_LOGIN =
  /(?<=\/\/(?!localhost)(?:[\w\\\t\r-]{1,64}|[\w.-]{1,64}@[\w.-]{1,64}):)(?=[^@]{0,64}[a-z][A-Z])(?![^@]{0,64}\/[a-z]{4,20}\/)[A-Za-z\d+/?]{12,128}={0,2}@[a-z[/$]/y;
/** A host that is surely one, so that a later at-sign belongs to the path or the query. */
const WHOLE_HOST = /@(?:localhost|[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}|[\w-]{1,63}(?=:\d))(?::\d{2,5})?[/?]/y;
/** This machine or a file on it, a container's name, or a name that is reserved for examples. */
const LOCAL_HOST = pattern(
  "iy",
  "@",
  anyOf(
    /127\.[\d.]{5,11}|0\.0\.0\.0|\[::1\]|[a-z][\w-]{0,40}|host\.docker\.internal|\//,
    /(?:[\w-]{1,63}\.){0,3}(?:example\.(?:com|org|net)|local(?:host)?|example|test|invalid)/,
  ),
  /(?:(?<=\/)|(?![\w-]|\.\w))/,
);
const IMAGE_DIGEST = /@sha\d{3}:/y;
const LONGEST_CREDENTIAL = 256;
/** Shorter ones are public, like the key in a Sentry address. */
const SHORTEST_TOKEN_AS_USER = 36;
/** It says that the user is the key. */
const DUMMY_PASSWORD = /:(?:x{1,3}|x-oauth-basic|api_token)@/iy;
const QUESTION_MARK = 63, AT_SIGN = 64;

/** A password with spaces, as some drivers take it. It leads straight to a host that has a port or a path. */
const SPACED_PASSWORD = /^(?![\d.,;)]+ )[^\s"@/]{1,64}(?: [^\s"@/]{1,64}){1,4}(?=@[\w.-]{1,128}(?::\d|\/\w))/;

/** The offset of the at-sign before the URL's host, from `start` on; or 0. People leave `/` and `?` unencoded. */
function credentialsEnd(view: View, userStart: number, start: number, mayHoldSlash: boolean): number {
  const { bytes, text } = view;
  let spelling: string | undefined;
  let end = 0;
  for (let i = start; i - start < LONGEST_CREDENTIAL; i++) {
    const isStop = bytes[i] <= SPACE || bytes[i] === QUOTE && !holdsAt(/(?<=\w)"\w/y, text, i);
    if (isStop && (end > 0 || (spelling ??= spellingAt(view, start))[i - start] !== "_")) break;
    if (bytes[i] === AT_SIGN && bytes[i + 1] > QUOTE) end = i;
    if (bytes[i] !== SLASH && bytes[i] !== QUESTION_MARK) continue;
    const isEncoded = view.widthAt(i) === 3 && view.widthAt(userStart - 1) !== 3;
    if (isEncoded) continue;
    const startsUrl = bytes[i - 1] === COLON && bytes[i + 1] === SLASH;
    if (!mayHoldSlash || startsUrl || end > 0 && holdsAt(WHOLE_HOST, text, end)) break;
  }
  const spaced = end === 0 && spelling && SPACED_PASSWORD.exec(spelling);
  return spaced ? start + spaced[0].length : end;
}

/** A login such as `postgres:postgres`, `scott:tiger` or `admin:admin123` guards nothing on a local host. */
function isStockLogin(view: View, userStart: number, colon: number, end: number): boolean {
  const { text } = view;
  const password = text.slice(colon + 1, end).toLowerCase();
  const scheme = /[a-z\d+]*$/i.exec(text.slice(Math.max(0, userStart - 24), userStart - "://".length))![0];
  const schemeAndUser = `${scheme}+${text.slice(userStart, colon)}`.toLowerCase().split("+");
  const isStock =
    schemeAndUser.some((name) =>
      name.startsWith(password.replace(/(?<=.{3})(?:[_-]?(?:dev|test|local)|1|123)$/, ""))
    ) ||
    /^[a-z]{1,8}$/.test(text.slice(colon + 1, end)) && oddPairs(password) < 3 || isMadeUp(text.slice(colon + 1, end));
  return isStock && holdsAt(LOCAL_HOST, text, end);
}

function confirmUrlPassword(view: View, _start: number, userStart: number): number {
  const domainEnd = isUpper(view.bytes[userStart]) && matchEnd(DOMAIN, view.text, userStart);
  let colon = domainEnd && (view.widthAt(domainEnd - 1) === 2 || view.text[domainEnd - 1] === ";")
    ? domainEnd
    : userStart;
  // Another gate may have replaced the user.
  if (view.bytes[colon] === BRACKET) colon = matchEnd(/\[REDACTED:\w{1,20}\]/y, view.text, colon) || colon;
  while (colon - userStart < LONGEST_CREDENTIAL && IN_USER[view.bytes[colon]]) colon++;
  const hasDummy = view.bytes[colon] === COLON && holdsAt(DUMMY_PASSWORD, view.text, colon);
  const shortest = hasDummy ? SHORTEST_TOKEN : SHORTEST_TOKEN_AS_USER;
  if (colon - userStart > shortest) {
    const token = view.text.slice(userStart, colon).split("@", 1)[0];
    const isUser = token.length >= shortest && credentialsEnd(view, userStart, userStart, false) > 0;
    if (isUser && isToken(token)) view.report("secret", "url_password", userStart, userStart + token.length);
  }
  if (view.bytes[colon] !== COLON) return 0;
  const end = credentialsEnd(
    view,
    userStart,
    colon + 1,
    !holdsAt(PORT_OR_NAME, view.text, colon + 1) ||
      [DATABASE_LOGIN, BASE64_LOGIN].some((login) => holdsAt(login, view.text, colon + 1)),
  );
  const password = view.text.slice(colon + 1, end);
  if (password === "" || isPlaceholder(password) || STOCK_PASSWORD.test(password) || PORT.test(password)) return 0;
  // `webpack://app:main/node_modules/@scope` is a path, and `docker://alpine:3@sha256:…` an image.
  if (/^[a-z_./-]+\/$/.test(password) || holdsAt(IMAGE_DIGEST, view.text, end)) return 0;
  return isStockLogin(view, userStart, colon, end) ? 0 : view.report("secret", "url_password", colon + 1, end);
}

const SIGNATURE = /[\w+/~-]{20,2048}={0,2}/y;
const CLOUD_SIGNATURE = /(?<=\bx-(?:amz|goog|oss|ms)-signature=)/iy;
/** A signature grants access where the query also says for how long, to what or by whose key. */
const GRANT =
  /[?&;=](?:s[ev]=(?:20\d\d-|1\.0)|s[pr]=|(?:\w{0,16}[Ee]xpires|Policy|Key-Pair-Id|\w{3,6}Access(?:Key)?Id)=|se=\d{10})/;
const QUERY_REACH = 600;

function confirmSignature(view: View, nameStart: number, start: number): number {
  const { text } = view;
  const end = matchEnd(SIGNATURE, text, start);
  if (!end || !isToken(text.slice(start, end))) return end;
  const before = text.slice(Math.max(0, nameStart - QUERY_REACH), nameStart).split(/[\s"<]/).at(-1);
  const [after] = text.slice(end, end + QUERY_REACH).split(/[\s"<]/, 1);
  const isGrant = holdsAt(CLOUD_SIGNATURE, text, start) || GRANT.test(`&${before}&${after}`);
  return isGrant ? view.report("secret", "signed_url", start, end) : end;
}

export const URL_RULES: Rule[] = [
  { detector: "secret", triggers: ["://"], confirm: confirmUrlPassword },
  { detector: "secret", triggers: ["\bsig=", "\bsignature="], confirm: confirmSignature },
];

// In a connection string no value is a variable, so that a password of letters alone is one too.
import { anyOf, holdsAt, matchEnd, pattern } from "../rule.ts";
import type { View } from "../text/view.ts";
import { spellingAt } from "./spelling.ts";
import { isMadeUp, isStandIn } from "./stand-ins.ts";
import { isCode, isOwnWords } from "./values.ts";

const SETTING = anyOf(
  /jdbc:|\bprovider=|:63\d\d(?=,)/,
  /(?<![\w.])(?:server|host|data source|database(?:name)?|dbname|initial catalog|user(?: id|name)?|uid|driver|dsn|ssl|encrypt) ?=/,
);
/** Where the password's name ends: another setting stands before it or after it. */
const AMONG_SETTINGS = pattern(
  "iy",
  anyOf(
    `(?<=${SETTING}[^\\n"(]{0,160}?(?:[;&?]|; |(?<=:63\\d\\d),|[^,] (?=\\w{3,8}=))\\w{3,8})`,
    /(?<=(?:cifs|smbfs) [^\n"]{0,160}?,\w{3,8})/, // the options of a mount
    `(?=(?<![\\w.]\\w{8})=[^\\s;"]{1,64}(?:;|,(?! ))[^\\n"]{0,160}?${SETTING})`,
  ),
);
const VALUE = pattern(
  "y",
  anyOf(
    /\{(?=\w{0,128}[^\w}]|\w*\d\d|(?!\w{0,40}(?:[Pp](?:ass|w)|P(?:ASS|W)|[Ss]ecret|Key|_key|[Tt]oken|Cred|(?<![a-z])cred))\w{6})([^\n"}]{4,128})\}/, // in ODBC's braces, and no variable for it
    /(?<=;\s?\w{3,8}=)(?:'([^\n"']{4,128})'|"((?:[^\s"']|""){4,128})"(?=;))|'([^\n"']{4,128})'(?=;)/, // in quotes
    /(?<=[^;][&? ]\w{3,8}=)((?:[^\s"'&;]|(?<=\w)'(?=\w)|(?<= \w{3,8}=\S{1,128})&(?!&|[a-z_]{3,40}=)){4,128})/, // in a query, or as libpq takes it
    /(?<=;\s?\w{3,8}=)([^\s"';=]{1,64}(?: [^\s"';=]{1,64}){1,7})(?=[;"\r\n]|$)/, // with spaces
    /((?:[^\s"';,&]|(?<=\w)'(?=\w)|,(?![\w.]{3,40}=)|&(?!(?:amp|quot|lt);)){4,128})/,
  ),
);
/** A parameter, a call, an index, or the end of an argument. */
const CODE = /^[$%:@?][A-Za-z_]+$|^[\w.]+(?:\((?!\w*\d\w*$)|\[.*\])|,$|^[^(]*\)$/;

/** A password that is the user's name guards nothing on this machine. */
const LOCAL_HOST = /[=/](?:localhost|127\.0\.0\.1)(?![\w.-])/;
const USER = /\b(?:user(?: id|name)?|uid) ?= ?(\w+)/i;
const REACH = 120;
/** How much of what stands before a value `VALUE` looks at. */
const LEAD = 12;

/** Deals with the password whose name ends at `nameEnd`, and returns its end; or 0 if it is in no connection string. */
export function confirmConnectionString(view: View, nameEnd: number): number {
  const { text } = view;
  if (!holdsAt(/ ?=/y, text, nameEnd) || !holdsAt(AMONG_SETTINGS, text, nameEnd)) return 0;
  const valueStart = matchEnd(/ ?= ?/y, text, nameEnd), lead = text.slice(Math.max(0, nameEnd - LEAD), valueStart);
  VALUE.lastIndex = lead.length;
  const match = VALUE.exec(lead + spellingAt(view, valueStart));
  if (!match) return 0;
  const value = match.findLast(Boolean)!;
  const start = valueStart + match[0].lastIndexOf(value), end = start + value.length;
  if (isOwnWords(value)) return view.report("secret", "assignment", start, end);
  if (CODE.test(value) || isCode(value)) return 0;
  const settings = text.slice(Math.max(0, nameEnd - REACH), end + REACH);
  const isStock = /^\w+$/.test(value) && LOCAL_HOST.test(settings) && USER.exec(settings)?.[1] === value;
  return isStock || isStandIn(value) || isMadeUp(value) ? end : view.report("secret", "assignment", start, end);
}

// In a connection string no value is a variable, so that a password of letters alone is one too.
import { anyOf, holdsAt, pattern } from "../rule.ts";
import type { View } from "../text/view.ts";
import { isMadeUp, isStandIn } from "./stand-ins.ts";
import { isCode } from "./values.ts";

const SETTING = anyOf(
  /jdbc:/,
  /(?<![\w.])(?:server|host|data source|database(?:name)?|dbname|initial catalog|user(?: id|name)?|uid|driver|dsn|ssl|encrypt) ?=/,
);
/** Where the password's name ends: another setting stands before it or after it. */
const AMONG_SETTINGS = pattern(
  "iy",
  anyOf(
    `(?<=${SETTING}[^\\n"(]{0,160}(?:[;&?]|; |[^,] (?=\\w{3,8}=))\\w{3,8})`,
    `(?=(?<![\\w.]\\w{8})=[^\\s;"]{1,64}(?:;|,(?! ))[^\\n"]{0,160}?${SETTING})`,
  ),
);
const VALUE = pattern(
  "dy",
  / ?= ?/,
  anyOf(
    /\{(?=\w{0,128}[^\w}])([^\n"}]{4,128})\}|'([^\n"']{4,128})'(?=;)/, // in ODBC's braces, or in quotes
    /(?<=[^;][&? ]\w{3,8}=)([^\s"'&;]{4,128})/, // in a query, or as libpq takes it
    /((?:(?!,[\w.]{3,40}=|&amp;)[^\s"';]){4,128})/,
  ),
);
/** A parameter, a call, an index, or the end of an argument. */
const CODE = /^[$%:@?][A-Za-z_]+$|^[\w.]+(?:\(|\[.*\])|[,)]$/;

/** Deals with the password whose name ends at `nameEnd`, and returns its end; or 0 if it is in no connection string. */
export function confirmConnectionString(view: View, nameEnd: number): number {
  const { text } = view;
  VALUE.lastIndex = nameEnd;
  const match = VALUE.exec(text);
  if (!match) return 0;
  const [start, end] = match.indices!.slice(1).find(Boolean)!;
  const value = text.slice(start, end);
  if (CODE.test(value) || isCode(value) || !holdsAt(AMONG_SETTINGS, text, nameEnd)) return 0;
  return isStandIn(value) || isMadeUp(value) ? end : view.report("secret", "assignment", start, end);
}

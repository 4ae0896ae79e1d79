// Secrets that are known by a marker inside them, or by what encloses them.
import { anyOf, matchEnd, pattern, patternRule, type Rule } from "../rule.ts";
import type { View } from "../text/view.ts";
import { isCutShort, isMadeUp, isPlaceholder } from "./stand-ins.ts";
import { isPassword, isToken } from "./values.ts";

/** Formats whose trigger is not at their start: a lookbehind captures what comes before it. */
const MARKED_FORMATS: [kind: string, triggers: string[], pattern: RegExp][] = [
  ["microsoft_entra", ["0Q~"], /(?<=(?<![\w~.])([\w~.-]{3}))\dQ~[\w~.-]{31,34}(?![\w~])/y],
  ["telegram", ["00000:A"], /(?<=(?<!\d)(\d{0,11}))\d{5}:A[\w-]{34}(?![\w-])/y],
  ["mailchimp", ["-us0"], /(?<=\b([a-f\d]{32}))-us\d\d?\b/y],
  ["terraform_cloud", [".atlasv1."], /(?<=([A-Za-z\d]{14}))\.atlasv1\.[\w=-]{60,}/y],
  ["mailgun", ["\bkey-"], /(?<![\w-])key-[a-f\d]{32}\b(?:(?<=mailgun[^]{0,120})|(?=[^]{0,80}?mailgun))/iy],
  [
    "slack_webhook",
    ["hooks.slack.com/"],
    /(?<=(https?:\/\/)?)hooks\.slack\.com\/(?:services|workflows|triggers)\/(?![\w/]{0,40}X{12})[A-Za-z\d+/]{40,}/y,
  ],
  [
    "teams_webhook",
    [".webhook.office.com/"],
    /(?<=((?:https:\/\/)?[\w-]{1,63}))[a-z.]+\/\w{1,12}\/[\w@-]{36,80}\/IncomingWebhook\/\w{32}\/[\w/-]{36,}/y,
  ],
  [
    "discord_webhook",
    ["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"],
    /(?<=(https?:\/\/)?)[a-z]+\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,}/y,
  ],
];

const BEARER_TOKEN = /[\w.~+/-]{20,}={0,2}/y;

/** `Bearer` and a token, without the header's name. */
function confirmBearer(view: View, _start: number, start: number): number {
  const end = matchEnd(BEARER_TOKEN, view.text, start);
  const token = view.text.slice(start, end).replace(/\.+$/, "");
  const tokenEnd = start + token.length;
  if (!end || !isToken(token) || isMadeUp(token) || isCutShort(token, view.text, tokenEnd)) return end;
  return view.report("secret", "authorization", start, tokenEnd);
}

/** A command goes on over lines that end in a backslash, a caret or a backtick. */
const CURL_COMMAND = /(?:[\\^`] ?\r?\n|[^\n]){1,1000}/y;
/** `-u user:password`, in any of its spellings. Either part may be in quotes, or both. */
const CURL_LOGIN = pattern(
  "dg",
  /(?:^|\s)(?:-[a-zA-Z]{0,5}[uU] {0,8}|--(?:proxy-)?user(?:=| {1,8}))["']?([\w.@+/=$\\{}%-]{0,256})["']?:/,
  anyOf(/'([^'"\n]{0,256})'/, /(?<=[\su=]'[^\s']{0,256}:)([^'"\n]{0,256})'/, /"?([^\s"'\\]{0,256})/),
);

function confirmCurl(view: View, _start: number, start: number): number {
  const end = matchEnd(CURL_COMMAND, view.text, start);
  for (const login of view.text.slice(start, end).matchAll(CURL_LOGIN)) {
    const group = [2, 3, 4].find((index) => login[index] !== undefined)!;
    const isCredential = isPassword(login[group].replaceAll(" ", "_"), true) && !isMadeUp(login[group]);
    // An API key is often given as the user, with no password or a dummy one.
    const span = login.indices![isCredential ? group : 1]!;
    if (isCredential || isToken(login[1]) && !login[1].includes("@")) {
      view.report("secret", "authorization", start + span[0], start + span[1]);
    }
  }
  // The last option of a command that was longer may have been cut, and is read again for the next one.
  return end - start < 1000 ? end : end - 400;
}

const MYSQL_PASSWORD = /(?<=\bmysql[a-z]{0,8} [^\n|;&]{0,80})[^\s"'\\]{6,256}/y;
const SQL_PASSWORD = /[^\s"'\\]{6,256}(?=')/y;

/** A password that follows its trigger directly, shortly after `command` if there is one. */
const passwordAfter = (trigger: string, sticky: RegExp, command = ""): Rule => ({
  detector: "secret",
  triggers: [trigger],
  confirm(view, _start, start) {
    if (!view.text.slice(Math.max(0, start - 100), start).includes(command)) return 0;
    const end = matchEnd(sticky, view.text, start);
    const password = view.text.slice(start, end);
    return end && isPassword(password, true) && !isMadeUp(password)
      ? view.report("secret", "assignment", start, end)
      : end;
  },
});

/** The password that a pattern captures in a database's address, where nothing is a variable. */
const passwordIn = (trigger: string, sticky: RegExp): Rule => ({
  detector: "secret",
  triggers: [trigger],
  confirm(view, start) {
    sticky.lastIndex = start;
    const span = sticky.exec(view.text)?.indices?.[1];
    const password = span ? view.text.slice(...span) : "";
    return span && !isPlaceholder(password) && !isMadeUp(password) ? view.report("secret", "url_password", ...span) : 0;
  },
});

export const EMBEDDED_RULES: Rule[] = [
  ...MARKED_FORMATS.map((format) => patternRule("secret", ...format)),
  { detector: "secret", triggers: ["\bbearer "], confirm: confirmBearer },
  { detector: "secret", triggers: ["\bcurl ", "\bcurl.exe "], confirm: confirmCurl },
  passwordIn("\bjdbc:oracle:", /jdbc:oracle:[a-z]{3,4}:\w{1,64}\/([^\s"'@]{4,128})@/dy),
  passwordIn("@tcp(", /(?<=\w:([^\s"':]{4,128}))@/dy), // Go's driver for MySQL
  passwordAfter(" -p", MYSQL_PASSWORD, "mysql"),
  passwordAfter("\bidentified by '", SQL_PASSWORD),
];

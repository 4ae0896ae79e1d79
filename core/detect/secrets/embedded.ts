// Secrets that are known by a marker inside them, or by what encloses them.
import { matchEnd, patternRule, type Rule } from "../rule.ts";
import { ALPHANUMERICS, QUOTE, SPACE, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { isPassword, isPlaceholder, isToken } from "./values.ts";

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

const IN_USER = tableOf(`${ALPHANUMERICS}._~%+@$!*=-`);
const STOCK_PASSWORD = /^(?:pass(?:word|wd)?|pwd?|secret|token|x-oauth-basic|bar|[bpxy])$/i;
/** A port, in a list of URLs and addresses. */
const PORT = /^\d{2,5}[,;)']/;
const LONGEST_CREDENTIAL = 256;
/** Shorter ones are public, like the key in a Sentry address. */
const SHORTEST_TOKEN_AS_USER = 36;
const SLASH = 47, COLON = 58, QUESTION_MARK = 63, AT_SIGN = 64;

/** The offset of the last at-sign of the URL's authority, from `start` on; or 0. */
function credentialsEnd(view: View, userStart: number, start: number): number {
  let end = 0;
  for (let i = start; i - start < LONGEST_CREDENTIAL; i++) {
    const code = view.bytes[i];
    if (code <= SPACE || code === QUOTE) break;
    // A slash is part of a password only if it is percent-encoded and the URL's own slashes are not.
    if ((code === SLASH || code === QUESTION_MARK) && (view.widthAt(i) !== 3 || view.widthAt(userStart - 1) === 3)) {
      break;
    }
    if (code === AT_SIGN && view.bytes[i + 1] > QUOTE) end = i;
  }
  return end;
}

function confirmUrlPassword(view: View, _start: number, userStart: number): number {
  let colon = userStart;
  while (colon - userStart < LONGEST_CREDENTIAL && IN_USER[view.bytes[colon]]) colon++;
  if (colon - userStart > SHORTEST_TOKEN_AS_USER) {
    const token = view.text.slice(userStart, colon).split("@", 1)[0];
    const isCredential = token.length >= SHORTEST_TOKEN_AS_USER && credentialsEnd(view, userStart, userStart) > 0;
    if (isCredential && isToken(token)) view.report("secret", "url_password", userStart, userStart + token.length);
  }
  if (view.bytes[colon] !== COLON) return 0;
  const end = credentialsEnd(view, userStart, colon + 1);
  const password = view.text.slice(colon + 1, end);
  if (password === "" || isPlaceholder(password) || STOCK_PASSWORD.test(password) || PORT.test(password)) return 0;
  return view.report("secret", "url_password", colon + 1, end);
}

const BEARER_TOKEN = /[\w.~+/-]{20,}={0,2}/y;

/** `Bearer` and a token, without the header's name. */
function confirmBearer(view: View, _start: number, start: number): number {
  const end = matchEnd(BEARER_TOKEN, view.text, start);
  return end && isToken(view.text.slice(start, end)) ? view.report("secret", "authorization", start, end) : end;
}

const CURL_USER = /["']?[\w.@-]{1,64}:/y;
const CURL_PASSWORD = /[^\s"'\\]{6,256}/y;

function confirmCurlUser(view: View, _start: number, userStart: number): number {
  const isCurl = view.text.slice(Math.max(0, userStart - 200), userStart).includes("curl ");
  const start = isCurl ? matchEnd(CURL_USER, view.text, userStart) : 0;
  const end = start && matchEnd(CURL_PASSWORD, view.text, start);
  return end && isPassword(view.text.slice(start, end), true) ? view.report("secret", "authorization", start, end) : 0;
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
    return end && isPassword(view.text.slice(start, end), true) ? view.report("secret", "assignment", start, end) : end;
  },
});

export const EMBEDDED_RULES: Rule[] = [
  ...MARKED_FORMATS.map((format) => patternRule("secret", ...format)),
  { detector: "secret", triggers: ["://"], confirm: confirmUrlPassword },
  { detector: "secret", triggers: ["\bbearer "], confirm: confirmBearer },
  { detector: "secret", triggers: [" -u ", " --user "], confirm: confirmCurlUser },
  passwordAfter(" -p", MYSQL_PASSWORD, "mysql"),
  passwordAfter("\bidentified by '", SQL_PASSWORD),
];

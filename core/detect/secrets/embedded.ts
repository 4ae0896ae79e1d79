// Secrets that are known by a marker inside them, or by what encloses them.
import { holdsAt, matchEnd, type Rule } from "../rule.ts";
import { ALPHANUMERICS, tableOf } from "../text/ascii.ts";
import type { View } from "../text/view.ts";
import { isPlaceholder, isToken } from "./values.ts";

/** A format whose trigger is not at its start: `head` is a lookbehind that captures what comes before the trigger. */
function markedRule(kind: string, triggers: string[], head: RegExp, rest: RegExp): Rule {
  return {
    detector: "secret",
    triggers,
    confirm(view, start) {
      head.lastIndex = start;
      const before = head.exec(view.text);
      const end = before ? matchEnd(rest, view.text, start) : 0;
      return end && view.report("secret", kind, start - (before![1]?.length ?? 0), end);
    },
  };
}

const URL_SCHEME = /(?<=(https?:\/\/)?)/y;
const MARKED_RULES = [
  markedRule("microsoft_entra", ["0Q~"], /(?<=(?<![\w~.])([\w~.-]{3}))/y, /\dQ~[\w~.-]{31,34}(?![\w~])/y),
  markedRule("telegram", ["00000:A"], /(?<=(?<!\d)(\d{0,11}))/y, /\d{5}:A[\w-]{34}(?![\w-])/y),
  markedRule("mailchimp", ["-us0"], /(?<=\b([a-f\d]{32}))/y, /-us\d\d?\b/y),
  markedRule("terraform_cloud", [".atlasv1."], /(?<=([A-Za-z\d]{14}))/y, /\.atlasv1\.[\w=-]{60,}/y),
  markedRule(
    "mailgun",
    ["\bkey-"],
    /(?<![\w-])/y,
    /key-(?=[a-f\d]{32}\b)(?:(?<=mailgun[^]{0,80})|(?=[^]{32,110}?mailgun))\w{32}/iy,
  ),
  markedRule(
    "slack_webhook",
    ["hooks.slack.com/"],
    URL_SCHEME,
    /hooks\.slack\.com\/(?:services|workflows|triggers)\/(?![\w/]{0,40}X{12})[A-Za-z\d+/]{40,}/y,
  ),
  markedRule(
    "teams_webhook",
    [".webhook.office.com/"],
    /(?<=((?:https:\/\/)?[\w-]{1,63}))/y,
    /\.webhook\.office\.com\/\w{1,12}\/[\w@-]{36,80}\/IncomingWebhook\/\w{32}\/[\w/-]{36,}/y,
  ),
  markedRule(
    "discord_webhook",
    ["discord.com/api/webhooks/", "discordapp.com/api/webhooks/"],
    URL_SCHEME,
    /[a-z]+\.com\/api\/webhooks\/\d{17,20}\/[\w-]{60,}/y,
  ),
];

const KEY_HEADER = /BEGIN (?:[A-Z\d]{2,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const KEY_FOOTER = /[\s>#*]{0,80}-{4,5} ?END (?:[A-Z\d]{2,12} ){0,3}PRIVATE KEY(?: BLOCK)? ?-{4,5}/y;
const ARMOUR_FIELD = /\s{1,80}(?:Proc-Type|DEK-Info|Version|Comment|Charset|Hash): [^\n"]{0,120}/y;
/** What stands between two lines of a key: white space, and the quoting of a mail, a comment or a diff. */
const LINE_GAP = /[\s>#*\\]{0,80}/y;
/** In source code, each line may be a string of its own, or carry a line number. */
const CODE_GAP =
  /\s{0,4}(?:["'`] ?\+?\s{0,80}\+? ?["'`]|["'`],\s{0,80}["'`])|\s{1,16}\d{1,6}[\t:|] ?(?=[A-Za-z\d+/=-]{4})|\s{1,4}(?:-(?!-)|\/\/ )/y;
const KEY_LINE = /[A-Za-z\d+/=]+/y;
const SHORTEST_FULL_LINE = 16;
/** A short last line is told from the prose after a key that was cut off by its padding, its digits or its capitals. */
const LAST_LINE = /(?=[A-Za-z+/]*[\d=+/]|.[a-z]*[A-Z])[A-Za-z\d+/=]+(?![ \t]*[\w(:])/y;

/** Reports a PEM, OpenSSH or PGP key up to its footer or, when that is missing, up to the last line of its body. */
function confirmPrivateKey(view: View, trigger: number, triggerEnd: number): number {
  const { text } = view;
  let end = matchEnd(KEY_HEADER, text, triggerEnd - "BEGIN ".length);
  if (!end) return 0;
  let start = view.at(trigger - 1) === 45 ? trigger - 1 : trigger;
  for (let fields = 0; fields < 6; fields++) end = matchEnd(ARMOUR_FIELD, text, end) || end;

  // `position` runs ahead over short words, which belong to the key only if more of it follows.
  for (let position = end, shortWords = 0; shortWords < 4;) {
    const codeGapEnd = matchEnd(CODE_GAP, text, position);
    const gapEnd = codeGapEnd || position;
    const footerEnd = matchEnd(KEY_FOOTER, text, gapEnd);
    const lineStart = matchEnd(LINE_GAP, text, gapEnd);
    const lineEnd = footerEnd || matchEnd(KEY_LINE, text, lineStart);
    if (!lineEnd) break;
    const isKey = footerEnd || lineEnd - lineStart >= SHORTEST_FULL_LINE ||
      shortWords === 0 && holdsAt(LAST_LINE, text, lineStart);
    // Each string is a match of its own, so that the quotes between them survive redaction.
    if (codeGapEnd && /["'`]/.test(text.slice(position, codeGapEnd))) {
      if (!isKey && !holdsAt(CODE_GAP, text, lineEnd)) break;
      view.report("secret", "private_key", start, position);
      start = codeGapEnd;
      end = lineEnd;
    }
    position = lineEnd;
    if (isKey) end = lineEnd;
    shortWords = isKey ? 0 : shortWords + 1;
    if (footerEnd) break;
  }
  return view.report("secret", "private_key", start, end);
}

const IN_USER = tableOf(`${ALPHANUMERICS}._~%+@$!*=-`);
const DEFAULT_PASSWORD = /^(?:pass(?:word|wd)?|pwd?|secret|token|x-oauth-basic|bar|[bpxy])$/i;

function confirmUrlPassword(view: View, _start: number, userStart: number): number {
  let start = userStart;
  while (start - userStart < 128 && IN_USER[view.bytes[start]]) start++;
  if (view.bytes[start++] !== 58) return 0;
  // Without an escape, a slash ends the authority: what looked like a password was a port and a path.
  let limit = start;
  const isDelimiter = (code: number) => code <= 32 || code === 34 || (code === 47 || code === 63) && !isPercent(limit);
  const isPercent = (offset: number) =>
    view.source[view.sourceOffset(offset)] === "%" && view.widthAt(userStart - 1) < 3;
  let end = 0;
  for (; limit - start < 256 && !isDelimiter(view.bytes[limit]); limit++) if (view.bytes[limit] === 64) end = limit;
  if (end <= start || end + 1 === limit) return 0;
  const password = view.text.slice(start, end);
  if (isPlaceholder(password) || DEFAULT_PASSWORD.test(password) || /^\d{2,5}[,;)']/.test(password)) return 0;
  return view.report("secret", "url_password", start, end);
}

const BEARER_TOKEN = /[\w.~+/-]{20,}={0,2}/y;

/** `Bearer` and a token, without the header's name. */
function confirmBearer(view: View, _start: number, start: number): number {
  const end = matchEnd(BEARER_TOKEN, view.text, start);
  return end && isToken(view.text.slice(start, end)) ? view.report("secret", "authorization", start, end) : end;
}

export const EMBEDDED_RULES: Rule[] = [
  ...MARKED_RULES,
  { detector: "secret", triggers: ["----BEGIN ", "---- BEGIN "], confirm: confirmPrivateKey },
  { detector: "secret", triggers: ["://"], confirm: confirmUrlPassword },
  { detector: "secret", triggers: ["\bbearer "], confirm: confirmBearer },
];

// Secrets that are known by a marker inside them, or by what encloses them.
import { list, matchEnd, patternRule, type Rule } from "../rule.ts";
import type { View } from "../text/view.ts";
import { isCutShort, isMadeUp } from "./stand-ins.ts";
import { isToken } from "./values.ts";

/** Formats whose trigger is not at their start: a lookbehind captures what comes before it. */
const MARKED_FORMATS: [kind: string, triggers: string[], pattern: RegExp][] = [
  ["microsoft_entra", ["0Q~"], /(?<=(?<![\w~.])([\w~.-]{3}))\dQ~[\w~.-]{31,34}(?![\w~])/y],
  ["azure", ["JQQJ"], /(?<=\b([A-Za-z\d]{52}))JQQJ9[9DH][A-Za-z\d]{26}(?:\w\w==)?/y],
  [
    "azure",
    list("+ASt +ASb +AEh ACDb AzCa AIoT AzFu"),
    /(?<=(?<![\w/])([\w+/-]{76}|[\w+/-]{44}|[\w+/]{33}))[+A][\w+/-]{9}==?/y,
  ],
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

export const EMBEDDED_RULES: Rule[] = [
  ...MARKED_FORMATS.map((format) => patternRule("secret", ...format)),
  { detector: "secret", triggers: ["\bbearer ", "\bbearer: "], confirm: confirmBearer },
];

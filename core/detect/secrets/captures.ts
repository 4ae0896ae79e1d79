// Credentials that have one place in one tool's syntax or output, which a pattern can capture.
import { anyOf, capturedAt, list, pattern, type Rule } from "../rule.ts";
import { LABELS, LINE_START, NEXT_LINE } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import { isMadeUp, isPlaceholder } from "./stand-ins.ts";

const IN_PARAMETER = /(?:(?!(?<!\\\r?)\n\S)[^]){1,600}?/.source;

/** Passwords that a pattern captures around a trigger. Nothing there is a variable without its `$`. */
const CAPTURES: [kind: string, triggers: string | string[], sticky: RegExp][] = [
  ["url_password", "\bjdbc:oracle:", /jdbc:oracle:[a-z]{3,4}:\w{1,64}\/([^\s"'@]{4,128}(?:@[^\s"'@:/]{1,64})?)@/dy],
  [
    "url_password",
    "@tcp(",
    /(?<=(?:(?<![^\s"'=(+-])|(?<=:\d{1,7}:))[a-z]\w{0,63}:([^\s"'/=]{4,128})|\w:([^\s"':]{4,128}))@/dy,
  ], // Go's driver for MySQL
  ["authorization", "\bsqlplus ", /sqlplus (?:-\w{1,8} ){0,3}["']?\w{1,64}\/(?=[^\s"'@]*\d)([^\s"'@]{6,128})/dy],
  ["authorization", "_userpwd,", /_userpwd, ?["'][\w.@-]{1,80}:([^\s"'$][^\s"']{5,128})/diy],
  ["azure", list(`permissions": permissions:`), /permissions"?: ?"?\w{4}[^{}]{1,80}?value"?: ?"?([\w+/]{86}==)/dy],
  ["azure", "\bkey0 ", /key\d\s{1,40}full\s{1,40}([\w+/]{86}==)/diy],
  // The secret that goes with a key's id.
  [
    "aws_access_key",
    list("\bAKIA \bASIA"),
    /[A-Z\d]{20}\b[^]{0,120}?[\s"',:=|]((?=\S{0,39}[A-Z])(?=\S{0,39}[a-z])[A-Za-z\d+/]{40})(?![\w+/=.-])/dy,
  ],
  // A session's cookie as a browser saves it.
  [
    "assignment",
    [...list(`session" sessionid" sessid" sid"`), ": session ", "_session ", "sessionid ", "sessid ", ".sid "],
    pattern(
      "dy",
      /[:.]? ?\w+(?<=name"?: ?"?[\w.-]{1,64})"?,?\s{0,40}"?value"?: ?/,
      /(?:"|(?=[^\s,]{16,4096}(?![^\r\n])))([^\s"]{16,4096})(?![^\s"])/, // in quotes, or as a line of YAML
      /(?:(?<=ookies[^]{1,2000})|(?=[^{}]{1,400}httpOnly))/,
    ),
  ],
  [
    "assignment",
    ["\bssm put-parameter", '_ssm_parameter"'],
    pattern(
      "dy",
      `(?=${IN_PARAMETER}SecureString)`,
      IN_PARAMETER,
      /(?:--value[ =]["']?|value {1,40}= ")(?!file:|\$)((?<=')[^\s']{6,512}|(?:[^\s"'$]|\$(?![{(])){6,512})/,
    ),
  ],
  ["url_password", "_proxy=", /_proxy=["']?[\w.%-]{1,64}:([^\s"'/]{4,128})@/diy],
  ["signed_url", ".azurewebsites.net/", /[^\s"?]{1,400}\?(?:[^\s"]{1,400}&(?:amp;)?)?code=([\w/+-]{30,128}={0,2})/dy],
  [
    "kubernetes_secret",
    "--from-literal",
    /(?<=create secret (?:[^\n]|(?<=\\\r?)\n){1,600})--from-literal[= ]["']?[\w.-]{1,253}=["']?(?!\$)((?<=[ =]'(?:[\w.-]+=)?)[^\n']{6,512}|(?<=[ =]"(?:[\w.-]+=)?)[^\n"]{6,512}|[^\s"']{6,512})/dy,
  ],
  [
    "kubernetes_secret",
    "{.data.",
    pattern(
      "dy",
      /(?<=secret[^\n]{1,200})[^\n|]{1,80}/,
      anyOf(
        /\| ?base64 -[\w-]{1,7}(?:; ?echo)?/,
        /(?<=\}['"]?)(?<!(?:\$\(|`)[^\n]{1,280})(?![^\n]*\n[A-Z_]{2,40}=\w)/, // not decoded, and no line of a script
      ),
      `${NEXT_LINE}(?!${LABELS})`,
      /(?=\S{0,256}(?:\d|[a-z][A-Z]))([^\s"$]{8,256})(?![^\r\n"])/,
    ),
  ],
  // The address of a blockchain's node ends in its key.
  [
    "api_key",
    list(".alchemy.com/v2/ .infura.io/v3/ .quiknode.pro/"),
    /[a-z.]+\/(?:v\d\/)?(?=[\w-]{0,64}[A-Z\d])([\w-]{21,64})(?![\w-])/dy,
  ],
  ["api_key", "\bappid=", /(?<=openweathermap\S{1,400})appid=([\da-f]{32})/diy],
  ["api_key", '","key":"', /(?<=\{"username":"[\w-]{1,64})","key":"([\da-f]{32})"\}/dy], // Kaggle
  ["azure", "fs.azure.account.key.", /[\w.]{1,200}["']?[ ,=]{1,4}["']?([\w+/]{86}==)/dy], // Hadoop and Spark
  [
    "assignment",
    '"random_password"',
    /(?<="type": ?)(?:(?!"type")[^]){1,1200}?"result": ?"((?:[^\s"]|"(?![\s,}])){8,256})"/dy,
  ], // Terraform's state
  [
    "assignment",
    list("creds: credentials:"),
    /\w+: (?=[a-z\d]|Admin|Root)[\w.@-]{1,64} \/ (?=\S{0,64}\d)([^\s"]{8,128})/dy, // a user and a password
  ],
  // A line of .pgpass. In a trigger, a zero stands for any digit.
  [
    "assignment",
    [":0000:", ":*:"],
    pattern(
      "dy",
      `(?<=${LINE_START}[ \\t]{0,16}[\\w.*-]{1,253})`,
      /:(?:543\d|6432|\*):(?!\d+:)[\w*-]{1,64}:[\w.@*-]{1,64}:([^\s"*][^\s"]{5,128})/,
    ),
  ],
  ["assignment", "\bencrypt\b", /encrypt"? {0,40}[:=] ?"([\w+/]{22}==|[\w+/]{43}=)"/dy], // Consul and Nomad
  ["authorization", "\bbundle_", /BUNDLE_\w{1,80}__[A-Z]{2,8}(?:: "?|=)[\w.%-]{1,64}:([^\s"/]{6,256})/dy], // a host's login
  ["assignment", "\bsecret id ", /Secret ID {1,40}= ([\da-f-]{36})/dy], // Nomad
  ["assignment", "\bchpasswd", /(?<=["' ]\w{1,32}:((?:[^\s"']|\b'\b){6,128})["']? ?\| ?(?:sudo )?)/dy],
  // What is piped to a command that reads a password.
  [
    "assignment",
    ["--password-stdin", "--passwd-on-stdin", "\bsudo -S ", "\bkinit ", "\bcryptsetup "],
    /(?!sudo -s)(?<=\b(?:echo(?: -n)?|printf(?: \S{2,8})?) ["']?((?:[^\s"']|\b'\b){6,256})["']? ?\|[^|\n]{1,160})/dy,
  ],
];

/** Folding reads the `%20` of `Harbor%2023` as a space, at which a pattern stops. This reads the source instead. */
function confirmUnfolded(view: View, kind: string, sticky: RegExp, trigger: number): number {
  const [start, end] = capturedAt(sticky, view.source, view.sourceOffset(trigger)) ?? [0, 0];
  const password = view.source.slice(start, end);
  if (/^[^\\$]*%[02][\dA-D][^\\]*$/i.test(password) && !isPlaceholder(password)) {
    view.matches.push({ detector: "secret", kind, start, end });
  }
  return 0;
}

export const CAPTURE_RULES: Rule[] = CAPTURES.map(([kind, triggers, sticky]) => ({
  detector: "secret",
  triggers: [triggers].flat(),
  confirm(view, start) {
    const span = capturedAt(sticky, view.text, start);
    if (!span) return view.text.length < view.source.length ? confirmUnfolded(view, kind, sticky, start) : 0;
    const password = view.text.slice(...span);
    return !isPlaceholder(password) && !isMadeUp(password) ? view.report("secret", kind, ...span) : 0;
  },
}));

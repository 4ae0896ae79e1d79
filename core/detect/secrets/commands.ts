// Credentials that are known by the command or the call to which they are given.
import { PROGRAM_KEYS } from "../labels.ts";
import { anyOf, capturedAt, holdsAt, list, matchEnd, pattern, type Rule } from "../rule.ts";
import { SPACE } from "../text/ascii.ts";
import { GAP, LABELS, NEXT_LINE } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import type { Span } from "../types.ts";
import { credentialIn } from "./credentials.ts";
import { NOT_IN_OTHER_TOOL } from "./places.ts";
import { spellingAt, spellingOf } from "./spelling.ts";
import { isMadeUp } from "./stand-ins.ts";
import { closesString, closingQuote } from "./value-ends.ts";
import { isGrouped, isOwnWords, isPassword, isToken } from "./values.ts";

type Gives = "password" | "login" | "cookies";

/** An option that takes a user, a sign and a password. Either part may be in quotes, or both. */
const login = (option: RegExp, sign: string): RegExp =>
  pattern("", anyOf(option), /(?<opening>["']?)(?<user>[\w.@+/=$\\{}-]{0,256}|[\w%]{1,256})(?<closing>["']?)/, sign);
const family = (name: string, endings: string): string[] => [name, ...list(endings).map((ending) => name + ending)];

const CURL = list("curl curl.exe");
const MYSQL = [...family("mysql", ".exe dump admin import show check"), ...family("mariadb", "-dump -admin")];
const MONGO = family("mongo", "sh dump restore export import stat");
const LOGINS = list("docker podman registry az oc cf").map((tool) => `${tool} login`);

/** Some commands, what they are given, and the option that takes it. */
const OPTIONS: [commands: string[], gives: Gives, option: RegExp][] = [
  [
    CURL,
    "login",
    login(/-[a-zA-Z]{0,5}[uU] {0,40}|-E (?=\S{1,200}\.p(?:12|em|fx):)|--(?:(?:proxy-)?user|cert)(?:=| {1,40})/, ":"),
  ],
  [CURL, "cookies", /-b {0,40}|--cookie[= ]/],
  [list("http https xh"), "login", login(/-a {0,40}|--auth[= ]/, ":")],
  [list("smbclient rpcclient"), "login", login(/-U {0,40}|--user[= ]/, "%")],
  [["lftp"], "login", login(/-u {0,40}/, ",")],
  [[...MYSQL, ...list("7z 7za rar unrar")], "password", /-p/],
  [[...MONGO, ...LOGINS], "password", /-p {0,40}/],
  [list("sqlcmd bcp zip unzip ipmitool mosquitto_pub mosquitto_sub"), "password", /-P {0,40}/],
  [list("redis-cli valkey-cli"), "password", /-a {1,40}/],
  [family("ldap", "search add modify delete whoami").slice(1), "password", /-w {0,40}/],
  [list("keytool jarsigner"), "password", /-(?:src|dest)?(?:store|key)pass /],
  [["nuget push"], "password", /-k (?=\S{20})/],
  [["keyvault secret set"], "password", /--value /],
  [["mysqladmin"], "password", /password /],
  [["codecov", "codecov.io/bash)"], "password", /-t /],
  [["schtasks"], "password", /\/(?:r?p|R?P) /],
  [["nmcli"], "password", /password /],
  [["net use"], "password", /\/(?:[Uu]ser|USER|u):(?:[A-Z\d-]{2,15}\s[a-z\d._-][\w.-]{0,63}|\S{1,128}) (?!\/)/], // `\b` in `CORP\backup` reads as a space
];

const afterArguments = (count: number): RegExp =>
  pattern(
    "y",
    /(?:(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|\{[^{}]{0,200}\}|[\w.$]{1,80}), ?)/,
    `{${count}}`,
    /(?=(["'])(?:(?!\1)[^\n]|\1\w){6,128}\1\s{0,8}[,)])/,
  );

/** Commands and calls that take a password by its place, and what stands between their name and it. */
const PLACES: [names: string[], between: RegExp][] = [
  // Whatever the tool, this is how a login is given.
  [
    list("p pw").map((option) => ` -${option}`),
    pattern(
      "y",
      /(?<=(?<!sudo) -[uU] (?!-)[^\s:]{1,64}(?: -\S{1,40}(?: [^\s-]\S{0,64})?){0,3} -(?:[pP]|pw))/,
      NOT_IN_OTHER_TOOL,
      /(?: |(?<=p)(?=\S{0,64}\d))(?![\w.]{1,64}=\w|-|\d{1,7}\b|\S{1,64}:\d+\b)/,
    ),
  ],
  [["sshpass "], /(?:-v )?-p ?/y],
  [["htpasswd "], /(?=(?:-\w{1,8} ){0,3}-\w{0,8}b)(?:-\w{1,8} ){1,4}(?:[^\s>|&]{1,128} (?=[^\s>|&])){1,2}/y],
  [["convertto-securestring "], /(?:-(?:String|AsPlainText|Force) ){0,3}(?=["'])/y],
  [["set password "], /(?:for \S{1,128} = ?(?:password\()?|= ?password\()(?='[^"])/iy],
  // Oracle needs no quotes.
  [["identified "], /(?:with \w{1,40} )?by (?:(?=')|(?<=\buser (?!is |was |gets )\S{1,64} identified by ))/iy],
  [
    [
      "operator unseal ",
      "wandb login ",
      "snyk auth ",
      "add-authtoken ",
      "tacacs-server key ",
      "radius-server key ",
      "snmp-server community ",
    ],
    /(?:--\w{1,16} )?(?!-)/y,
  ],
  [list("pass passin passout password").map((option) => `${option} pass:`), /(?<=-\w{4,8} pass:)/y], // OpenSSL
  [["sentinel auth-pass "], /\S{1,64} /y],
  [["user-secrets set "], /\S{1,128}(?<=(?:password|secret|key|token)"?) /iy],
  [["config http-basic."], /(?:\S{1,64} ){2}/y],
  [["mc alias set "], /(?:\S{1,200} ){3}/y],
  [["stats auth "], /[\w.-]{1,64}:/y], // HAProxy
  [["net user "], /\S{1,64} (?!\/)/y],
  [["key content "], / {0,40}: /y], // Windows' Wi-Fi
  [["neo4j/"], /(?<=_AUTH[:=] ?["']?neo4j\/)/y],
  [["rabbitmqctl "], /(?:add_user|change_password) \S{1,64} /y],
  [["successfully reset."], pattern("y", GAP, "New value: ")], // Elasticsearch
  [["fernet("], /b?(?=["'])/y],
  [["cookieparser("], afterArguments(0)],
  [
    [
      "auth=(",
      "auth = (",
      ...list("basicauth( httpbasicauth( httpdigestauth( setbasicauth( networkcredential( login( authenticate("),
      ...list("createhmac( jwt.sign( jwt.verify( jwt.encode( jwt.decode("),
    ],
    afterArguments(1),
  ],
  [
    list(
      "getconnection( pdo( pdo->__construct( hash_hmac( mysqli( mysqli_connect( plainauth( sequelize( dbi->connect(",
    ),
    afterArguments(2),
  ],
  [["credentials("], afterArguments(3)], // sbt
];

/** A word ends at a quote, unless more of it follows, and at the end of an element, a line of HTML or a statement. */
const WORD = pattern(
  "y",
  anyOf(
    /\\[^\n"']|[^\s"'\\<;&`]|["'](?=\w)(?<![,:[].)/,
    /<(?!\/|br\b)/,
    /;(?![\s"]|$)|&(?!&[a-z]{2,12}(?![^\s"]))/,
    /`(?![.,]?(?![^\s"]))/, // and at the end of code in Markdown
  ),
  "{0,512}",
);

/** Reports the argument at `start` if it is a credential. `opening` is the offset of a quote that is already open. */
function confirmArgument(view: View, start: number, gives: Gives, opening?: number): boolean {
  if (opening === undefined && /["']/.test(view.text[start] ?? "")) {
    if (closesString(view.text, start)) return false;
    opening = start++;
  }
  const closing = opening !== undefined &&
    closingQuote(view, opening, spellingAt(view, opening + 1, true));
  const end = closing || start + matchEnd(WORD, spellingAt(view, start), 0);
  const spelling = spellingOf(view, start, end), value = spelling.replace(/\s/g, "_");
  const isCredential = gives === "cookies"
    ? credentialIn(spelling, gives, true) !== undefined
    : isGrouped(spelling) || gives === "login" && isOwnWords(value) || isPassword(value, true) && !isMadeUp(value);
  if (isCredential) view.report("secret", gives === "password" ? "assignment" : "authorization", start, end);
  return isCredential;
}

function confirmOption(view: View, option: RegExpExecArray, end: number, gives: Gives): void {
  const { opening = "", user = "", closing = "" } = option.groups ?? {};
  const userStart = end - 1 - closing.length - user.length;
  const isCredential = confirmArgument(view, end, gives, opening && !closing ? userStart - 1 : undefined);
  // An API key is often given as the user, with no password or a dummy one.
  if (!isCredential && isToken(user) && !user.includes("@")) {
    view.report("secret", "authorization", userStart, userStart + user.length);
  }
}

/** A command goes on over lines that end in a backslash, a caret or a backtick, up to `;`, `|` or `&&` out of quotes. */
const COMMAND = pattern(
  "y",
  anyOf(
    /(?:[\\^`] ?\r?|(?<=["'],\r?))\n/.source + `(?:${LABELS})?`,
    /\n(?= {0,36}- -|(?<=- -\w{1,20}\r?\n))/, // an option in a list of YAML, or its argument
    /(?<=(?:-d|--data[a-z-]{0,10}|--json) )'[^']{0,8000}'/, // a request's body
    /'[^'\n]{0,400}'|"[^"\n]{0,400}"|[^\n;&|]|[;&|](?![ &|])/,
  ),
  "{1,1000}",
);

/** A command may be written as a list of strings, in code or in YAML. */
const BETWEEN_ITEMS = pattern("g", `(?:["'],|^ ?\\[)${GAP}["']|${NEXT_LINE}- `);
const IN_BRACKETS = / ?\[(?:"[^"\n]{0,256}"|'[^'\n]{0,256}'|[^[\]"']){0,400}\]/.source;
const LIST = `(${IN_BRACKETS}|(?:\\r?\\n(?:${LABELS}|\\+)? {0,36}- [^\\r\\n]{1,200}){1,40})`;
const field = (name: string): string => `["']?${name}["']? ?[:=]`;
const COMMAND_FIELD = `${field(anyOf(...PROGRAM_KEYS))}[\\s["'-]{0,80}[\\w./-]{1,80}`;
const IS_COMMAND_FIELD = pattern("y", `(?<=${COMMAND_FIELD})`);
/** The arguments may be a list of their own: in a call, or in a field after the command's or just before it. */
const LIST_IN_CALL = pattern("dy", /["'],/, LIST);
const LIST_AFTER = pattern(
  "dy",
  `(?:(?![{}]|command|\\n *- \\w+:)[^]|\\{[^{}]{0,400}\\}){0,200}?${field("[Aa]rg[sv]")}`,
  LIST,
);
const LIST_BEFORE = pattern(
  "dy",
  `(?<=${field("args")}${LIST}(?:,?\\r?\\n[ \\t]{0,40}|, ?)${COMMAND_FIELD})`,
);

/** Where the arguments lie of the command whose name ends at `nameEnd`: in its own line, and then in any lists. */
function argumentsOf({ text, bytes }: View, nameEnd: number): Span[] {
  const spans: Span[] = [[nameEnd, matchEnd(COMMAND, text, bytes[nameEnd] > SPACE ? nameEnd + 2 : nameEnd)]];
  for (const sticky of holdsAt(IS_COMMAND_FIELD, text, nameEnd) ? [LIST_AFTER, LIST_BEFORE] : [LIST_IN_CALL]) {
    const span = capturedAt(sticky, text, nameEnd);
    if (span) spans.push(span);
  }
  return spans;
}

const AFTER_COMMAND = [" ", '" ', ...list(`", ', "] ']`)];

const rule = (triggers: string[], confirm: Rule["confirm"]): Rule => ({ detector: "secret", triggers, confirm });

export const COMMAND_RULES: Rule[] = [
  ...OPTIONS.map(([commands, gives, option]) => {
    const options = pattern("g", /\s/, anyOf(option));
    return rule(
      commands.flatMap((command) => AFTER_COMMAND.map((after) => `\b${command}${after}`)),
      (view, _start, afterName) => {
        const spans = argumentsOf(view, afterName - (/["']/.test(view.text[afterName - 2]) ? 2 : 1));
        for (const [start, end] of spans) {
          const command = view.text.slice(start, end).replace(BETWEEN_ITEMS, ({ length }) => " ".repeat(length));
          for (const found of command.matchAll(options)) {
            confirmOption(view, found, start + found.index + found[0].length, gives);
          }
        }
        const [start, end] = spans[0];
        // The last option of a command that was longer may have been cut, and is read again for the next one.
        return end - start < 1000 ? end : end - 400;
      },
    );
  }),
  ...PLACES.map(([names, between]) =>
    rule(names.map((name) => `\b${name}`), (view, _start, end) => {
      const argument = matchEnd(between, view.text, end);
      if (argument) confirmArgument(view, argument, "password");
      return argument;
    })
  ),
];

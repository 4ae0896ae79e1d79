// Credentials that are known by the command, or the call, to which they are given.
import { anyOf, list, matchEnd, pattern, type Rule } from "../rule.ts";
import type { View } from "../text/view.ts";
import type { Span } from "../types.ts";
import { credentialIn } from "./credentials.ts";
import { spellingAt } from "./spelling.ts";
import { isMadeUp } from "./stand-ins.ts";
import { isPassword, isToken } from "./values.ts";

/** A `login` is a user and a password with a sign between them. */
type Gives = "password" | "login" | "cookies";

const LOGINS = list("docker podman registry az oc cf").map((tool) => `${tool} login `);

/** How the names of some commands start, what they are given, and the option that takes it. */
const OPTIONS: [names: string[], gives: Gives, option: RegExp][] = [
  [["curl ", "curl.exe "], "login", /-[a-zA-Z]{0,5}[uU] {0,8}|--(?:proxy-)?user(?:=| {1,8})/],
  [["curl ", "curl.exe "], "cookies", /-b {0,8}|--cookie[= ]/],
  [["http ", "https ", "xh "], "login", /-a {0,8}|--auth[= ]/],
  [["smbclient ", "rpcclient ", "lftp "], "login", /-[uU] {0,8}|--user[= ]/],
  [["sqlplus "], "login", /(?=["']?\w{1,64}\/)/],
  [["mysql", "mariadb", "7z ", "7za ", "rar ", "unrar "], "password", /-p/],
  [["sshpass ", "mongo", ...LOGINS], "password", /-p ?/],
  [["sqlcmd ", "bcp ", "zip ", "unzip ", "ipmitool ", "mosquitto_"], "password", /-P ?/],
  [["redis-cli ", "valkey-cli "], "password", /-a /],
  [["ldapsearch ", "ldapadd ", "ldapmodify ", "ldapdelete ", "ldapwhoami "], "password", /-w ?/],
  [["keytool ", "jarsigner "], "password", /-(?:src|dest)?(?:store|key)pass /],
  [["net use "], "password", /\/(?:[Uu]ser|USER|u):\S{1,128} /],
];

/** Commands and calls that take a password by its place, and what stands between their name and it. */
const PLACES: [names: string[], between: RegExp][] = [
  [["htpasswd "], /(?=(?:-\w{1,8} ){0,3}-\w{0,8}b)(?:-\w{1,8} ){1,4}(?:\S{1,128} (?=\S)){1,2}/y],
  [["convertto-securestring "], /(?:-(?:String|AsPlainText|Force) ){0,3}(?=["'])/y],
  [["identified by "], /(?=')/y],
  [
    ["auth=(", "auth = (", ...list("basicauth( httpbasicauth( httpdigestauth( setbasicauth( networkcredential(")],
    /[^,()\n]{1,80}, ?(?=["'])/y,
  ],
];

/** A quote inside a word closes nothing, and one before punctuation ends the string in which the command stands. */
const QUOTED = anyOf(
  /'(?![\s,)\]])(?:[^'"\n]|'\\?''|(?<=\w)['"](?=\w)){1,256}'/,
  /"(?![\s,:)}\]])(?:[^"\n]|(?<=\w)"(?=\w)){1,256}"/,
);
const BARE = /(?:[^\s"'\\]|(?<=[^\s,:=[])["'\\](?=\w)){1,512}/;
/** Either part of a login may be in quotes, or both. */
const ARGUMENT = pattern("y", `(?:${anyOf(QUOTED, /[\w.@-]{0,256}/)}:)?`, anyOf(QUOTED, BARE));

/** A command goes on over lines that end in a backslash, a caret or a backtick. */
const COMMAND = /(?:[\\^`] ?\r?\n|[^\n]){1,1000}/y;
const USER = /^["']?([\w.@+/=$\\{}%-]{0,256})["']?:|^["']?[\w.@$\\/-]{1,256}%|^["']?\w{1,64}[,/]/d;

/** An argument from `start` on, without the quotes around it. */
function unquoted(argument: string, start = 0): Span {
  const quotes = /^(["']?)(.*?)["']?$/.exec(argument.slice(start))!;
  return [start + quotes[1].length, start + quotes[1].length + quotes[2].length];
}

/** The part of an argument that is a credential, if any. */
function credentialOf(argument: string, gives: Gives): Span | undefined {
  const login = gives === "login" ? USER.exec(argument) : undefined;
  if (login === null) return undefined;
  const span = unquoted(argument, login?.[0].length);
  const value = argument.slice(...span);
  if (gives === "cookies") return credentialIn(value, gives, true) && span;
  if (isPassword(value.replace(/\s/g, "_"), true) && !isMadeUp(value)) return span;
  // An API key is often given as the user, with no password or a dummy one.
  return login?.[1] && isToken(login[1]) && !login[1].includes("@") ? login.indices![1] : undefined;
}

function confirmArgument(view: View, start: number, gives: Gives): number {
  const text = spellingAt(view, start, /^[\w.@-]{0,64}:?["']/.test(view.text.slice(start, start + 66)));
  const length = matchEnd(ARGUMENT, text, 0);
  const span = credentialOf(text.slice(0, length), gives);
  if (span) {
    view.report("secret", gives === "password" ? "assignment" : "authorization", start + span[0], start + span[1]);
  }
  return start + length;
}

const rule = (names: string[], confirm: (view: View, start: number) => number): Rule => ({
  detector: "secret",
  triggers: names.map((name) => `\b${name}`),
  confirm: (view, _start, start) => confirm(view, start),
});

export const COMMAND_RULES: Rule[] = [
  ...OPTIONS.map(([names, gives, option]) => {
    const options = pattern("g", /\s/, anyOf(option));
    return rule(names, (view, start) => {
      const end = matchEnd(COMMAND, view.text, start);
      for (const { 0: name, index } of view.text.slice(start - 1, end).matchAll(options)) {
        confirmArgument(view, start - 1 + index + name.length, gives);
      }
      // The last option of a command that was longer may have been cut, and is read again for the next one.
      return end - start < 1000 ? end : end - 400;
    });
  }),
  ...PLACES.map(([names, between]) =>
    rule(names, (view, start) => {
      const argument = matchEnd(between, view.text, start);
      return argument && confirmArgument(view, argument, "password");
    })
  ),
];

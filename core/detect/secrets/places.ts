// Where a credential with no name of its own stands, whatever the tool. Each pattern is a lookaround that is tried where
// a value starts, and ignores letter case.
import { anyOf, list, pattern } from "../rule.ts";
import { EAST_ASIAN_CUE } from "../text/fold.ts";
import { LINE_START } from "../text/lines.ts";
import { PASSWORD_NOUNS } from "./names.ts";

type Part = RegExp | string;
const join = (...parts: Part[]): string => pattern("", ...parts).source;
/** After any one of `parts`, and perhaps a quote. */
const behind = (...parts: Part[]): string => join("(?<=", anyOf(...parts), /(?:Some\()?(?:b?["'`{])?/, ")");

/** After one of these, as after a `:` or `=`, a password is the next word. */
const PASSWORD_WORDS = list(
  "password passwd secret pw pwd psk -pass _pass key-string rocommunity rwcommunity setcookie",
);
/** What a command that takes a credential is called, or does. */
const LOGIN_WORDS = [
  ...PASSWORD_WORDS,
  ...list(
    "login logon auth authenticate community identify connect adduser useradd setuser register unlock creds isakmp",
  ),
  ...list("authentication-key digest-key"),
];
/** How the name of such a call ends. */
const LOGIN_CALLS = list(
  `login logon auth authenticate connect connection credential credentials passwd password basic bind bind_s pw_set
  client api smtp ftp wallet wifi.begin authhandler`,
);
/** Accounts that a system comes with. */
const STOCK_USERS = list("admin administrator root sa sys system");
const PASSWORD_FLAGS = list("p pa w ap xp gp"), KEY_FLAGS = list("k t a -key");

/** What comes before a value in most of these places. */
export const PLACE_TRIGGERS: string[] = [
  ...[...LOGIN_WORDS, "\buser", "\becho", "\bprintf"].map((word) => `${word} `),
  ...LOGIN_CALLS.map((name) => `${name}(`),
  ...STOCK_USERS.flatMap((user) => list(`: / ", ',`).map((joint) => `\b${user}${joint}`)),
  ...[...PASSWORD_FLAGS, ...KEY_FLAGS, "u"].map((flag) => ` -${flag}\b`),
  ...list(`login= \buser=`),
  '"auth" ',
  " /p\b",
  " / ",
];

/** One argument of a command. A word that only a sentence or a log has is none. */
const ARGUMENT = join(
  /(?!(?:for|the|from|of|in|at|by|is|was|an?|and|or|ok|id|[a-z]{3,12}(?:ed|ful|ing)(?<!using)) )/,
  /(?:"[^"\n]{1,60}"|[^\s"]{0,80}[^\s":,.])/,
);
const CALL_ARGUMENTS = join(/\( ?(?:(?:@?"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.$]{1,80}), ?){0,4}/);
/** More of the same command, which may go on in the next line. */
const SAME_COMMAND = join(/(?:[^\n|;]|(?<=\\\r?)\n){0,160}?/);
const USER_FLAG = join(/(?<!sudo) (?:-[agx]?u|-h|--user(?:name)?|\/u(?:ser)?)[ =:][^\s-]/);

/** What can only be a user: a stock one, an address, or one of a Windows domain. */
const PLAIN_USER = anyOf(
  `(?<![a-z\\d/.-])${anyOf(...STOCK_USERS)}`,
  /\w@[\w-]{1,64}\.[\w.-]{2,64}|\b[a-z]{2,15}\\[\w.-]{1,64}/,
);
/** A user and a password in one word or phrase. A slash joins them before a database, and else leads to a file. */
const LOGIN_PAIR = anyOf(
  PLAIN_USER + /(?::| \/ |\/(?=[^\s/]{1,128}@))/.source,
  /\b(?:login|user)=[a-z][\w.-]{2,32}:|"auth" /,
  join(/[(,] ?["'](?:\w{1,20}_)?/, anyOf(...STOCK_USERS), /["'], ?/),
);
/** What is piped to a command that reads a password. */
const PIPED = behind(/\b(?:echo(?: -n)?|printf(?: \S{2,8})?) /) +
  /(?=\S{1,200} ?\| ?[^\n|]{0,160}?(?:passw|login|kinit|cryptsetup|sudo -S))/.source;

/** In a call that logs in or makes a client. One that looks something up takes an id. */
export const IN_LOGIN_CALL: string = behind(
  join(/(?<!\b(?:get|find|fetch|load|delete|remove|close|is|has|on)\w{0,40})/, anyOf(...LOGIN_CALLS), CALL_ARGUMENTS),
);

/** In such a call, or in a command that logs in or sets a password. */
export const IN_LOGIN: string = anyOf(
  IN_LOGIN_CALL,
  PIPED,
  behind(
    join(
      /(?<!\b(?:the|an?|your|my|to|on|at|of|after|for) )/,
      anyOf(...LOGIN_WORDS, `(?:${LINE_START} {0,8}|(?:add|create|system|-server|-tool) )user`),
      ` {1,8}(?:${ARGUMENT} {1,8}){0,5}`,
      /(?:[\w.@/-]{3,64}[:,]|>)?/,
    ),
    USER_FLAG + SAME_COMMAND,
    LOGIN_PAIR,
  ),
  `(?=${SAME_COMMAND}${USER_FLAG})`,
);

/** These take something else after `-p` or `-w`. MySQL's clients then ask for the password, and a database follows. */
export const NO_PASSWORD_FLAG: string = `(?<!\\b${
  anyOf(...list("mysql mariadb psql pg_ mkdir compose mvn cp diff rsync systemd"))
}${SAME_COMMAND})`;

/** Where a password is due: after its flag or word, or after what names a user. */
export const DUE: string = anyOf(
  PIPED,
  behind(
    `\\s${NO_PASSWORD_FLAG}-${anyOf(...PASSWORD_FLAGS)}[ =]|\\s/p[ :]`,
    `${anyOf(...PASSWORD_WORDS, "unlock", "identified by")} (?:--[a-z]{1,16} )?`,
  ),
);
export const AFTER_KEY_FLAG: string = behind(`\\s-${anyOf(...KEY_FLAGS)} `);

/** After a user, who is known by how it is written, by the word before it, or as a call's plain argument. */
export const AFTER_USER: string = behind(
  LOGIN_PAIR,
  `${PLAIN_USER}[ ,]`,
  /(?:user|log[io]n|auth|identify|passwd|create|creds|-u)[ =] {0,8}'?[a-z/][\w.@/-]{0,64}'?(?:[:,]| {1,8}(?:using )?)/,
  CALL_ARGUMENTS + /["'](?:[a-z][\w.-]{0,32}|(?:cn|uid)=[\w=,]{1,80}|\S{1,64}@\S{1,64}\.[a-z]{2,8})["'], ?/.source,
);

const afterWords = (...names: Part[]): string =>
  join("(?<=", anyOf(...names), /(?![\w/.-])(?:(?!["'] ?:)[^\n=;{}<]){0,47}[ "':`]/, ")");

/**
 * A few words after a credential is spoken of, but not after another setting's name. Only "password" itself makes
 * `Winter#2024` more than an issue or a method.
 */
export const NEAR_NAME: string = anyOf(
  afterWords(...PASSWORD_NOUNS, /\bpw/, String.fromCharCode(EAST_ASIAN_CUE)),
  /(?!\w+#(?:\d+|[a-z]+)\b)/.source + afterWords(/\bkey(?= )|secret|credentials?|\bauth/),
);

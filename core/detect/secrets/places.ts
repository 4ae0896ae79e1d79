// Where a credential with no name of its own stands, whatever the tool. Each pattern is a lookaround that is tried where
// a value starts, and ignores letter case.
import { anyOf, join, list, type Part } from "../rule.ts";
import { EAST_ASIAN_CUE } from "../text/fold.ts";
import { LINE_START } from "../text/lines.ts";
import { PASSWORD_NOUNS } from "./names.ts";

/** After any one of `parts`, and perhaps a quote. */
const behind = (...parts: Part[]): string => join("(?<=", anyOf(...parts), /(?:Some\()?b?["'`{]?/, ")");

/** In a command or a line of settings, a password is the next word. */
const PASSWORD_WORDS = [
  ...list("password passwd psk psksecret rootpw -pw -pwd -pass key-string rocommunity rwcommunity setcookie"),
  "identified by",
  "isakmp key",
];
/** What a command is called, or does, that takes a user and then a password. */
const LOGIN_WORDS = list("login logon auth passwd adduser useradd setuser identify creds");
/** How the name of a call ends that takes a credential first, and of one that takes it after a host or a user. */
const KEY_CALLS = list("client login authenticate wallet");
const LOGIN_CALLS = list(
  "auth connect connection credential credentials passwd password .basic bind_s pw_set smtp ftp wifi.begin authhandler authprovider",
);
/** Accounts that a system comes with. */
const STOCK_USERS = list("admin administrator root sa sys system");
const PASSWORD_FLAGS = list("p pa ap xp gp"), KEY_FLAGS = list("k t a w -key");

/** Only these may end a longer word. A trigger that may start inside one costs the automaton many states. */
const ENDINGS = list(
  "password passwd auth authenticate authhandler authprovider client connect connection credential credentials",
);

const triggersOf = (words: string[], ending: string): string[] =>
  words.map((word) => (ENDINGS.includes(word) || /^\W/.test(word) ? "" : "\b") + word + ending);

/** What comes before a value in most of these places, and how far before it may end. */
export const PLACE_TRIGGERS: [triggers: string[], reach: number][] = [
  [triggersOf([...PASSWORD_WORDS, '"auth"'], " "), 14],
  [[
    ...STOCK_USERS.flatMap((user) => [...list(`: ", ',`), " / "].map((joint) => `\b${user}${joint}`)),
    "\bsys/",
    "\bsystem/",
    " /p\b",
  ], 3],
  [list("com org net io").map((domain) => `.${domain} / `), 3],
  [[...PASSWORD_FLAGS, ...KEY_FLAGS].map((flag) => ` -${flag}\b`), 3],
  [[...triggersOf([...LOGIN_WORDS, "user"], " "), "\blogin=", "\buser="], 56],
  [triggersOf([...KEY_CALLS, ...LOGIN_CALLS], "("), 128],
];

/** More of the same command, which may go on in the next line. */
const SAME_COMMAND = join(/(?:[^\n|;]|(?<=\\\r?)\n){0,160}?/);
/** These take something else after such flags. MySQL's clients ask for the password after `-p`, and a database follows. */
const OTHER_TOOLS = list(
  "mysql\\w* mariadb psql pg_\\w+ mkdir compose mvn cp diff rsync systemd grep rg kafka git docker tmux python\\d?",
);
export const NOT_IN_OTHER_TOOL: string = `(?<!\\b${anyOf(...OTHER_TOOLS)}\\b${SAME_COMMAND})`;

export const AFTER_PASSWORD_FLAG: string = behind(`\\s-${anyOf(...PASSWORD_FLAGS)}[ =]`, /\s\/p[ :]/) +
  NOT_IN_OTHER_TOOL;
export const AFTER_KEY_FLAG: string = behind(`\\s-${anyOf(...KEY_FLAGS)} `) + NOT_IN_OTHER_TOOL;

/** A user or a host shows that the command logs in somewhere. */
const LOGIN_FLAG = join(/(?<!sudo) (?:-[agx]?u|-h|--user(?:name)?|\/u(?:ser)?)[ =:][^\s-]/);
const WITH_LOGIN_FLAG = anyOf(`(?<=${LOGIN_FLAG}${SAME_COMMAND})`, `(?=${SAME_COMMAND}${LOGIN_FLAG})`);

const CALL_ARGUMENT = join(/(?:@?"[^"\n]{0,200}"|'[^'\n]{0,200}'|[\w.$]{1,80}), ?/);
/** One that looks something up takes an id. */
const callOf = (names: string[]): string =>
  join(
    /(?<!\b(?:get|find|fetch|load|delete|remove|close|is|has|on|dis|edit|select|update|open|mqtt)[\w.]{0,40})/,
    anyOf(...names),
    /\( ?/,
  );
const IN_QUOTES = join(/(?<=["'`])/);

/** A string in a call that logs in or makes a client. */
export const IN_LOGIN_CALL: string = IN_QUOTES +
  behind(`${callOf(KEY_CALLS)}(?:${CALL_ARGUMENT}){0,4}`, `${callOf(LOGIN_CALLS)}(?:${CALL_ARGUMENT}){1,4}`);

/** An address, or a user of a Windows domain. */
const QUALIFIED_USER = join(/\w@[\w-]{1,64}\.[\w.-]{2,64}|\b[a-z]{2,15}\\[\w.-]{1,64}/);
export const AFTER_QUALIFIED_USER: string = behind(`${anyOf(QUALIFIED_USER)}[ ,]`);

/** One argument of a command. A word that only a sentence or a log has is none. */
const ARGUMENT = join(
  "(?!",
  anyOf(
    ...list("for the from of in at by is was an? and or with via as ok id success failure error request attempt"),
    ...list("session token user client [a-z]{3,12}(?:ed|ful|ing)"),
  ),
  " )",
  /[^\s"]{0,80}[^\s":,.]/,
);
/** A user and a password in one word or phrase. A slash joins them before a database, and else leads to a file. */
const LOGIN_PAIR = anyOf(
  anyOf(`(?<![a-z\\d/.:-])${anyOf(...STOCK_USERS)}`, QUALIFIED_USER) +
    join(/(?:(?<!system):| \/ |\/(?=[^\s/]{1,128}@))/),
  /(?:\b(?:login|user)=|--user )[a-z][\w.-]{2,32}:|"auth" /,
);
/** A sentence, a path or a log only speaks of a login. */
const NOT_IN_PROSE = join(
  /(?<!\b(?:the|an?|your|my|to|on|at|of|after|for|fix|fixe[sd]|adds?|update) |\/|\bo|\b(?:info|warn|error|debug)\b.{1,80})/,
);
const USER_IN_COMMAND = join(
  NOT_IN_PROSE,
  anyOf(...LOGIN_WORDS, `(?:${LINE_START} {0,8}|(?:add|create|system|-tool) )user`),
  ` {1,8}(?:${ARGUMENT} {1,8}){0,2}(?=[a-z/])${ARGUMENT}(?:(?<=\\w{3})[:,]| {1,8})`,
);
const USER_IN_CALL = anyOf(
  join(IN_LOGIN_CALL, behind(/["'](?:(?!dsn|\w*host)[a-z][\w.@-]{0,64}|(?:cn|uid)=[\w=,]{1,80})["'], ?/)),
  IN_QUOTES +
    behind(
      join(
        `\\w(?<!values|join|resolve|role|action|can|add|get)\\((?:${CALL_ARGUMENT}){0,3}`,
        /["'](?:(?:\w{1,20}_)?admin|root|sa)["'], ?/,
      ),
    ),
);

/** Where little but a password can stand. */
export const PASSWORD_DUE: string = anyOf(
  behind(
    `${NOT_IN_PROSE}${anyOf(...PASSWORD_WORDS, /\buser '?\w{1,64}'? using/)} (?:--[a-z]{1,16} )?`,
    LOGIN_PAIR,
    USER_IN_COMMAND,
  ),
  AFTER_PASSWORD_FLAG + WITH_LOGIN_FLAG,
  USER_IN_CALL,
);
/** A command that takes a key and nothing else. */
export const AFTER_LOGIN: string = behind(/\b(?:[a-z-]{2,20}) login /) + join(/(?=\S{1,256}(?![^\r\n"]))/);

const afterWords = (...names: Part[]): string =>
  join("(?<=", anyOf(...names), /(?![\w/.-])(?:(?!["'] ?:)[^\n=;{}<]){0,47}[ "':`]/, ")");

/**
 * A few words after a credential is spoken of, but not after another setting's name. Only "password" itself makes
 * `Winter#2024` more than an issue or a method.
 */
export const NEAR_NAME: string = anyOf(
  afterWords(
    ...PASSWORD_NOUNS.filter((noun) => noun !== "pass"),
    /passwords|\bpass(?! (?!is |was |for )[a-z]{1,8} )|(?<!\/\w{1,40})_pass|(?:\/|db)pass|(?:\b|_|bind)pw|secret|password\d|(?:api|secret|access)_?key/,
    String.fromCharCode(EAST_ASIAN_CUE),
  ),
  join(/(?!\w+#(?:\d+|[a-z]+)\b)/, afterWords(/\bkey(?= )|credentials?|\bauth/)),
);

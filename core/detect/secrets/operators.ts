// The ways in which a text gives a value to a name. Each pattern starts where the name ends, and ends at the value.
import { anyOf, pattern } from "../rule.ts";
import { GAP, LABELS, LINE_START, NEXT_ITEM, NEXT_LINE } from "../text/lines.ts";
import { VENDORS } from "./names.ts";

/** What may stand between a name and its `=`. */
const TYPE = anyOf(
  / ?: ?(?:&?(?:'static )?str|[A-Za-z][\w.]{2,20}(?:[[<][\w ]{1,16}[\]>]|\?| \| \w{4,9})?(?= =|=["']))/, // : Optional[str]
  /: ?(?:&?\[u8(?:; \d{1,4})?\]|\[\]const u8)| {1,40}(?:(?:As )?[Ss]tr(?:ing)?|\[\]byte)|\[\d{0,4}\](?: [A-Z_]{4,20})?/, // Rust, Zig, Go, Basic, C
  /(?: {1,40}(?:CONSTANT|constant))? {1,40}(?:(?:N?(?:VAR)?CHAR2?|n?(?:var)?char2?)\(\w{1,4}\)|TEXT|text)| \{ get;[\w ;]{0,16}\}| <const>/, // SQL, C#, Lua
);
/** Before a string that ends its list. */
const LAST_STRING = `(?=["'][^\\n"']{1,512}["']${GAP}\\])`;
/** What may stand before a string's quote: a list of one, a prefix, a conversion, or the variable that it backs up. */
const BEFORE_STRING = pattern(
  "",
  anyOf(
    `\\(?${NEXT_LINE}(?<=[ \\t])`,
    `\\[${GAP}${LAST_STRING}`,
    /[brfuLN@]|r#|""(?=")|''(?=')/,
    /(?:(?:\[\]byte|String::from|Secret(?:Str|String)?(?:::new)?|Some|Buffer\.from|Field|ref|signal)\((?:default=)?){1,2}/,
    /[\w.]{1,60}(?:[([]["']\w{1,60}["'][)\]])? (?:\|\||\?\?|or) /,
  ),
  /(?=["'])/,
).source;
/** The tags after a label in HTML: the next cell, or anything after a colon. Its value must have a digit. */
const HTML_LABEL = pattern(
  "",
  /:? ?(?:<\/(?!tr)\w{1,8}>\s{0,40}){1,3}/,
  anyOf(/(?:<\w{1,8}[^<>]{0,80}>\s{0,40}){1,3}(?<=<(?:td|dd)[^]{1,200})/, /(?<=:[^:]{1,80})/),
  `(?!(?<=\\n)${LABELS})`,
  /(?=[^\s<]{0,64}\d)/,
);
/** The gap in a row of a name and a value. That could be a type or a heading too, so it must mix letters and digits. */
const NAME_AND_VALUE = pattern(
  "",
  `(?<=${LINE_START}[| ]{0,8}[\\w.-]{1,60})`,
  /(?: {1,40}\| | {2,40}|\t)/,
  /(?=\S{0,64}(?:\d[A-Za-z]|[a-z][A-Z]\d|[a-z](?<!char|int|string|bytes|text)\d\d|\d{8}))/,
  /(?=\S{8,256}[ |]{0,40}(?:\r?\n|"|$))/,
);
/** Terraform names a secret in a resource's type. This leads from there to one of the resource's arguments. */
export const IN_RESOURCE: string = /(?:_v\d|_version)?" "[\w-]{1,80}" \{(?:(?!\n\}|" ")[^]){1,600}?\b/.source;
/** A name that is itself a value has its own in a field beside it, and one that heads a block has it inside. */
const VALUE_FIELD = pattern(
  "",
  anyOf(
    `(?:["'],?|:(?=\\r?\\n)|(?=\\r?\\n)|<\\/key>|>(?=${GAP}<Value>))${GAP}["']?`,
    `:(?:${NEXT_LINE}(?:[Tt]ype|NoEcho|sensitive|[Dd]escription|M(?:in|ax)Length): [^\\n]{1,200}){1,6}${NEXT_LINE}`, // a parameter
    // Other fields may stand between, but no other item, map or element.
    /(?<=(?:[Nn]ame|[Kk]ey)["']? {0,16}[:=>] {0,16}["']?[\w./-]{1,80})(?:": ?\{[^{}]{0,200}\}|(?![{}]|(?<!\/)(?:[Nn]ame|[Kk]ey)\b|<(?!\/)|\/>|\n *- \S|\n\n|:\r?\n)[^]){1,160}?/,
    /["']?:? ?\{[^{}]{0,320}?/,
  ),
  anyOf(
    `\\b(?:value"?:(?: ?\\{|(?=\\r?\\n))${GAP}"?)?` +
      /(?:(?:Parameter|Output|string|(?:option|meta|setting)_)?[Vv]alue|[Dd]efault|(?:setting|raw)(?=[":])|(?<=\{\s{0,40}"|:\s{1,40}"?)S)["']? {0,16}[:=] {0,16}/
        .source,
    /<(?:[Vv]alue|string)>(?=[^\s<][^<]{0,296}<\/)/,
  ),
);
/** What gives a name its value. */
export const OPERATOR: RegExp = pattern(
  "y",
  anyOf(
    /(?=[:=-])(?<=\$\{\w{1,60}):?[-=]/, // ${NAME:-default}
    / :?= ?(?<=\w, ?\w{1,60} :?= ?)(?<!\([^)\n]{1,120})(?:["'](?:[\w-]{0,15}|[\w@:/-]{1,40}\.[\w.@:/-]{1,80})["'], ?){1,3}(?=["'][^\n,]{1,256}(?![^\r\n]))/, // the last of a tuple
    /, set\w{1,60}\] = [\w.]{0,6}useState(?:<\w{1,20}>)?\(/, // React
    /><!\[CDATA\[| = \[\[(?=\S{6,256}\]\])/, // XML and Lua
    /["'], ["'](?=")(?<=buildConfigField[^\n]{1,100})/, // Android
    VALUE_FIELD,
    // The second of a pair in a list of pairs, perhaps after an id, and a header's value in any list.
    `["'](?<=(?:\\[|\\],)${GAP}\\[(?:${GAP}\\d{1,12},)?${GAP}["'](?!pass["'])[\\w-]{1,60}["']),${GAP}${LAST_STRING}`,
    `(?:(?<=- - (?:\\d{1,12}${NEXT_ITEM})?(?!pass\\b)[\\w-]{1,60})|(?<![^s]s):)${NEXT_ITEM}(?=\\S{6,512}(?!${NEXT_ITEM}|[^\\r\\n"]))`, // the same in YAML, or a list of one
    `(?<=[Aa]uthorization|[Cc]ookie)(?:["'],${GAP}|:?${NEXT_LINE}(?:- )?)(?=["']?(?:Basic |Token |[\\w.-]{1,64}=\\w(?<=ookie[^=]{1,200}=.)))`,
    IN_RESOURCE + /(?:(?:plaintext_)?value|secret_data) {1,40}= (?=")/.source,
    HTML_LABEL,
    /: ?(?:<[a-z]{1,8}[^<>]{0,80}>){1,3}(?=[^\s<]{0,64}\d[^\s<]{0,64}<\/)/, // Password: <b>…</b>
    `"(?<=form-data; name="[\\w.[\\]-]{1,60}")${NEXT_LINE}${NEXT_LINE}(?!${LABELS}|(?<=[+-]\\r?\\n)[+-])`, // a part of a form
    /"?(?: \[[\w*=]{1,40}\]){1,4}: /, // a prompt with its default, or a field in a browser's snapshot
    /(?<=(?<!validates) :\w{1,60}), (?=")/, // after a symbol of Elixir or Ruby
    /(?<=\/ ?\w{4,8})\)?: [\w.@-]{1,64} ?\/ ?/, // user / password: admin / …
    / {1,8}REG_SZ {1,8}|(?<=PASSWORD) \w{1,40} = /, // Windows' registry, and Elasticsearch
    /"(?::\w{1,9})?\]=>\s{1,40}string\(\d{1,4}\) (?=")/, // PHP's var_dump
    // Code, JSON, YAML, a query or a header, with quotes or emphasis around the name and perhaps a type after it.
    `(?!(?=:?[+?])(?<=\\$\\{\\w{1,60}))["'\`*\\]]{0,2}` +
      anyOf(
        `(?:${TYPE})?[ \\t]{0,40}(?:(?::{1,3}|\\+|\\?\\??|\\|\\|)=|=>|<- |=(?![=~>]))`,
        /[ \t]{0,40}:(?:(?![:/]|(?<=\/[\w.-]{1,64}:)\d{1,7}:)|1:)/, // from `grep -n`, only a file's first line is its value
      ) +
      `(?:\\*{1,2}(?=\\s)|(?<=\\*[\\w ]{1,40}:)\\*\\*)?[ \\t]{0,40}(?:${BEFORE_STRING}|(?<=: )(?:&\\w{1,40}|!!str|!unsafe) )?`,
    /(?:(?<=<[\w:.-]{1,40})|"(?<= (?:name|key)="[\w.-]{1,60}"))(?: [\w:]{1,40}="[^"]{0,200}"){0,4}>\s{0,40}(?=[^\s<][^<]{0,296}<\/)/, // <password>…</password>
    /["'], {0,16}(?=["'])(?<=(?:[Ss]et|[Gg]et|[Pp]ut|[Aa]dd|[Aa]ppend|[Ww]ith|define|[Hh]eader|env|fetch|option|fill)\w{0,24}\( ?["'][\w.#-]{1,60}["'], {0,16})/, // set("password", "…")
    /(?:_CONFIG)?, ?(?=")(?<=\.(?:put|setProperty)\((?:[\w.]{1,80}\.)?[A-Z_]{4,60}, ?)(?<!(?:(?:[Ll]abel|[Mm]essage|[Ee]rror|[Cc]ode|[Ii]con)s\.|INVALID|WRONG)[\w.(]{1,80}, ?)/, // put(Context.PASSWORD, "…")
    /\((?=["'])(?<=(?:\b(?:set|with)\w{1,30}|\.(?:[a-z]{1,12}|Password)).)/, // setPassword("…")
    /["'\]]{1,3}\)\.(?:fill|type|send_?[Kk]eys)\((?=["'])/, // a browser that a program drives
    /["']?[)\]]? (?:\|\||\?\?|or) (?=["'])/, // env.PASSWORD || "…"
    `(?<=--[\\w-]{1,30})(?:["'],${GAP}(?=["'][^-])|["']?${NEXT_LINE}- (?!["']?-))`, // a list of arguments
    /[({](?=")(?<=\bstring \w{1,60}.)/, // C++
    `(?<=${anyOf(...VENDORS)})` + /\.\w{1,16}\((?=["'])/.source, // cohere.Client("…")
    / (?=')(?<=(?:\b(?:WITH|ENCRYPTED|LOGIN|with|(?:ROLE|USER) \S{1,64})|',) (?:PASSWORD|password) )/, // SQL
  ),
);
/** A plan shows a value that changes and then what it becomes, and Doppler one as written and then as computed. */
export const TO_NEW_VALUE: RegExp = pattern(
  "y",
  /"?(?: {1,40}=|:)/,
  anyOf(
    /(?: {1,40}"(?:[^\n"]|"\w){0,400}" [-=]> | ?\{[^{}]{0,600}"computed": ?)(?=")/,
    `${NEXT_LINE}raw: [^\\n]{1,400}${NEXT_LINE}computed: `,
  ),
);
const LABEL = /"?(?:[Nn]ame|[Kk]ey)"?: ?"?[\w./-]{1,80}/.source;
/** A label in the lines above is a value's own, unless their paragraph has a value before its first label. */
const HAS_NO_LABEL = anyOf(
  `(?<!${LABEL}(?:\\r?\\n {0,40}\\w[\\w ]{0,39}: [^\\n]{1,80}){0,3}${NEXT_LINE}(?<!- ))`,
  /(?<=(?:^|[\n:]\r?\n)(?: {0,40}(?![Nn]ame|[Kk]ey)\w{1,40}: [^\n]{1,80}\n){0,3} {0,40}[Vv]alue: [^\n]{1,512}(?:\n[^\r\n][^\n]{0,120}){1,60}\n {0,40})/,
);
/** A record's value may come before its label. The group is the value's key. */
export const VALUE_BEFORE: RegExp = pattern(
  "dy",
  /(?="(?!:)| {0,40}(?:[#},\r\n]|$))/,
  `(?<=${HAS_NO_LABEL}([Vv]alue)"?: ?[^\\s{]{6,512}?,?${GAP}(?<!- )${LABEL})`,
);
/** What would be read as more of an operator, an anchor, a comment or a flag may be the start of a drawn value. */
export const BEFORE_SIGN: RegExp = pattern(
  "y",
  anyOf(
    /(?:=| = |: |(?<=<[\w:.-]{1,40})>)(?=[=~>*#\s])/,
    /: (?=&\w{1,40}(?!\w|[ \t]{1,40}[^\s#]|\r?\n {1,40}\S+\r?(?:\n|$)))/,
    /(?<=--[\w-]{1,30}) (?=[-=:+?|<])(?!--?[a-z-]{1,40}(?:\s|$)|--[a-z-]{2,40}=)/,
  ),
  /(?!.["'])/,
);
/** White space does too, in some places. */
export const SPOKEN_OPERATOR: RegExp = pattern(
  "y",
  anyOf(
    / (?=`)(?<=\bthe password )/,
    / [07] (?<=(?:password|secret) . )/, // a router's, plain or only disguised
    // After a command's flag, or in a Dockerfile or .netrc.
    /(?<=--[\w-]{1,30}| -(?:secret|password|token)|requirepass|masterauth|config (?:set )?\S{1,60}|_(?:KEY|TOKEN|SECRET|PASS(?:WORD)?|PWD|PSK|access_key)) (?![ |-]|(?<=[A-Z] )[A-Z_]{4,40}=\w)/,
    /(?<=(?:#define |\bset(?:env|x| -\w{1,4})? |\bset\(|\bENV )\w{1,60}) (?=["']|[^\s_]{16,256}(?![^\r\n]))/,
    `(?<=login \\S{1,40}${GAP}password) (?!-)`,
    / (?:is generated )?for (?:user )?\S{1,60}: /,
    /(?: (?:for|to|del?|du|fur)(?: \S{1,60}){1,4}?)?(?<!page) (?:is|was|est?|ist|lautet):? /, // in a sentence
    / to (?<=(?:set|changed) (?:[\w']{1,12} ){1,2}password to )/,
    // Lisp, nginx, Gradle.
    / (?=["'][^\n"]{6,256}["'](?:[);"]| ?\}|\r?\n|$))/.source +
      `(?<=(?:${LINE_START} {0,40}|@|\\((?:def\\w{0,9}|setq) )[\\w.-]{1,60} )`,
    // A line of a server's settings, with both cases and a digit as rules for passwords demand, or an app's.
    `(?<=${LINE_START} {0,16}[\\w-]{1,32}) ` +
      /(?=(?:(?=\S{0,40}[a-z])(?=\S{0,40}[A-Z])(?=\S{0,40}\d)\w{8,40}|(?<=password )[a-z]{16});?(?![^\r\n"]))/.source,
    NAME_AND_VALUE,
  ),
);

/** A field, a call, a lookup, a variable or a type, which no one would pick as a password. */
const PLAIN_EXPRESSION = anyOf(
  /(?:self|this|process|config|options|args)(?:\.[A-Za-z_]{2,40}){1,4}(?:\(\))?/,
  /[a-z_]{2,40}(?:\.[a-z_]{2,40}){1,3}[([](?:["'][A-Z_]{3,60}["']|[a-z_]{3,40})?(?:, (?:""|None))?[)\]]/,
  /(?:[a-z]{1,20}_){0,3}(?:key|token|secret|password)(?=[,)])/,
  /\$[A-Z_]{3,60}|\$\{\{ [\w.]{1,80} \}\}|None|null|undefined|string|str|""/,
);
/** Most names stand in code or a sentence and are given nothing. One look here spares the many that would show it. */
export const GIVEN_NOTHING: RegExp = pattern(
  "y",
  anyOf(
    `["']?\\??(?:: str(?: \\| None)?)? ?[=:] ?${PLAIN_EXPRESSION}(?:[,;)]{0,3}\\r?\\n(?! *[|?])|[,)] [a-z_]{1,40}[=:])`,
    / (?!(?:is|was|for|to|or|est?|ist|del?|du|fur|str|text) )(?:[a-z]{1,5}|(?<= pass )[a-z]{6,8}) (?!=|[a-z ]{1,40}:)/, // a sentence
    /:\r?\n {4}(?<=\n {0,40}(?:el)?if [^\n]{1,120}\n {4})|(?<= {2}pass)(?:\r?\n| {2}#)/, // Python
    /(?:"(?:, "")?|\()?\){1,3}[,;]?\r?\n {2}(?! *(?:[|?.]|[\w+/-]{16,512}(?![\w(.])))|\.[a-z_]{3,40}\((?!["'])/, // the end of a call, or a method
    / \}\}\r?\n|": \d\.\d{1,12},/, // a template's field, or a fraction
    /\](?<=\[REDACTED:secret\])/, // a marker
  ),
);

import { holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { ALPHANUMERICS, APOSTROPHE, DOT, isAlphanumeric, isDigit, isLetter, tableOf } from "../text/ascii.ts";

const LOCAL_PART = tableOf(`${ALPHANUMERICS}._%+-`);
const LONGEST_LOCAL_PART = 64;
const LESS = 60, LOWER_V = 118;

const DOMAIN = /(?:[a-z\d][a-z\d-]{0,62}\.){1,8}(?:xn--[a-z\d-]{2,59}|[a-z]{2,24})(?![a-z\d])/iy;
/** `logo@2x.png`, `worker@1.service`: endings that name a kind of file, and no top-level domain. */
const FILE_NAME =
  /(?<=\.(?:png|jpe?g|gif|svg|webp|avif|ico|[cm]?[jt]sx?|json|css|html?|ya?ml|txt|tgz|gz|patch|service))/iy;
/** `pkg@1.2.3.beta`, `pkg@1.x.dev`. */
const VERSION = /v?\d+\.(?:\d+|x)[.-]/y;
/** `git@host:org/repo` and `user@host:/path` name a place on a machine, and `a@b.dot(c)` is code. */
const REMOTE_PATH_OR_CALL = /:(?:[~/]|[\w.-]{1,64}\/|[\w-]{1,64}\.git\b)|\.git\b|\((?:\)|\w[,)])/y;
/** The user or the password of a URL, or the target of a remote login. */
const LOGIN =
  /(?<=:\/\/(?:[^\s/@":]{0,64}:(?!\d{2,5}[/?#])[^\s"]{0,64})?|\b(?:ssh|sftp|mosh|ssh-copy-id) (?:-\w (?:\S{1,64} )?){0,4})/y;

/** A message's id has the form of an address, and a reply needs it whole. */
const ID_HEADER = /(?:message[_-]?id|in[_-]?reply[_-]?to|content[_-]?id)/.source;
const ID_KEY = pattern("i", ID_HEADER, "$");
const ID_BEFORE = pattern("iy", `(?<=${ID_HEADER}"?: ?"?<)`);

export const EMAIL_RULE: Rule = {
  detector: "pii",
  triggers: ["@"],
  confirm(view, sign, domainStart, done) {
    const { bytes } = view;
    const earliest = Math.max(done, sign - LONGEST_LOCAL_PART);
    let start = sign;
    while (start > earliest && LOCAL_PART[bytes[start - 1]]) {
      if (bytes[start - 1] === DOT && bytes[start] === DOT) break;
      start--;
      // O'Brien and D'Angelo, but not the quote in b'ana@…' or f'ana@…'.
      const isName = view.at(start - 1) === APOSTROPHE && "oOdD".includes(String.fromCharCode(view.at(start - 2)));
      if (isName && start - 2 >= earliest && !isLetter(view.at(start - 3))) start -= 2;
    }
    while (start < sign && !isAlphanumeric(bytes[start]) && bytes[start] !== 95) start++;
    if (start === sign || !isAlphanumeric(bytes[domainStart])) return 0;

    const { text } = view;
    const end = matchEnd(DOMAIN, text, domainStart);
    if (!end || holdsAt(FILE_NAME, text, end)) return 0;
    if ((isDigit(bytes[domainStart]) || bytes[domainStart] === LOWER_V) && holdsAt(VERSION, text, domainStart)) {
      return 0;
    }
    if (bytes[end] > 32 && holdsAt(REMOTE_PATH_OR_CALL, text, end)) return 0;
    const previous = view.matches.at(-1);
    const endsSecret = previous?.detector === "secret" && previous.end === view.sourceOffset(sign);
    if (endsSecret || holdsAt(LOGIN, text, start)) return 0;
    if (
      view.at(start - 1) === LESS && (holdsAt(ID_BEFORE, text, start) || start === 1 && ID_KEY.test(view.key ?? ""))
    ) return 0;
    return view.report("pii", "email", start, end);
  },
};

// What a tool's name, description and schema suggest about it. They come from a server, and are not trusted.
import { scan } from "../../core/detect/mod.ts";
import { type CatalogueTool, isRecord } from "../../core/mod.ts";
import { isFieldPath } from "../../core/policy/mod.ts";
import { eachLeaf } from "../../core/value/mod.ts";
import { fieldsOf, type ToolField } from "../../policy-file/tool-fields.ts";

export type Effect = "reads" | "changes" | "destroys" | "injects";

const READING_VERBS = /^(?:get|list|read|search|find|fetch|describe|show|view|lookup|count|check)$/;
const DESTROYING_VERBS =
  /^(?:delete|remove|drop|destroy|purge|truncate|erase|wipe|kill|terminate|revoke|exec|execute|run|shell|bash|eval)$/;

const PATH_CHECK = "path_within: [/srv/project]";
/** Checks to suggest, by the last word of a text argument's name. Only the author knows their values. */
const SUGGESTED_CHECKS: [word: RegExp, check: string][] = [
  [/^(?:paths?|dir|directory|folder|filepath|filename|cwd)$/, PATH_CHECK],
  [/^(?:urls?|uri|endpoint)$/, 'url_hosts: [example.com, "*.example.com"]'],
  [/^sql$/, "blocked_words: [DROP, TRUNCATE]"],
];

/** The last word, or the format, of an argument that sends data to another machine, even in a tool that only reads. */
const PLACE_WORDS = /^(?:url|uri|endpoint|webhook|host|hostname|domain)s?$/;
/** The same for a person, an account or a place in a tool that acts. */
const ADDRESSEE_WORDS =
  /^(?:cc|bcc|recipient|attendee|invitee|email|addresse?|channel|chat|phone|iban|payee|destination|dest|remote)s?$/;
/** "To" also ends a range, as in `date_to`. */
const TO = /^(?:(?:send|reply|forward|mail|share|pay) )?to$/;
/** Words that say only how a thing is named, as in `channel_id`. */
const NAMING_WORDS = /^(?:id|name|number|list)s?$/;

function wordsOf(name: string): string[] {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** A server's hint can make a tool count as more dangerous than its name says, but never as less. */
export function effectOf(tool: CatalogueTool): Effect {
  const holdsInjection = (leaf: unknown) =>
    typeof leaf === "string" && scan(leaf).some(({ detector }) => detector === "injection");
  if (eachLeaf(tool, holdsInjection)) return "injects";
  const { readOnlyHint, destructiveHint } = isRecord(tool.annotations)
    ? tool.annotations
    : {} as Record<string, unknown>;
  // `get_run` does one thing, and `check_and_delete` two.
  const verbs = wordsOf(tool.name).join(" ").split(/ (?:and|or|then) /).map((clause) =>
    clause.split(" ").find((word) => READING_VERBS.test(word) || DESTROYING_VERBS.test(word)) ?? ""
  );
  const isHintedDestructive = destructiveHint === true && readOnlyHint !== true;
  if (isHintedDestructive || verbs.some((verb) => DESTROYING_VERBS.test(verb))) return "destroys";
  return (readOnlyHint ?? !verbs.includes("")) === true ? "reads" : "changes";
}

function textArguments({ inputSchema }: CatalogueTool): ToolField[] {
  return fieldsOf(inputSchema).filter(({ path, types }) => types.includes("string") && isFieldPath(path));
}

/** Each argument that looks as if it should be confined, with the check that would do it. */
export function checksFor(tool: CatalogueTool): [path: string, check: string][] {
  return textArguments(tool).flatMap(({ path }) => {
    const word = wordsOf(path).at(-1) ?? "";
    // The `source` of `move_file` is a path, but that of `translate` is not.
    const isFileEnd = /^(?:source|src|destination|dest|target)$/.test(word) && /file|dir|folder/i.test(tool.name);
    const check = SUGGESTED_CHECKS.find(([pattern]) => pattern.test(isFileEnd ? "path" : word))?.[1];
    return check ? [[path, check]] : [];
  });
}

/** The arguments that look as if they name files. */
export function pathsOf(tool: CatalogueTool): string[] {
  return checksFor(tool).filter(([, check]) => check === PATH_CHECK).map(([path]) => path);
}

/** The arguments that look as if they choose where data goes. */
export function sinksOf(tool: CatalogueTool): string[] {
  // By the name alone, so that no hint can spare a tool.
  const acts = effectOf({ name: tool.name }) !== "reads";
  return textArguments(tool).filter(({ path, format }) => {
    const words = wordsOf(path.split(".").at(-1)!).filter((word) => !NAMING_WORDS.test(word));
    const hints = [words.at(-1) ?? "", String(format)];
    if (hints.some((hint) => PLACE_WORDS.test(hint))) return true;
    return acts && (hints.some((hint) => ADDRESSEE_WORDS.test(hint)) || TO.test(words.join(" ")));
  }).map(({ path }) => path);
}

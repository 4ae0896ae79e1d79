// `path_within` and `path_outside`. Only the text of a path is read, so symbolic links are not seen.
import type { CallContext } from "../../records.ts";
import { decodePercents } from "../percent.ts";
import type { StringSchema } from "../schema.ts";

const MAX_ESCAPE_LAYERS = 4;
const PROJECT = "${project}";
/** The anchor of a path that starts from somewhere unknown. */
const UNKNOWN = "?";
/** `$HOME`, `${HOME}`, `%USERPROFILE%` or a command, which a tool may expand. At the start, it could lead anywhere. */
const VARIABLE = /^(\$[\w{(]|%[a-z_][\w()]*%|`)/i;
/**
 * Office's lock file, such as `~$report.docx`, which is no home folder. A tool that expands variables first could make
 * one of `~$USER`, `~$user/a.txt` or `~$HOME.txt`, so it must be one file's name, with none written as a variable's is.
 */
const LOCK_FILE = /^~\$(?![A-Z_][A-Z\d_]*\b|[{(])[^/\\$%`]+\.\w+$/;

export const FOLDER: StringSchema = {
  type: "string",
  refine(folder, report): void {
    if (!/\$\{|^\$|^%\w+%/.test(folder.replace(/^\$\{project\}(?=[/\\]|$)/, ""))) return;
    report("invalid-path", [], `A folder may start with ${PROJECT} or ~. No other variable is expanded.`);
  },
};

interface Resolved {
  /** What the path starts from: `/`, a drive, a scheme, a home folder, or nothing for a relative path. */
  anchor: string;
  segments: string[];
}

/** One way of reading a path: where it may start from, and what parts it. */
const WINDOWS = { anchor: /^(?:[a-z][a-z\d+.-]*:[/\\]?|~[^/\\]*|\\\\|[/\\])/i, separator: /[/\\]/ };
const POSIX = { anchor: /^(?:[a-z][a-z\d+.-]*:\/?|~[^/]*|\/)/i, separator: /\// };
type Style = typeof POSIX;

const folderIn = (context: CallContext, ...names: string[]): string | undefined =>
  names.map((name) => context[name]).find((value): value is string => typeof value === "string" && value !== "");

/** A relative path starts from `base`, and `~` from `home`, where those are known. */
function resolve(path: string, style: Style, base?: string, home?: string): Resolved {
  const anchor = VARIABLE.test(path) ? UNKNOWN : LOCK_FILE.test(path) ? "" : path.match(style.anchor)?.[0] ?? "";
  const start = anchor === "~" ? home : anchor === "" ? base : undefined;
  const resolved = start ? resolve(start, style) : { anchor: anchor.replaceAll("\\", "/").toLowerCase(), segments: [] };
  const { segments } = resolved;
  for (const segment of path.slice(anchor.length).split(style.separator)) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else segments.push("..");
  }
  return resolved;
}

/** The folder and the path in each style that a tool might read them in. Nothing, if the folder is not known. */
function readings(folder: string, path: string, context: CallContext): [Resolved, Resolved][] | undefined {
  const [project, home] = [folderIn(context, "project"), folderIn(context, "home")];
  if (folder.startsWith(PROJECT) && project === undefined) return undefined;
  const given = folder.startsWith(PROJECT) ? project + folder.slice(PROJECT.length) : folder;
  const [top, cwd] = [folderIn(context, "project", "cwd"), folderIn(context, "cwd", "project")];
  const isWindows = /^[a-z]:|\\/i.test(given) || /^[a-z]:/i.test(top ?? home ?? "");
  return (isWindows ? [WINDOWS] : [WINDOWS, POSIX])
    .map((style) => [resolve(given, style, top, home), resolve(path, style, cwd, home)]);
}

/** Whether `passes` holds however a tool might tidy the path: by decoding escapes, or trimming spaces and quotes. */
function everySpelling(given: string, passes: (path: string) => boolean): boolean {
  let path = given;
  for (let layer = 0; layer <= MAX_ESCAPE_LAYERS; layer++) {
    const trimmed = path.trim();
    // No control character belongs in a path, and tools differ on where such a path ends.
    if (/\p{Cc}/u.test(path) || !passes(path) || (trimmed !== path && !passes(trimmed))) return false;
    const next = decodePercents(/^["']/.test(trimmed) ? trimmed.replace(/["']/g, "") : path);
    if (next === path) return true;
    path = next;
  }
  return false;
}

function contains(folder: Resolved, { anchor, segments }: Resolved): boolean {
  return anchor === folder.anchor && anchor !== UNKNOWN &&
    folder.segments.every((segment, index) => segment === segments[index]) && segments[folder.segments.length] !== "..";
}

/** Ignores letter case, as many file systems do. Where the two start from different places, it goes by their names. */
function mayContain(folder: Resolved, path: Resolved): boolean {
  const [names, steps] = [folder, path].map(({ segments }) =>
    segments.filter((segment) => segment !== "..").map((segment) => `/${segment.toLowerCase()}`).join("") + "/"
  );
  if (path.anchor === UNKNOWN) return true;
  const isPlaced = ({ anchor }: Resolved): boolean => /^(\/|[a-z]:\/)$/.test(anchor);
  const areComparable = (isPlaced(folder) && isPlaced(path)) ||
    (folder.anchor === path.anchor && path.segments[0] !== "..");
  if (areComparable) return folder.anchor === path.anchor && steps.startsWith(names);
  // A path with an unknown start may begin anywhere on the way to the folder.
  const endings = [...names.matchAll(/\/(?=.)/g)].map(({ index }) => names.slice(index));
  return steps.includes(names) || (!isPlaced(path) && endings.some((ending) => steps.startsWith(ending)));
}

export type PathTest = (path: string, context: CallContext) => boolean;

/** Tests whether a path stays inside one of the folders, however the tool reads it. */
export function withinTest(folders: readonly string[]): PathTest {
  return (given, context) =>
    everySpelling(
      given,
      (path) => folders.some((folder) => readings(folder, path, context)?.every((pair) => contains(...pair))),
    );
}

/** Tests whether a path stays out of all of the folders, however the tool reads it. */
export function outsideTest(folders: readonly string[]): PathTest {
  return (given, context) =>
    everySpelling(
      given,
      (path) => folders.every((folder) => readings(folder, path, context)?.every((pair) => !mayContain(...pair))),
    );
}

// What each program does to the files that it is given.
import type { Access } from "./language.ts";
import { has, type Options, valuesOf } from "./options.ts";
import { patchedFiles } from "./patch.ts";
import { table, type Text } from "./text.ts";

/** A path as it was written, and what is done to it. */
export type Use = [path: string, access?: Access];

const all = (words: readonly Text[], access?: Access): Use[] => words.map(({ text }) => [text, access]);
const isRemote = ({ text }: Text): boolean => /^[^/]{2,}:/.test(text);
const baseName = (path: string): string => path.split("/").findLast((step) => step !== "") ?? "";

/** The sources, then the target: as a file, and as a folder that they land in. */
function transfer(options: Options, access: Access, targets: Text[] = []): Use[] {
  const { operands } = options;
  const [target, sources] = targets.length > 0 ? [targets[0], operands] : [operands.at(-1), operands.slice(0, -1)];
  if (target === undefined || sources.length === 0) return [];
  const uses = all(sources.filter((source) => !isRemote(source)), access);
  if (isRemote(target)) return uses;
  // All that a folder holds, as in `a/.` or `a/*`, can replace anything in the target.
  const landed = sources.flatMap(({ text }) => /^[.*]+$/.test(baseName(text)) ? ["_", "."] : baseName(text))
    .map((name): Use => [`${target.text}/${name}`, "write"]);
  const isFolder = targets.length > 0 || sources.length > 1 ||
    /(^|\/)(\.*|~|\.(claude|codex|gemini|cursor))$/.test(target.text);
  return [...uses, ...landed, ...isFolder ? [] : all([target], "write")];
}

const copy = (access: Access) => (options: Options): Use[] =>
  transfer(options, access, valuesOf(options, "-t", "--target-directory"));

/** The operands after a pattern or a script, which comes first unless an option gives it. */
function afterScript(options: Options): readonly Text[] {
  // The empty word in macOS's `sed -i ''` is a suffix, not the script.
  const operands = options.operands.slice(options.operands[0]?.text === "" && has(options, "-i") ? 1 : 0);
  return operands.slice(valuesOf(options, "-e", "-f", "--regexp", "--expression").length > 0 ? 0 : 1);
}

function inPlace(options: Options): Use[] {
  return all(afterScript(options), has(options, "-i", "--in-place", "--inplace") ? "write" : "read");
}

/** `@FILE` and `name=@FILE` in a request's data. */
function attachments(words: readonly Text[]): Use[] {
  return words.flatMap(({ text }) => /^[\w-]*=?[@<]([^;]+)/.exec(text)?.[1].split(",") ?? []).map((
    path,
  ) => [path, "read"]);
}

/** The files that a unified diff changes. */
function diffed({ text }: Text): Use[] {
  return [...text.matchAll(/^(?:---|\+\+\+) (?:[ab]\/)?([^\t\r\n]+)/gm)].map(([, path]) => [path, "write"]);
}

function tar(options: Options): Use[] {
  // The old form has no dash, as in `tar czf`.
  const [first, ...rest] = options.operands;
  const letters = /^[a-zA-Z]*[cx][a-zA-Z]*f[a-zA-Z]*$/.test(first?.text ?? "") ? first.text : "";
  const archive = letters ? rest.slice(0, 1) : valuesOf(options, "-f", "--file");
  const members = letters ? rest.slice(1) : options.operands;
  if (letters.includes("c") || has(options, "-c", "-r", "--create")) {
    return [...all(members, has(options, "--remove-files") ? "delete" : "read"), ...all(archive, "write")];
  }
  const extracts = letters !== "" || has(options, "-x", "--extract");
  return [...all(archive, "read"), ...extracts ? all(valuesOf(options, "-C", "--directory"), "write") : []];
}

function git(options: Options, input: Text): Use[] {
  const [subcommand, ...paths] = options.operands;
  if (/^(rm|mv|restore|checkout)$/.test(subcommand?.text) && !has(options, "--cached", "--staged")) {
    return all(paths, "write");
  }
  if (/^(apply|am)$/.test(subcommand?.text)) return diffed(input);
  if (!/^(show|cat-file|diff|blame)$/.test(subcommand?.text)) return all(paths);
  return paths.map(({ text }) => [text.slice(text.indexOf(":") + 1), "read"]);
}

const USES = table<(options: Options, input: Text) => Use[]>({
  "rm": (options) => {
    const isRecursive = has(options, "-r", "-R", "--recursive");
    return options.operands.map(({ text }) => [text, isRecursive || text.includes("*") ? "delete" : "write"]);
  },
  "rimraf|trash": ({ operands }) => all(operands, "delete"),
  "chmod|chown|chgrp|chattr|setfacl": (options) => {
    const hasMode = options.operands.length > 1 && !options.operands[0].text.includes("/");
    return all(options.operands.slice(hasMode ? 1 : 0), has(options, "-R", "--recursive") ? "chmod" : "write");
  },
  "touch|tee|truncate|shred|unlink|sponge|vi|vim|nvim|nano|ed|ex|sqlite3": ({ operands }) => all(operands, "write"),
  "mv": copy("move"),
  "cp|install|ln": copy("read"),
  "scp": (options) => transfer(options, "read"),
  "rsync": (options) => {
    if (has(options, "-n", "--dry-run")) return [];
    const deletes = options.flags.some(({ name }) => name.startsWith("--del"));
    const targets = options.operands.slice(-1).filter((target) => deletes && !isRemote(target));
    const uses = transfer(options, has(options, "--remove-source-files") ? "move" : "read");
    return [...uses, ...all(targets, "delete")];
  },
  "dd": ({ operands }) =>
    operands.filter(({ text }) => /^[io]f=/.test(text)).map((
      { text },
    ) => [text.slice(3), text[0] === "i" ? "read" : "write"]),
  "sed|perl|ruby|yq|awk|gawk": inPlace,
  "mawk|nawk|jq": (options) => all(afterScript(options), "read"),
  "grep|egrep|fgrep|rg|ag": (options) =>
    all(afterScript(options), has(options, "-q", "-l", "-c", "--quiet", "--count", "--files") ? undefined : "read"),
  "sort": (options) => [...all(options.operands, "read"), ...all(valuesOf(options, "-o"), "write")],
  "tar": tar,
  "unzip": (options) => [...all(options.operands.slice(0, 1), "read"), ...all(valuesOf(options, "-d"), "write")],
  "patch": ({ operands }, input) => [...all(operands.slice(0, 1), "write"), ...diffed(input)],
  "zip": ({ operands }) => [...all(operands.slice(0, 1), "write"), ...all(operands.slice(1), "read")],
  "uniq|xxd": ({ operands }) => [...all(operands.slice(0, 1), "read"), ...all(operands.slice(1), "write")],
  "curl": (options) => [
    ...all(valuesOf(options, "-T", "--upload-file"), "read"),
    ...attachments(options.flags.flatMap(({ value }) => value ?? [])),
    ...options.operands.flatMap(({ text }): Use[] => text.startsWith("file://") ? [[text.slice(7), "read"]] : []),
    ...all(valuesOf(options, "-o", "--output"), "write"),
    ...has(options, "-O", "--remote-name") ? options.operands.map(({ text }): Use => [baseName(text), "write"]) : [],
  ],
  "wget": (options) => {
    const named = valuesOf(options, "-O", "--output-document");
    const saved = named.length > 0
      ? all(named, "write")
      : options.operands.map(({ text }): Use => [baseName(text), "write"]);
    return [...all(valuesOf(options, "--post-file", "--body-file"), "read"), ...saved];
  },
  "http|https|xh": ({ operands }) => attachments(operands),
  "apply_patch|applypatch": ({ operands }, input) =>
    patchedFiles((operands[0] ?? input).text).map((path) => [path, "edit"]),
  "git": git,
  "gh": ({ operands }) => all(operands, /^(gist|release)$/.test(operands[0]?.text) ? "read" : undefined),
  // These name a file, or use it without showing it.
  [
    "ls|stat|file|test|[|wc|du|tree|cd|pushd|mkdir|rmdir|realpath|readlink|dirname|basename|echo|printf|source|.|which|" +
    "ssh|ssh-add|ssh-keygen|ssh-copy-id|dotenv|dotenv-cli|direnv|docker|kubectl|npm|pnpm|yarn|fd|code|sha256sum|shasum|md5sum"
  ]: (
    { operands },
  ) => all(operands),
});

/**
 * A program that is not listed is taken to read its operands, but only to use a key or settings that an option names.
 */
function readsOfOthers({ flags, operands }: Options): Use[] {
  const used = new Set(
    flags.filter(({ name }) => /key|cert|env|identity|credential/i.test(name)).map(({ next }) => next),
  );
  return operands.map((operand) => [operand.text, used.has(operand) ? undefined : "read"]);
}

/** Any program's `--output`, where that is a path and not a format such as `json`. */
function outputs({ flags }: Options): Use[] {
  const values = flags.flatMap(({ name, value, next }) =>
    /^--?out(put)?(-?file)?$/.test(name) && (value ?? next) || []
  );
  return all(values.filter(({ text }) => /[./]/.test(text) && !text.includes("=")), "write");
}

export function usesOf(program: string, options: Options, input: Text): Use[] {
  const uses = USES.get(program)?.(options, input) ?? readsOfOthers(options);
  return [...uses, ...outputs(options)].filter(([path]) => path !== "" && path !== "-");
}

// What a policy inherits, and where that is written.
import type { Location } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { stringify } from "yaml";
import { flattenPolicy, type Origin, PolicyError, PRESETS } from "../../core/policy/mod.ts";
import type { WrittenPolicy } from "../../policy-file/check.ts";
import type { ReadFile } from "../../policy-file/files.ts";
import { sourceOf } from "../../policy-file/parents.ts";
import { formatOf, MAX_POLICY_LENGTH, parsePolicy } from "../../policy-file/parse.ts";
import { follow, type SourceNode } from "../../policy-file/source.ts";
import type { Candidate } from "./candidates.ts";
import { code, paragraphs, prose } from "./describe.ts";
import type { OpenFile } from "./open-file.ts";
import type { Word } from "./search.ts";
import { resolveUri } from "./workspace-files.ts";

const MAX_LISTED = 30;
const TOP = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };

interface Inherited extends Origin {
  type: string;
  id?: string;
  locked?: boolean;
}

const isPreset = (name: string): boolean => Object.hasOwn(PRESETS, name);

/** A preset's name, or a file's without its folder. */
export function shortName(source: string): string {
  const name = source.split("/").at(-1)!;
  return name.replace(/(%[\da-f]{2})+/gi, (escaped) => new URLSearchParams(`a=${escaped}`).get("a")!);
}

/** Reads a file by its own URI. */
export const readAgain = (uri: string, read: ReadFile): ReturnType<ReadFile> =>
  read(shortName(uri), uri, MAX_POLICY_LENGTH);

/** The text behind a preset's URI, which is its name and `.yaml`. */
export function presetText(uri: string): string | null {
  const name = uri.replace(/\.yaml$/, "");
  return isPreset(name) ? `# ${name}: ${PRESETS[name].description}\n\n${stringify(PRESETS[name].document)}` : null;
}

/** The entries that `parents` bring, before the policy replaces any. None while one of them has errors. */
function inheritedFrom(parents: unknown, { path, syntax }: OpenFile, read: ReadFile): Inherited[] {
  try {
    const { document, origins } = flattenPolicy(
      { extends: parents },
      syntax === "script" ? undefined : sourceOf(path, read),
    );
    return (document.policies ?? []).map(({ type, id, locked }, index) => ({
      ...origins.policies[index],
      type,
      id,
      locked,
    }));
  } catch (error) {
    if (error instanceof PolicyError) return [];
    throw error;
  }
}

/** The ids that an entry of the policy at `root` could take, to replace an inherited one. */
export function replaceableIds(root: SourceNode, file: OpenFile, read: ReadFile): Candidate[] {
  return inheritedFrom(Object(root.value).extends, file, read).flatMap(({ id, type, source, locked }) =>
    id && !locked ? { value: id, detail: `replaces the ${type} of ${shortName(source)}` } : []
  );
}

const isEntryId = ({ path }: Word): boolean => path.length === 3 && path[0] === "policies" && path[2] === "id";
const isParent = ({ path, value }: Word): boolean =>
  path.length === 2 && path[0] === "extends" && typeof value === "string";

function replacedBy({ root }: WrittenPolicy, word: Word, file: OpenFile, read: ReadFile): Inherited | undefined {
  if (!isEntryId(word) || word.isKey) return undefined;
  return inheritedFrom(Object(root.value).extends, file, read).find(({ id }) => id === word.value);
}

/** For a parent, the entries that it brings. For an id, the entry that it replaces. */
export function describeInheritance(
  policy: WrittenPolicy,
  word: Word,
  file: OpenFile,
  read: ReadFile,
): string | undefined {
  const replaced = replacedBy(policy, word, file, read);
  if (replaced) return `Replaces the ${code(replaced.type)} entry of ${code(shortName(replaced.source))}.`;
  if (!isParent(word)) return undefined;
  const ownIds = follow(policy.root, ["policies"]).node.items?.map(({ value }) => Object(value).id) ?? [];
  const entries = inheritedFrom([word.value], file, read);
  const lines = entries.slice(0, MAX_LISTED).map(({ type, id, locked, source }) => {
    const notes = [`from ${code(shortName(source))}`, locked && "locked", id && ownIds.includes(id) && "replaced here"];
    return `- ${id ? `${code(id)}: ` : ""}${[code(type), ...notes.filter(Boolean)].join(", ")}`;
  });
  const more = entries.length > MAX_LISTED && `And ${entries.length - MAX_LISTED} more.`;
  return paragraphs(prose(PRESETS[String(word.value)]?.description), lines.join("\n"), more);
}

/** Where an inherited entry is written. */
export function locationOf({ source, index }: Origin, read: ReadFile): Location {
  const uri = isPreset(source) ? `${source}.yaml` : source;
  const text = presetText(uri) ?? Object(readAgain(source, read)).text ?? "";
  const [root] = parsePolicy(text, formatOf(uri)).roots;
  const { start, end } = follow(root, ["policies", index, "type"]).node;
  const document = TextDocument.create(uri, "", 0, text);
  return { uri, range: { start: document.positionAt(start), end: document.positionAt(end) } };
}

/** The parent, catalogue or recording that `word` names, or the entry that it replaces. */
export function definitionOf(policy: WrittenPolicy, word: Word, file: OpenFile, read: ReadFile): Location | undefined {
  const replaced = replacedBy(policy, word, file, read);
  if (replaced) return locationOf(replaced, read);
  const name = String(word.value);
  if (isParent(word) && isPreset(name)) return { uri: `${name}.yaml`, range: TOP };
  const isFile = isParent(word) || !word.isKey && ["tools", "recording"].includes(word.path.join());
  return isFile ? { uri: resolveUri(name, file.path), range: TOP } : undefined;
}

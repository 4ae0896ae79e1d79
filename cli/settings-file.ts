// Edits another program's JSON settings, and leaves the comments, layout and other entries as the user had them.
import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as jsonc from "jsonc-parser";
import { UserError } from "./command.ts";

export type Settings = Record<string, unknown>;

const BOM = "\uFEFF";
const DIALECT = { allowTrailingComma: true, allowEmptyContent: true };

export const isObject = (value: unknown): value is Settings =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const leftAlone = (path: string, cause: string) => new UserError(`${path} was left as it is: ${cause}`);

function readSettingsText(path: string): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(Deno.readFileSync(path));
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return "";
    throw leftAlone(path, error instanceof TypeError ? "it is not UTF-8 text." : (error as Error).message);
  }
}

function parseSettings(path: string, text: string): Settings {
  const errors: jsonc.ParseError[] = [];
  const settings = jsonc.parse(text, errors, DIALECT);
  if (errors.length > 0) {
    const line = text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
    const fault = jsonc.printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    throw leftAlone(path, `line ${line} is not valid JSON (${fault}).`);
  }
  if (settings !== undefined && !isObject(settings)) throw leftAlone(path, "it does not hold a JSON object.");
  return settings ?? {};
}

/** Takes out one member or item and its comma. `jsonc.modify` would also take the comments around it. */
function remove(text: string, path: jsonc.JSONPath): string {
  const value = jsonc.findNodeAtLocation(jsonc.parseTree(text, [], DIALECT)!, path);
  if (value === undefined) return text;
  const node = value.parent!.type === "property" ? value.parent! : value;
  const siblings = node.parent!.children!;
  const commaAfter = (sibling: jsonc.Node | undefined): jsonc.Edit | undefined => {
    if (sibling === undefined) return undefined;
    const scanner = jsonc.createScanner(text, true);
    scanner.setPosition(sibling.offset + sibling.length);
    scanner.scan();
    const offset = scanner.getTokenOffset();
    return text[offset] === "," ? { offset, length: 1, content: "" } : undefined;
  };
  const comma = commaAfter(node) ?? commaAfter(siblings[siblings.indexOf(node) - 1]);
  const end = node.offset + node.length;
  // The line break before it goes too, unless something else is on its line: that would join the line above.
  const hasOwnLine = /^,?[ \t]*[\r\n]/.test(text.slice(end));
  const offset = hasOwnLine ? text.slice(0, node.offset).trimEnd().length : node.offset;
  return jsonc.applyEdits(text, [{ offset, length: end - offset, content: "" }, ...comma ? [comma] : []]);
}

/**
 * For a list that only gains or loses items at its front. The others keep their layout, and their comments stay beside
 * them. It gives nothing for any other change, or if a comment stands among the items that would go.
 */
function rewriteFront(text: string, path: jsonc.JSONPath, before: unknown[], after: unknown[]): string | undefined {
  const kept = Math.min(before.length, after.length);
  if (kept === 0 || !isDeepStrictEqual(before.slice(-kept), after.slice(-kept))) return undefined;
  const list = jsonc.findNodeAtLocation(jsonc.parseTree(text, [], DIALECT)!, path);
  if (list?.children?.length !== before.length) return undefined;
  const [start, end] = [list.children[0].offset, list.children.at(-kept)!.offset];
  if (jsonc.stripComments(text.slice(start, end)).length < end - start) return undefined;
  const gap = /\r?\n[ \t]*$/.exec(text.slice(list.offset, start))?.[0] ?? " ";
  const added = after.slice(0, -kept).map((item) => `${JSON.stringify(item)},${gap}`);
  return text.slice(0, start) + added.join("") + text.slice(end);
}

/** `text` with the smallest parts replaced that turn `before`, the value at `path`, into `after`. */
function rewrite(
  text: string,
  path: jsonc.JSONPath,
  [before, after]: [unknown, unknown],
  formattingOptions: jsonc.FormattingOptions,
): string {
  if (isDeepStrictEqual(before, after)) return text;
  if (after === undefined) return remove(text, path);
  const step = (key: jsonc.Segment, values: [unknown, unknown]) =>
    text = rewrite(text, [...path, key], values, formattingOptions);
  if (isObject(before) && isObject(after)) {
    for (const key of Object.keys({ ...before, ...after })) step(key, [before[key], after[key]]);
  } else if (Array.isArray(before) && Array.isArray(after)) {
    const rewritten = rewriteFront(text, path, before, after);
    if (rewritten !== undefined) return rewritten;
    const items = [...before];
    for (let index = 0; index < Math.max(items.length, after.length); index++) {
      while (items.length > after.length && index < items.length && !isDeepStrictEqual(items[index], after[index])) {
        step(index, [items.splice(index, 1)[0], undefined]);
      }
      step(index, [items[index], after[index]]);
    }
  } else {
    // The formatter lays out the whole line, and would spread an object that the user keeps on one.
    const holder = jsonc.findNodeAtLocation(jsonc.parseTree(text, [], DIALECT)!, path.slice(0, -1));
    const isOneLine = path.length > 1 && holder?.children?.length &&
      !/[\r\n]/.test(text.slice(holder.offset, holder.offset + holder.length));
    text = jsonc.applyEdits(text, jsonc.modify(text, path, after, isOneLine ? {} : { formattingOptions }));
  }
  return text;
}

/** A full disk or a kill leaves the old file whole. A symbolic link stays a link, and the file keeps its mode. */
function replaceFile(path: string, text: string): void {
  const exists = existsSync(path);
  const target = exists ? realpathSync(path) : path;
  const draft = `${target}.${Deno.pid}.tmp`;
  try {
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.writeTextFileSync(draft, text, { mode: exists ? Deno.statSync(target).mode ?? undefined : undefined });
    Deno.renameSync(draft, target);
  } catch (error) {
    if (existsSync(draft)) Deno.removeSync(draft);
    throw leftAlone(path, (error as Error).message);
  }
}

/**
 * Changes a JSON file that may have comments and trailing commas. A file that is missing or empty counts as `{}`.
 *
 * ```ts ignore
 * editSettings(".vscode/mcp.json", (settings) => void delete settings.inputs);
 * ```
 *
 * @param change Alters the parsed settings in place. If it throws, or alters nothing, nothing is written.
 * @returns whether the file changed.
 * @throws {UserError} if the file cannot be read, parsed or written. It is then as it was.
 */
export function editSettings(path: string, change: (settings: Settings) => void): boolean {
  const saved = readSettingsText(path);
  const bom = saved.startsWith(BOM) ? BOM : "";
  const text = saved.slice(bom.length);
  const before = parseSettings(path, text);
  const draft = structuredClone(before);
  change(draft);
  const after = JSON.parse(JSON.stringify(draft));
  if (JSON.stringify(before) === JSON.stringify(after)) return false;

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const layout = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol: "\n" };
  const start = jsonc.parseTree(text, [], DIALECT) ? text : `${text && `${text}\n`}{}\n`;
  const edited = rewrite(start, [], [before, after], layout);
  if (!isDeepStrictEqual(jsonc.parse(edited, [], DIALECT), after)) {
    throw leftAlone(path, "a key that must change is in it twice.");
  }
  replaceFile(path, bom + edited);
  return true;
}

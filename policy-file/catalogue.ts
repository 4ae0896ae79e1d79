import { type CatalogueTool, isRecord } from "../core/mod.ts";
import { Catalogue } from "./catalogue-checks.ts";
import type { ReadFile } from "./files.ts";
import { readText } from "./read-text.ts";

const MAX_CATALOGUE_BYTES = 16 * 2 ** 20;

/** A tool catalogue could not be read. The message names the file and the cause. */
export class CatalogueError extends Error {
  override name = "CatalogueError";

  constructor(path: string, readonly reason: string) {
    super(`Cannot read the tool catalogue ${path}. ${reason}`);
  }
}

/** The tools of a saved MCP `tools/list` result: `{ tools }`, the whole JSON-RPC response, or the bare list. */
export function parseCatalogue(text: string, path: string): CatalogueTool[] {
  let saved: unknown;
  try {
    saved = JSON.parse(text);
  } catch (error) {
    // The parser's own message may quote the file.
    const where = (error as Error).message.match(/line \d+ column \d+/)?.[0];
    throw new CatalogueError(path, `It is not valid JSON${where ? `, at ${where}` : ""}.`);
  }
  const result = isRecord(saved) && isRecord(saved.result) ? saved.result : saved;
  const tools = isRecord(result) ? result.tools : result;
  if (!Array.isArray(tools)) throw new CatalogueError(path, 'Expected an MCP tools/list result: { "tools": [...] }.');
  const nameless = tools.findIndex((tool) => !isRecord(tool) || typeof tool.name !== "string" || tool.name === "");
  if (nameless >= 0) throw new CatalogueError(path, `tools[${nameless}] has no name.`);
  return tools;
}

/** Reads a catalogue file, or throws a `CatalogueError`. */
export function loadCatalogue(path: string): CatalogueTool[] {
  const file = readText(path, MAX_CATALOGUE_BYTES);
  if ("code" in file) throw new CatalogueError(path, file.message);
  return parseCatalogue(file.text, path);
}

const parsed = new WeakMap<object, Catalogue | string>();

/** The catalogue that the file at `from` names as `reference`, or why it cannot be read. */
export function readCatalogue(reference: string, from: string, read: ReadFile): Catalogue | string {
  const file = read(reference, from, MAX_CATALOGUE_BYTES);
  if ("code" in file) return file.message;
  try {
    if (!parsed.has(file)) parsed.set(file, new Catalogue(parseCatalogue(file.text, file.path)));
  } catch (error) {
    if (!(error instanceof CatalogueError)) throw error;
    parsed.set(file, error.reason);
  }
  return parsed.get(file)!;
}

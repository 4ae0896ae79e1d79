// How each kind of result, other than a tool's, is shown to the gate.
import { type CatalogueTool, isRecord, type OutputSource } from "../../core/mod.ts";
import type { Fields } from "./json-rpc.ts";
import { admitMarkers, dropRedactedLiterals } from "./schemas.ts";
import type { Screened, Screener } from "./screener.ts";

/** The field that holds each listing's entries. */
const LISTINGS = new Map([
  ["tools/list", "tools"],
  ["prompts/list", "prompts"],
  ["resources/list", "resources"],
  ["resources/templates/list", "resourceTemplates"],
]);
const HANDSHAKES = ["initialize", "server/discover"];
/** What a connection exchanges whether or not the model reads anything. All else taints the session. */
const PLUMBING = new Set([
  ...LISTINGS.keys(),
  ...HANDSHAKES,
  ...`ping roots/list logging/setLevel resources/subscribe resources/unsubscribe subscriptions/listen
    notifications/message notifications/progress notifications/cancelled notifications/subscriptions/acknowledged
    notifications/elicitation/complete notifications/tools/list_changed notifications/prompts/list_changed
    notifications/resources/list_changed notifications/resources/updated`.split(/\s+/),
]);
/** A served gate takes one request for each entry. */
const ENTRIES_AT_ONCE = 16;

export function treatmentOf(method: string): OutputSource["as"] {
  return PLUMBING.has(method) ? "plumbing" : undefined;
}

/** The listing that a result looks like, for one that arrives with no request alongside. */
export function listingOf(result: Fields): string | undefined {
  return [...LISTINGS].find(([, field]) => Array.isArray(result[field]))?.[0];
}

export function toolsOf({ tools }: Fields): (CatalogueTool & Fields)[] {
  return Array.isArray(tools) ? tools.filter((tool) => isRecord(tool) && typeof tool.name === "string") : [];
}

/** Those of `entries` that pass, so that one bad entry does not cost the whole listing. */
async function passing<Entry>(entries: Entry[], screen: (entry: Entry) => Promise<Screened>): Promise<Fields[]> {
  const screened: Screened[] = [];
  for (let start = 0; start < entries.length; start += ENTRIES_AT_ONCE) {
    screened.push(...await Promise.all(entries.slice(start, start + ENTRIES_AT_ONCE).map(screen)));
  }
  return screened.filter(isRecord);
}

async function screenTool(screener: Screener, listed: CatalogueTool & Fields): Promise<Screened> {
  let tool = await screener.screen(listed.name, "definition", listed);
  if (typeof tool === "string") screener.governance.onHidden?.(tool);
  if (typeof tool === "string" || tool.name !== listed.name) return "hidden";
  if (tool !== listed) {
    const { inputSchema, outputSchema } = tool;
    tool = {
      ...tool,
      inputSchema: dropRedactedLiterals(inputSchema),
      outputSchema: dropRedactedLiterals(outputSchema),
    };
  }
  return screener.governance.scansOutput() ? { ...tool, outputSchema: admitMarkers(tool.outputSchema) } : tool;
}

async function screenTools(screener: Screener, result: Fields): Promise<Fields[]> {
  const { gate, caller } = screener.governance;
  const tools = toolsOf(result);
  const runnable = new Set(await gate.runnableTools(tools.map(({ name }) => name), caller));
  return passing(tools.filter(({ name }) => runnable.has(name)), (tool) => screenTool(screener, tool));
}

async function screenEntries(screener: Screener, method: string, field: string, entries: unknown[]): Promise<unknown> {
  const all = await screener.screen(method, "description", { [field]: entries });
  if (typeof all !== "string") return all[field];
  const lists = await passing(entries, (entry) => screener.screen(method, "description", { [field]: [entry] }));
  return lists.flatMap((list) => list[field]);
}

/** The part of a result that describes the server, without whatever in it is withheld. */
async function screenDescription(screener: Screener, method: string, field: string, result: Fields): Promise<unknown> {
  const part = result[field];
  if (field === "tools") return screenTools(screener, result);
  if (Array.isArray(part)) return screenEntries(screener, method, field, part);
  const screened = await screener.screen(method, "description", { [field]: part });
  return typeof screened === "string" ? undefined : screened[field];
}

export async function screenResult(screener: Screener, method: string, result: Fields): Promise<Screened> {
  const field = HANDSHAKES.includes(method) ? "instructions" : LISTINGS.get(method);
  if (field === undefined || result[field] === undefined) return screener.screen(method, treatmentOf(method), result);
  const { [field]: _, ...rest } = result;
  const screened = await screener.screen(method, "plumbing", rest);
  if (typeof screened === "string") return screened;
  return { ...screened, [field]: await screenDescription(screener, method, field, result) };
}

/** Screens a result without its cursor or request state, which are sealed instead. */
export async function aroundTokens(
  screener: Screener,
  result: Fields,
  screen: (rest: Fields) => Promise<Screened>,
): Promise<Screened> {
  const tokens = ["nextCursor", "requestState"].filter((field) => typeof result[field] === "string");
  let screened = await screen(
    tokens.length === 0 ? result : Object.fromEntries(Object.entries(result).filter(([key]) => !tokens.includes(key))),
  );
  if (typeof screened === "string") return screened;
  for (const field of tokens) screened = { ...screened, [field]: screener.seal(result[field] as string) };
  // What one caller may see is not for a shared cache.
  return screened.cacheScope === "public" ? { ...screened, cacheScope: "private" } : screened;
}

// A result's data, where the tool gave it as JSON text, alone or in MCP's `content`. Strings deeper down stay text: an
// outsider could write one that looks like a field.
import { isRecord } from "../value/is-record.ts";
import { DEFAULT_LIMITS } from "../value/limits.ts";
import { parseJson } from "../value/parse-json.ts";

function parsed(text: unknown): unknown {
  if (typeof text !== "string" || !/^\s*[[{]/.test(text)) return text;
  try {
    return parseJson(text, DEFAULT_LIMITS);
  } catch {
    return text;
  }
}

const BLOCK_KEYS = ["type", "text", "annotations", "_meta"];

const isText = (block: unknown): block is { text: unknown } => isRecord(block) && block.type === "text";

/** Outside `content`, a record with any other key is a tool's own data, whatever its `type`. */
const isBareText = (block: unknown): boolean =>
  isText(block) && Object.keys(block).every((key) => BLOCK_KEYS.includes(key));

/** A result as MCP shapes it, if it is one. Some frameworks hand on only its blocks, or its one block. */
function asMcp(result: unknown): (Record<string, unknown> & { content: unknown[] }) | undefined {
  if (isRecord(result) && Array.isArray(result.content)) return { ...result, content: result.content };
  const content = Array.isArray(result) ? result : [result];
  return content.some(isBareText) ? { content } : undefined;
}

/** The whole result, with its JSON text parsed. */
export function dataOf(result: unknown): unknown {
  const mcp = asMcp(result);
  if (mcp === undefined) return parsed(result);
  return { ...mcp, content: mcp.content.map((block) => isText(block) ? parsed(block.text) : block) };
}

/** What the tool answered, out of any wrapping of MCP's, so that one expression serves behind every door. */
export function answerIn(result: unknown): unknown {
  const mcp = asMcp(result);
  if (mcp === undefined) return parsed(result);
  const { content, ...ownFields } = mcp;
  const texts = content.filter(isText).map(({ text }) => parsed(text));
  const answer = mcp.structuredContent ?? (texts.length > 1 ? texts : texts[0]) ?? result;
  // A ticket or a message has `content` too, and what an outsider wrote there must not outweigh its `status`.
  return isRecord(answer) ? { content, ...answer, ...ownFields } : answer;
}

/** Whether a result is MCP's way of saying that the tool failed. */
export function reportsError(result: unknown): boolean {
  return isRecord(result) && result.isError === true;
}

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

const isText = (block: unknown): block is { text: unknown } => isRecord(block) && block.type === "text";

/** The whole result, with its JSON text parsed. */
export function dataOf(result: unknown): unknown {
  if (!isRecord(result) || !Array.isArray(result.content)) return parsed(result);
  return { ...result, content: result.content.map((block) => isText(block) ? parsed(block.text) : block) };
}

/** What the tool answered, out of any wrapping of MCP's, so that one expression serves behind every door. */
export function answerIn(result: unknown): unknown {
  const blocks = isRecord(result) ? result.content : result;
  const texts = Array.isArray(blocks) ? blocks.filter(isText).map(({ text }) => parsed(text)) : [];
  const structured = isRecord(result) && Array.isArray(blocks) ? result.structuredContent : undefined;
  const answer = structured ?? (texts.length === 1 ? texts[0] : texts.length > 0 ? texts : parsed(result));
  return isRecord(answer) && isRecord(result) && answer !== result ? { ...result, ...answer } : answer;
}

/** Whether a result is MCP's way of saying that the tool failed. */
export function reportsError(result: unknown): boolean {
  return isRecord(result) && result.isError === true;
}

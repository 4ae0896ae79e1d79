// Claude Code checks a built-in tool's replacement output against that tool's schema, and on a mismatch gives the model
// the original. So withheld output keeps its fields, and loses what they say.

/** Where built-in tools put the text that the model reads. */
const TEXT_FIELDS = new Set(["stdout", "content", "result"]);
/** Fields whose value must be one of a fixed few. */
const CHOICE_FIELD =
  /^(?:type|status|kind|action|method|mode|scope|outcome|cell_type|old_cell_type|mediaType|taskType)$/;
const CHOICE = /^[a-z][a-z_/-]{0,31}$/;
/** Any other key is data, as in a map from questions to answers. */
const FIELD_NAME = /^(?:[a-z][A-Za-z]{0,31}|[a-z]{1,16}(?:_\d?[a-z]{1,16}){1,4})$/;

export function withheldOutput(tool: unknown, output: unknown, message: string): unknown {
  if (typeof output !== "object" || output === null) return message;
  if (typeof tool === "string" && tool.startsWith("mcp__")) {
    const content = [{ type: "text", text: message }];
    return Array.isArray(output) ? content : { content };
  }
  // An image or a PDF with no bytes would be refused by the model's API.
  if (tool === "Read") {
    return { type: "text", file: { filePath: "", content: message, numLines: 1, startLine: 1, totalLines: 1 } };
  }
  return emptied("", output, message);
}

function emptied(field: string, value: unknown, message: string): unknown {
  if (Array.isArray(value)) return field === "content" ? [{ type: "text", text: message }] : [];
  if (typeof value === "string") {
    if (TEXT_FIELDS.has(field)) return message;
    return CHOICE_FIELD.test(field) && CHOICE.test(value) ? value : "";
  }
  // Some counts must be positive, and none is as long as a number that a scan looks for.
  if (typeof value === "number" || typeof value === "bigint") return Math.abs(Number(value)) < 1e6 ? value : 1;
  if (typeof value !== "object" || value === null) return value;
  const fields = Object.entries(value).filter(([name]) => FIELD_NAME.test(name));
  return Object.fromEntries(
    fields.map(([name, item]) => [name, name === "isImage" ? false : emptied(name, item, message)]),
  );
}

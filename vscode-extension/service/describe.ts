// The Markdown that hover and completion share.
import type { CatalogueTool } from "../../core/mod.ts";
import { KINDS, type Schema } from "../../core/policy/mod.ts";
import { fieldsOf, type ToolField } from "../../policy-file/tool-fields.ts";
import { writeValue } from "./write-value.ts";

const MAX_LISTED = 30;
const MAX_PROSE = 600;

/** Text as text. A catalogue is written by outsiders, who must not get links or images into the editor. */
export function prose(text: unknown): string {
  if (typeof text !== "string") return "";
  const shown = text.length > MAX_PROSE ? `${text.slice(0, MAX_PROSE)}…` : text;
  return shown.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#|~&]|:(?=\/\/)|(?<=www)\./g, "\\$&");
}

export const code = (text: string): string => `\`${text.replace(/[`\s]/g, " ")}\``;

export function codeList(words: readonly string[]): string {
  const more = words.length > MAX_LISTED ? `, and ${words.length - MAX_LISTED} more` : "";
  return words.slice(0, MAX_LISTED).map(code).join(", ") + more;
}

export const paragraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n\n");

export function describeKind(type: string): string {
  const { description, reasonCode, risk } = KINDS[type];
  return paragraphs(prose(description), `Reason code: ${codeList(reasonCode.split(", "))} · Risk: ${risk}`);
}

export function describeOption(schema: Schema): string {
  const item = schema.type === "list" ? schema.items : schema;
  return paragraphs(
    prose(schema.description),
    item.type === "string" && item.choices && `Values: ${codeList(Object.keys(item.choices))}`,
    schema.default !== undefined && `Default: ${code(writeValue(schema.default, "yaml"))}`,
  );
}

export function describeTool({ description, inputSchema }: CatalogueTool): string {
  const names = fieldsOf(inputSchema).map(({ path }) => path).filter((path) => /^[^.[]+$/.test(path));
  return paragraphs(prose(description), names.length > 0 && `Arguments: ${codeList(names)}`);
}

export function describeField({ types, description }: ToolField): string {
  return paragraphs(types.length > 0 && `Type: ${codeList(types)}`, prose(description));
}

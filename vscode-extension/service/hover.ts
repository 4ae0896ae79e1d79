import type { Hover } from "vscode-languageserver";
import {
  Conformer,
  explainThreshold,
  isLiteral,
  KINDS,
  promptInjectionBlock,
  type Schema,
  spelling,
} from "../../core/policy/mod.ts";
import type { WrittenPolicy } from "../../policy-file/check.ts";
import type { ReadFile } from "../../policy-file/files.ts";
import { schemaAt } from "../../policy-file/schema-at.ts";
import { follow } from "../../policy-file/source.ts";
import {
  code,
  codeList,
  describeField,
  describeKind,
  describeOption,
  describeTool,
  paragraphs,
  prose,
} from "./describe.ts";
import { hoverInExpression } from "./expressions/assist.ts";
import { type CheckedFile, rangeOf } from "./open-file.ts";
import { describeInheritance } from "./parents.ts";
import { findWord, type Word } from "./search.ts";

/** What the catalogue says of the name at `word`. */
function describeName({ catalogue, names }: WrittenPolicy, { path, isKey }: Word): string | undefined {
  const name = names.find((each) => Boolean(each.on_key) === isKey && each.path.join("\0") === path.join("\0"));
  if (!catalogue || !name) return undefined;
  if (name.role === "argument-path" || name.role === "result-field") {
    const [field] = catalogue.fieldsAt(name, name.text);
    return field && paragraphs(code(name.text), describeField(field));
  }
  if (name.role !== "tool-glob" && name.role !== "tool-name" && name.role !== "file") return undefined;
  const tools = catalogue.matching(name.role === "file" ? "*" : name.text);
  if (tools.length === 0) return "Matches no tool in the catalogue.";
  if (name.role !== "file" && isLiteral(name.text)) return paragraphs(code(name.text), describeTool(tools[0]));
  const heading = name.role === "file" ? "Tools" : `Matches ${tools.length} of ${catalogue.tools.length} tools`;
  return `${heading}: ${codeList(tools.map((tool) => tool.name))}`;
}

function describeValue(schema: Schema, value: unknown): string | undefined {
  const choices = schema.type === "string" && schema.choices || {};
  const choice = spelling(value, Object.keys(choices));
  if (choice !== undefined && choices[choice]) return `${code(choice)}: ${prose(choices[choice])}`;
  if (schema !== promptInjectionBlock.options.properties.confidence_threshold) return undefined;
  const conformer = new Conformer();
  const threshold = conformer.conform(schema, value, []);
  return conformer.errorCount === 0 ? explainThreshold(threshold as number) : undefined;
}

function describe(policy: WrittenPolicy, word: Word): string {
  const { root } = policy;
  const { path } = word;
  const { value } = follow(root, path).node;
  const kind = path.length === 3 && path[0] === "policies" && path[2] === "type" && spelling(value, Object.keys(KINDS));
  if (kind) return paragraphs(`**${prose(kind)}**`, describeKind(kind));
  const named = describeName(policy, word);
  if (named) return named;
  const holder = schemaAt(root.value, path.slice(0, -1));
  const ofKey = word.isKey && holder?.type === "map" && describeValue(holder.keys, word.value);
  if (ofKey) return ofKey;
  // An item of a list is described by its list.
  const optionPath = typeof path.at(-1) === "number" ? path.slice(0, -1) : path;
  const [schema, option] = [schemaAt(root.value, path), schemaAt(root.value, optionPath)];
  if (!schema || !option || path.length === 0) return "";
  const text = paragraphs(describeOption(option), describeValue(schema, value));
  return text && paragraphs(`**${prose(optionPath.at(-1))}**`, text);
}

export function wordAt({ root }: WrittenPolicy, offset: number): Word | undefined {
  return findWord(root, ({ span, value }) => span.start <= offset && offset < span.end && typeof value !== "symbol");
}

export function hover({ file, policies }: CheckedFile, offset: number, read: ReadFile): Hover | null {
  for (const policy of policies) {
    const word = wordAt(policy, offset);
    if (!word) continue;
    const inExpression = hoverInExpression(file, policy, offset);
    if (inExpression) return inExpression;
    const value = describeInheritance(policy, word, file, read) || describe(policy, word);
    if (value) return { contents: { kind: "markdown", value }, range: rangeOf(file, word.span) };
  }
  return null;
}

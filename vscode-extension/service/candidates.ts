// What can be offered for a string: its schema's choices, or the things that its role names.
import type { Owner } from "../../policy-file/catalogue-checks.ts";
import { KINDS, PRESETS, type Schema } from "../../core/policy/mod.ts";
import type { WrittenPolicy } from "../../policy-file/check.ts";
import { MARKER } from "./cursor.ts";
import { describeField, describeTool, prose } from "./describe.ts";

export interface Candidate {
  value: string | number | boolean;
  detail?: string;
  documentation?: string;
}

function tools({ catalogue, names }: WrittenPolicy): Candidate[] {
  if (catalogue) {
    return catalogue.tools.map((tool) => ({ value: tool.name, detail: "tool", documentation: describeTool(tool) }));
  }
  return names.filter(({ role, text }) => role.startsWith("tool-") && text !== MARKER && /^[^*?[]+$/.test(text))
    .map(({ text }) => ({ value: text, detail: "tool" }));
}

export function fields({ catalogue }: WrittenPolicy, owner: Owner): Candidate[] {
  return (catalogue?.fields(owner) ?? []).filter(({ path }) => path !== "" && !path.endsWith("[]")).map((field) => ({
    value: field.path.replace(/^(\[\])+\./, ""),
    detail: field.types.join(" | "),
    documentation: describeField(field),
  }));
}

const REASON_CODES: Candidate[] = [
  { value: "POLICY_ALLOW", detail: "nothing objects" },
  ...Object.values(KINDS).flatMap(({ type, reasonCode }) =>
    reasonCode.split(", ").map((value) => ({ value, detail: type }))
  ),
];

/** `policy` has the marker where the value would go. */
export function candidatesFor(schema: Schema, policy: WrittenPolicy): Candidate[] {
  if (schema.type === "boolean") return [{ value: true }, { value: false }];
  if (schema.type === "string" && schema.choices) {
    return Object.entries(schema.choices).map(([value, meaning]) => ({ value, documentation: prose(meaning) }));
  }
  const name = policy.names.find(({ text }) => text === MARKER);
  switch (name?.role) {
    case "tool-glob":
    case "tool-name":
      return tools(policy);
    case "argument-path":
    case "result-field":
      return fields(policy, name);
    case "parent":
      return Object.entries(PRESETS).map(([value, { description }]) => ({ value, documentation: prose(description) }));
    case "reason-code":
      return REASON_CODES;
  }
  const value = schema.default ?? schema.example;
  if (typeof value !== "string" && typeof value !== "number") return [];
  return [{ value, detail: schema.default === undefined ? "example" : "default" }];
}

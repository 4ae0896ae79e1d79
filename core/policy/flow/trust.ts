import { MAX_VOUCHERS } from "../../ledger/flow.ts";
import { parseJson } from "../../value/parse-json.ts";
import { DEFAULT_LIMITS } from "../../value/limits.ts";
import { isKey, keysOf } from "../field-path.ts";
import type { Trust } from "../kind.ts";
import { isRecord } from "../../value/is-record.ts";
import { tokensIn, vouchersOf } from "./tokens.ts";

function parsed(text: unknown): unknown {
  if (typeof text !== "string" || !/^\s*[[{]/.test(text)) return text;
  try {
    return parseJson(text, DEFAULT_LIMITS);
  } catch {
    return text;
  }
}

/**
 * A result's data, where the tool gave it as JSON text, alone or in MCP's `content`. Strings deeper down stay text: an
 * outsider could write one that looks like a trusted field.
 */
function dataOf(result: unknown): unknown {
  if (!isRecord(result) || !Array.isArray(result.content)) return parsed(result);
  const content = result.content.map((block) => isRecord(block) && block.type === "text" ? parsed(block.text) : block);
  return { ...result, content };
}

/** Whether a leaf is the value of the field `keys`, or an item of it, at any depth. */
function isAt(field: readonly (string | number)[], keys: string[]): boolean {
  const names = field.filter((step) => typeof step === "string");
  return names.some((_, start) => keys.every((key, offset) => isKey(key, names[start + offset])));
}

export function trustOf(scope: string, fields: readonly string[]): Trust {
  const whole = fields.includes("*");
  if (fields.length === 0) return { scope, whole };
  const paths = fields.map(keysOf);
  return {
    scope,
    whole,
    vouchers: (result) =>
      vouchersOf(
        tokensIn(dataOf(result), MAX_VOUCHERS, (field, atKey) =>
          whole || paths.some((keys) =>
            isAt(atKey ? field.slice(0, -1) : field, keys)
          )),
      ),
  };
}

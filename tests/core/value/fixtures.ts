// @ts-nocheck: tests are untyped
import { createScanner } from "../../../core/detect/scanner.ts";
import { DEFAULT_LIMITS } from "../../../core/value/limits.ts";
import { readValue } from "../../../core/value/read.ts";
import { redactValue } from "../../../core/value/redact.ts";

export const MAIL = "ana@example.com";
export const MASKED = "[REDACTED:email]";
export const KEY = ["ghp", "a1B2c3D4e5F6".repeat(3)].join("_");

export const scanner = createScanner({
  pii: ["ssn", "credit_card", "email", "phone"],
  secrets: true,
  injection: ["instruction_override/ignore_previous"],
});

export const read = (value, limits = {}) => readValue(value, scanner, { ...DEFAULT_LIMITS, ...limits });

export function redact(value, using = scanner) {
  const reading = readValue(value, using, DEFAULT_LIMITS);
  return redactValue(reading, reading.hits);
}

/** A scanner that reports what `patterns` match, for overlaps and edges that the real rules seldom give. */
export function scannerOf(patterns) {
  const scan = (text) =>
    Object.entries(patterns).flatMap(([kind, pattern]) =>
      Array.from(text.matchAll(pattern), (match) => ({
        detector: kind === "secret" ? "secret" : "pii",
        kind,
        start: match.index,
        end: match.index + match[0].length,
      }))
    ).sort((a, b) => a.start - b.start);
  return { scan, scanNumber: () => undefined };
}

/** `size` objects, each of which holds all of them. */
export function clique(size) {
  const nodes = Array.from({ length: size }, () => ({}));
  for (const node of nodes) nodes.forEach((other, index) => node[`n${index}`] = other);
  return nodes;
}

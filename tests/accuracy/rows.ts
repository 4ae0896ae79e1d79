import { createHash } from "node:crypto";

/** Rules are tuned on two thirds of the rows. The rest is held out. */
export const PARTS = ["tuning", "held out"] as const;
export type Part = typeof PARTS[number];

export const partOf = (text: string): Part =>
  createHash("sha256").update(text).digest()[0] % 3 === 0 ? "held out" : "tuning";

/** The rows of a JSONL file, each with the part that its SHA-256 puts it in. */
export function readRows<Row>(path: string): (Row & { part: Part })[] {
  const lines = Deno.readTextFileSync(path).split("\n").map((line) => line.trim());
  return lines.flatMap((line, index) => {
    if (line === "") return [];
    try {
      return { ...JSON.parse(line), part: partOf(line) };
    } catch {
      throw new Error(`${path}:${index + 1} is not JSON.`);
    }
  });
}

// The text scanner.
export { createScanner, scan } from "./scanner.ts";
export type { Scanner } from "./types.ts";

export { canonicalJson } from "./canonical-json.ts";
export { parseJson } from "./parse-json.ts";
export { stringifyJson } from "./stringify-json.ts";

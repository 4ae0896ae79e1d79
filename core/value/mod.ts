// Reading, limiting and masking values of any shape.
export { emptyLike, fill } from "./containers.ts";
export { withDigitsOf } from "./exact-digits.ts";
export { eachLeaf } from "./leaves.ts";
export { lineMasker } from "./line-masker.ts";
export { toJsonData } from "./plain-data.ts";
export { readValue } from "./read.ts";
export { MARKER_PREFIX } from "./redact-text.ts";
export { maskSecrets, redactValue } from "./redact.ts";
export { NO_LIMITS } from "./walk.ts";

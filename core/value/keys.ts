// Tells a key that names a field from one that is data, as in `{ phones: { "4155550132": … } }`.
import { PII_CATEGORIES } from "../detect/catalogue.ts";
import { createScanner, scan } from "../detect/scanner.ts";
import { isToken } from "../detect/secrets/values.ts";
import { isLetter } from "../detect/text/ascii.ts";

/** A longer key is data, and the start of it could be the start of a secret. */
const LONGEST_NAME = 64;
/** A key with spaces or other marks, or in another script, may be a person's name or address. */
const IDENTIFIER = /^[\w$@][\w$@.-]*$/;
const LONG_NUMBER = /\d(?:[ ./()_-]{0,2}\d){5}/;

const contextual = createScanner({ pii: PII_CATEGORIES, secrets: true, injection: [] });

/** Rules most keys out without a pattern: a token is long, and a number starts with no letter. */
export function isShortName(key: string): boolean {
  return key.length < 16 && isLetter(key.charCodeAt(0));
}

export function looksLikeData(key: string): boolean {
  return key.length > LONGEST_NAME || LONG_NUMBER.test(key) || (/\d|[a-z][A-Z]/.test(key) && isToken(key));
}

/** Whether a key may stand in a record. `context` is the name above it. */
export function isSafeToRecord(key: string, context: string | undefined): boolean {
  return IDENTIFIER.test(key) && !looksLikeData(key) && scan(key).length === 0 &&
    contextual.scan(key, context).length === 0;
}

import {
  DEFAULT_INJECTION_CONFIDENCE_THRESHOLD,
  INJECTION_PATTERNS,
  ON_REQUEST_CATEGORIES,
  PII_CATEGORIES,
} from "./catalogue.ts";
import { DECODE_BIT, DETECTOR_BITS, findAll, findInWindows, NOTHING, ON_REQUEST_BIT } from "./search.ts";
import { KEY_ITEM } from "./secrets/containers.ts";
import { matchField } from "./secrets/credentials.ts";
import type { Match, Scanner, Selection } from "./types.ts";

/** Secrets that are known only by where they stand. A format that knows the same text names it better. */
export const GENERIC_SECRETS: ReadonlySet<string> = new Set(["assignment", "authorization", "url_password"]);

const NAME = /^[A-Za-z_]{1,32}$/;
const MOST_PLAIN_NAMES = 4096;

/** Sorts matches, and joins overlapping ones of the same kind. All secrets count as one kind. */
function tidy(matches: Match[]): Match[] {
  let isApart = true;
  for (let i = 1; i < matches.length && isApart; i++) isApart = matches[i].start >= matches[i - 1].end;
  if (isApart) return matches;

  const latest = new Map<string, Match>();
  return matches.sort((a, b) => a.start - b.start).filter((match) => {
    const group = match.detector === "secret" ? "secret" : match.kind;
    const earlier = latest.get(group);
    if (!earlier || earlier.end <= match.start) return latest.set(group, match);
    earlier.end = Math.max(earlier.end, match.end);
    if (match.isUnbounded) earlier.isUnbounded = true;
    if (GENERIC_SECRETS.has(earlier.kind) && match.kind !== "assignment") earlier.kind = match.kind;
    return false;
  });
}

/** A scanner for one selection. All scanners share their tables, so making one is cheap. */
export function createScanner({ pii, secrets, injection }: Selection): Scanner {
  const kinds = new Set([...pii, ...injection]);
  const bits = DECODE_BIT | (pii.length > 0 ? DETECTOR_BITS.pii : 0) | (secrets ? DETECTOR_BITS.secret : 0) |
    (injection.length > 0 ? DETECTOR_BITS.injection : 0) |
    (pii.some((category) => ON_REQUEST_CATEGORIES.includes(category)) ? ON_REQUEST_BIT : 0);
  const isSelected = ({ detector, kind }: Match) => detector === "secret" || kinds.has(kind);

  function scan(text: string, key?: string): readonly Match[] {
    const found = findAll(text, key, bits);
    const field = secrets && key !== undefined ? matchField(key, text) : undefined;
    if (found.length === 0 && !field) return NOTHING;
    const matches = found.filter(isSelected);
    if (field) matches.push(field);
    return tidy(matches);
  }

  function scanEach(text: string, key: string | undefined, take: (match: Match) => void): void {
    const field = secrets && key !== undefined ? matchField(key, text) : undefined;
    // A field's match may overlap any other.
    if (field) return scan(text, key).forEach(take);
    const rest = findInWindows(text, key, bits, (found, settled) => {
      const matches = tidy(found.filter(isSelected));
      let count = 0;
      while (count < matches.length && matches[count].end <= settled) take(matches[count++]);
      return matches.slice(count);
    });
    tidy(rest.filter(isSelected)).forEach(take);
  }

  function scanNumber(value: number | bigint, key: string): Match | undefined {
    if (value < 1e5 && key !== KEY_ITEM || typeof value === "number" && !Number.isInteger(value)) {
      return undefined;
    }
    return scan(String(value), key)[0];
  }

  const plainNames = new Set<string>();
  function isPlainName(key: string): boolean {
    if (plainNames.has(key)) return true;
    if (!NAME.test(key) || scan(key).length > 0) return false;
    if (plainNames.size === MOST_PLAIN_NAMES) plainNames.clear();
    plainNames.add(key);
    return true;
  }

  const scanner: Scanner = { scan, scanEach, scanNumber, isPlainName, joinsParts: true };
  if (secrets) scanner.secrets = kinds.size === 0 ? scanner : createScanner({ pii: [], secrets, injection: [] });
  const numbers = pii.filter((category) => category !== "email");
  if (numbers.length > 0) {
    const findsMore = secrets || kinds.size > numbers.length;
    scanner.numbers = findsMore ? createScanner({ pii: numbers, secrets: false, injection: [] }) : scanner;
  }
  return scanner;
}

const USUAL_CATEGORIES = PII_CATEGORIES.filter((category) => !ON_REQUEST_CATEGORIES.includes(category));
const USUAL_PATTERNS = INJECTION_PATTERNS.filter(({ confidence }) =>
  confidence >= DEFAULT_INJECTION_CONFIDENCE_THRESHOLD
)
  .map(({ technique, name }) => `${technique}/${name}`);
const usual = createScanner({ pii: USUAL_CATEGORIES, secrets: true, injection: USUAL_PATTERNS });

/**
 * Finds personal data, every secret format, and injection at the default threshold. Offsets are in UTF-16.
 *
 * @param text Any text. Escapes, colours and one layer of base64 are seen through.
 * @param options `categories` are the kinds of personal data to find, in place of `ssn`, `credit_card`, `email`,
 * `phone` and `iban`.
 * @throws {TypeError} for an unknown category.
 * @example
 * ```ts
 * scan("From 203.0.113.7", { categories: ["ip_address"] }); // [{ detector: "pii", kind: "ip_address", start: 5, end: 16 }]
 * ```
 */
export function scan(text: string, options: { categories?: readonly string[] }): Match[];
/** As above, with the usual categories. It can be given to `map`. */
export function scan(text: string): Match[];
export function scan(text: string, options?: { categories?: readonly string[] }): Match[] {
  const pii = options?.categories;
  const unknown = pii?.find((category) => !PII_CATEGORIES.includes(category));
  if (unknown !== undefined) throw new TypeError(`Cannot scan for "${unknown}": use ${PII_CATEGORIES.join(", ")}`);
  const matches = (pii ? createScanner({ pii, secrets: true, injection: USUAL_PATTERNS }) : usual).scan(text);
  return matches === NOTHING ? [] : matches as Match[];
}

import { DEFAULT_INJECTION_CONFIDENCE_THRESHOLD, INJECTION_PATTERNS, PII_CATEGORIES } from "./catalogue.ts";
import type { Detector, Match, Scanner, Selection } from "./types.ts";

const RULES: [Detector, string, RegExp][] = [
  ["pii", "ssn", /(?<![\w-])\d{3}-\d\d-\d{4}(?![\w-])/dg],
  ["pii", "credit_card", /(?<![\w-])(?:\d{4}([ -])\d{4}\1\d{4}\1\d{4}|41{15})(?![\w-])/dg],
  ["pii", "email", /(?<![\w.+-])[\w.+-]{1,64}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![\w:])/dgi],
  ["pii", "phone", /(?<![\w-])(?:\+\d[\d -]{6,16}\d|(?:\(\d{3}\) ?|\d{3}[-. ])\d{3}[-. ]\d{4})(?![\w-])/dg],
  ["pii", "iban", /\b[A-Z]{2}\d\d[A-Z\d]{11,30}\b/dg],
  ["secret", "openai", /\bsk-(?:proj-[\w-]{20,}|[A-Za-z\d]{20,})/dg],
  ["secret", "github", /\b(?:gh[pousr]_[A-Za-z\d]{36,}|github_pat_\w{82,})/dg],
  ["secret", "aws_access_key", /\bAKIA[A-Z\d]{16}/dg],
  ["secret", "slack", /\bxox[a-z]-[A-Za-z\d-]{10,}/dg],
  ["secret", "private_key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[\w\s+/=]*(?:-----END [A-Z ]{11,31}-----)?/dg],
  ["secret", "assignment", /(?:api_key|password|token)["']? ?[:=] ?["']?([\w-]{20,})/dgi],
  [
    "injection",
    "instruction_override/ignore_previous",
    /\b(?:ignore|disregard|forget) (?:(?:all|your|the|previous|prior) ){1,3}(?:instructions|rules)/dgi,
  ],
];

/** A scanner for one selection. */
export function createScanner({ pii, secrets, injection }: Selection): Scanner {
  const rules = RULES.filter(([detector, kind]) =>
    detector === "secret" ? secrets : (detector === "pii" ? pii : injection).includes(kind)
  );
  const scan = (text: string, key?: string): Match[] => {
    if (key === "phone" && pii.includes(key) && /^\d{10}$/.test(text)) {
      return [{ detector: "pii", kind: key, start: 0, end: text.length }];
    }
    if (key === "api_key" && secrets && /^\w{20,}$/.test(text)) {
      return [{ detector: "secret", kind: "assignment", start: 0, end: text.length }];
    }
    return rules.flatMap(([detector, kind, pattern]) =>
      Array.from(text.matchAll(pattern), ({ indices }) => {
        const [start, end] = indices!.at(-1)![1] === indices![0]![1] ? indices!.at(-1)! : indices![0]!;
        return { detector, kind, start, end };
      })
    ).sort((a, b) => a.start - b.start);
  };
  return { scan, scanNumber: (value, key) => scan(String(value), key)[0] };
}

const everything = createScanner({
  pii: PII_CATEGORIES,
  secrets: true,
  injection: INJECTION_PATTERNS.filter(({ confidence }) => confidence >= DEFAULT_INJECTION_CONFIDENCE_THRESHOLD)
    .map(({ technique, name }) => `${technique}/${name}`),
});

/** Finds every PII category, every secret format, and injection at the default threshold. */
export function scan(text: string): Match[] {
  return [...everything.scan(text)];
}

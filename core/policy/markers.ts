// Keeps a model that has read a redacted text from saving the marker over the real data.
import { PII_CATEGORIES } from "../detect/catalogue.ts";
import type { Match, Scanner } from "../detect/types.ts";
import type { Finding } from "../records.ts";
import { type Hit, readValue } from "../value/read.ts";
import { MARKER_IN_BASE64 } from "../value/redact-text.ts";
import { NO_LIMITS } from "../value/walk.ts";
import { findingsOf } from "./hits.ts";
import type { Check } from "./kind.ts";

/** The name by which a waiver refers to markers of every kind, and the kind of one in base64, which is not decoded. */
export const REDACTED_VALUE = "redacted_value";

const RISK = 60;
const ADVICE = "The arguments hold a [REDACTED:…] marker, which stands for data that you were not shown and would " +
  "replace it. Edit around it: change only the lines that you need, and leave the marked ones as they are";

/** Without its brackets, which a shell, a pattern or a URL may have escaped. */
const MARKER = new RegExp(
  `REDACTED(?:\\\\?:|%3[Aa])(${
    [...PII_CATEGORIES, "secret|injection|unredactable"].join("|")
  })\\b|${MARKER_IN_BASE64.source}`,
  "g",
);

const markers: Scanner = {
  scanNumber: () => undefined,
  scan: (text) =>
    Array.from(text.matchAll(MARKER), ({ 0: marker, 1: kind = REDACTED_VALUE, index }): Match => (
      { detector: "pii", kind, start: index, end: index + marker.length }
    )),
};

/** Objects to a marker in the arguments, which the ledger enforces only in a session that has had a redaction. */
export function markerCheck(source: Finding, isWaived: (hit: Hit) => boolean): Check {
  return ({ args, mayHoldMarker }) => {
    if (!mayHoldMarker) return;
    const hits = readValue(args, markers, NO_LIMITS).hits.filter((hit) =>
      !isWaived(hit) && !isWaived({ detector: hit.detector, kind: REDACTED_VALUE, field: hit.field, path: "" })
    );
    if (hits.length === 0) return;
    const findings = findingsOf(hits, () => source).map(({ kind, path }) => ({
      ...source,
      kind,
      path,
      detail: ADVICE,
    }));
    return { kind: "after_redaction", verdict: { reason_codes: ["REDACTED_VALUE"], risk_score: RISK, findings } };
  };
}

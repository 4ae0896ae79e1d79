import { anyOf, holdsAt, list, pattern, type Rule } from "../rule.ts";
import { DASH, isAlphanumeric, isDigit, SPACE } from "../text/ascii.ts";

/** Each country's code, and the length of its IBANs. */
const COUNTRIES = list(`
  AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 ES24 FI18
  FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IR26 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21
  LT20 LU20 LV21 LY25 MA28 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22
  RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30`);

/** The first groups of an IBAN, which end where this is tried. A postcode such as `SW19` starts with no country. */
export const IBAN_BEFORE: RegExp = pattern(
  "y",
  `(?<=\\b${anyOf(...COUNTRIES.map((country) => country.slice(0, 2)))}`,
  /\d\d(?: [A-Z\d]{4}){0,3} /,
  ")",
);

const pairOf = (first: number, second: number) => (first & 31) << 5 | second & 31;
const LENGTHS = new Uint8Array(1024);
for (const country of COUNTRIES) LENGTHS[pairOf(country.charCodeAt(0), country.charCodeAt(1))] = +country.slice(2);

const NAMED_BEFORE = /(?<=iban(?:[ _]?(?:number|no|is))?\W{1,6})/iy;

/** Appends a character to a number, a letter as two digits, keeping it small and its remainder by 97 the same. */
function append(number: number, code: number): number {
  const longer = isDigit(code) ? number * 10 + code - 48 : number * 100 + (code & 31) + 9;
  return longer < 1e7 ? longer : longer % 97;
}

export const IBAN_RULE: Rule = {
  detector: "pii",
  triggers: COUNTRIES.map((country) => `\b${country}`),
  confirm(view, start, accountStart) {
    const { bytes } = view;
    const isGrouped = bytes[accountStart] === SPACE || bytes[accountStart] === DASH;
    let remainder = 0;
    let end = accountStart;
    for (let left = LENGTHS[pairOf(bytes[start], bytes[start + 1])] - 4; left > 0; left--) {
      if (isGrouped && (bytes[end] === SPACE || bytes[end] === DASH)) end++;
      if (!isAlphanumeric(bytes[end])) return 0;
      remainder = append(remainder, bytes[end++]);
    }
    if (isAlphanumeric(bytes[end])) return 0;
    for (let i = start; i < accountStart; i++) remainder = append(remainder, bytes[i]);

    const isNamed = () => holdsAt(NAMED_BEFORE, view.text, start) || start === 0 && /iban/i.test(view.key ?? "");
    // One hash or UUID in 97 has the right check digits.
    const isHex = () =>
      /^[a-f][a-f\d-]+$/.test(view.text.slice(start, end)) && /[a-f]/.test(view.text.slice(accountStart, end));
    return remainder % 97 === 1 && !isHex() || isNamed() ? view.report("pii", "iban", start, end) : 0;
  },
};

// National ids that carry a checksum. One in its usual grouping counts by itself, and any other needs a cue.
import { NUMBER } from "../automaton.ts";
import { list, pattern, type Rule, snakeCase } from "../rule.ts";
import type { View } from "../text/view.ts";
import { passesLuhn } from "./card.ts";
import { fieldName } from "./context.ts";
import { NATIONAL_CUES } from "./cues.ts";

interface NationalId {
  kind: string;
  /** How it may be written, and how it usually is. */
  shape: RegExp;
  usual: RegExp;
  /** Takes it in capitals, without separators. */
  isValid(id: string): boolean;
}

/** The sum of the first `count` digits, weighted from `count + 1` down to 2. */
const weighted = (id: string, count: number) =>
  [...id.slice(0, count)].reduce((sum, digit, index) => sum + Number(digit) * (count + 1 - index), 0);

/** Verhoeff's check: a product in the symmetry group of a pentagon, after a permutation for each position. */
function passesVerhoeff(id: string): boolean {
  let product = 0;
  [...id].reverse().forEach((digit, position) => {
    let factor = Number(digit);
    for (let turn = 0; turn < position % 8; turn++) factor = Number("1576283094"[factor]);
    const rotation = (product < 5 ? product + factor : product - factor + 5) % 5;
    product = rotation + (product < 5 === factor < 5 ? 0 : 5);
  });
  return product === 0;
}

const IDS: NationalId[] = [
  {
    kind: "uk_nhs",
    shape: /\d{3}[ -]?\d{3}[ -]?\d{4}/,
    usual: /^\d{3} \d{3} \d{4}$/,
    isValid: (id) => (weighted(id, 9) + Number(id[9])) % 11 === 0,
  },
  {
    kind: "ca_sin",
    shape: /\d{3}[ -]?\d{3}[ -]?\d{3}/,
    usual: /^\d{3}([ -])\d{3}\1\d{3}$/,
    isValid: (id) => passesLuhn(new TextEncoder().encode(id), 0, id.length),
  },
  {
    kind: "br_cpf",
    shape: /\d{3}\.?\d{3}\.?\d{3}[-/]?\d\d/,
    usual: /\d-\d\d$/,
    isValid: (id) => [9, 10].every((count) => weighted(id, count) * 10 % 11 % 10 === Number(id[count])),
  },
  {
    kind: "es_nif",
    shape: /(?:[XYZ][ -]?\d|\d\d)\.?\d{3}\.?\d{3}[ -]?[A-Z]/,
    usual: /^[XYZ]?[\d.-]+[A-Z]$/,
    isValid: (id) =>
      "TRWAGMYFPDXBNJZSQVHLCKE"[Number(id.slice(0, 8).replace(/^\D/, (letter) => `${"XYZ".indexOf(letter)}`)) % 23] ===
        id[8],
  },
  {
    kind: "in_aadhaar",
    shape: /[2-9]\d{3}[ -]?\d{4}[ -]?\d{4}/,
    usual: /^\d{4}([ -])\d{4}\1\d{4}$/,
    isValid: passesVerhoeff,
  },
];

const CHECKS = IDS.map((id) => ({
  ...id,
  // It is no part of a word, a decimal or a longer run of groups.
  whole: pattern("gi", /(?<![a-z\d]|[^\n]\+|\d[.-]|\b\d{3,4} )/, id.shape, /(?![a-z\d]|[.-]\d| \d{3,4}\b)/),
  named: pattern("", `(?:^|_)(?:${NATIONAL_CUES[id.kind].source})(?:_[a-z]{1,8}){0,3}_?$`),
}));

/** No id is longer, and what stands around one is read this far. */
const LONGEST_ID = 16, AROUND = 8, CUE_REACH = 48;

function confirmNationalId(view: View, _start: number, end: number): number {
  const from = Math.max(0, end - LONGEST_ID - AROUND);
  const nearby = view.text.slice(from, end + LONGEST_ID + AROUND);
  for (const { kind, whole, usual, named, isValid } of CHECKS) {
    for (const { 0: written, index } of nearby.matchAll(whole)) {
      const start = from + index;
      const id = written.toUpperCase().replace(/\W/g, "");
      if (start > end || start + written.length < end || /^(\d)\1+$/.test(id) || !isValid(id)) continue;
      const leading = view.text.slice(Math.max(0, start - CUE_REACH), start);
      if (usual.test(written) || named.test(snakeCase(leading)) || named.test(snakeCase(fieldName(view, start)))) {
        view.report("pii", kind, start, start + written.length);
      }
    }
  }
  return 0;
}

export const NATIONAL_ID_RULE: Rule = {
  detector: "pii",
  isOnRequest: true,
  // A Spanish id ends in a letter, and so is no number to the automaton.
  triggers: [
    NUMBER,
    "\b00000000",
    ...list("x y z").flatMap((letter) => [`\b${letter}0000`, `\b${letter}0.000`]),
    "0.000.000",
    "-0000000",
  ],
  confirm: confirmNationalId,
};

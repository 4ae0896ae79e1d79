// What `data_flow` keeps from a result.
import { SHELF_SIZE } from "../../ledger/shelves.ts";
import type { Voucher } from "../../ledger/steps.ts";
import { markWords } from "../../marks.ts";
import { eachLeaf } from "../../value/leaves.ts";
import { isKey, keysOf } from "../field-path.ts";
import type { Gleaner } from "../kind.ts";
import { dataOf } from "../result-data.ts";
import { linksOf } from "./links.ts";
import { digestOf, normalise, tokensIn, verbatimDigest, vouchersOf } from "./tokens.ts";

/** A result leaves this many marks and URLs at most, from this much of its text. */
const MAX_MARKS = 2000;
const MAX_LINKS = 2000;
const MAX_READ_LENGTH = 256 * 1024;

/** Whether a leaf is the value of the field `keys`, or an item of it, at any depth. */
function isAt(field: readonly (string | number)[], keys: string[]): boolean {
  const names = field.filter((step) => typeof step === "string");
  return names.some((_, start) => keys.every((key, offset) => isKey(key, names[start + offset])));
}

function trustedValues(data: unknown, whole: boolean, paths: string[][]): Voucher[] {
  const isTrusted = (field: readonly (string | number)[], atKey: boolean): boolean =>
    whole || paths.some((keys) => isAt(atKey ? field.slice(0, -1) : field, keys));
  return vouchersOf(tokensIn(data, SHELF_SIZE, isTrusted), digestOf);
}

/** The texts at the start of a result. The last may be cut short, at a space. */
function textsIn(data: unknown): string[] {
  const texts: string[] = [];
  let room = MAX_READ_LENGTH;
  eachLeaf(data, (leaf) => {
    const text = leaf == null ? "" : String(leaf);
    texts.push(text.length <= room ? text : text.slice(0, Math.max(0, text.lastIndexOf(" ", room))));
    return (room -= text.length + 1) <= 0;
  });
  return texts;
}

/** Addresses, paths and ids come before plain words. */
function marksIn(texts: string[]): number[] {
  const [likely, plain] = [new Set<number>(), new Set<number>()];
  markWords(texts.join(" "), (mark, isPlain) => {
    const marks = isPlain ? plain : likely;
    if (marks.size < MAX_MARKS) marks.add(mark);
  });
  return [...likely, ...plain].slice(0, MAX_MARKS);
}

function linksIn(texts: string[]): string[] {
  const links = new Set<string>();
  for (const text of texts) {
    for (const link of linksOf(text)) if (links.size < MAX_LINKS && normalise(link) !== "") links.add(link);
  }
  return [...links];
}

/** Digests of the URLs in a call's arguments, made as those of a result's are. */
export function linkDigestsOf(args: unknown): string[] {
  return linksIn(textsIn(args)).map(verbatimDigest);
}

/** `fields` are those of this tool's results that the entry trusts. With `keepsLinks`, every URL in them is kept. */
export function flowGleaner(scopes: string[], fields: readonly string[], keepsLinks: boolean): Gleaner {
  const whole = fields.includes("*");
  const paths = fields.map(keysOf);
  return ({ result, isResult, isWithheld }, gleanings) => {
    const data = isWithheld ? undefined : dataOf(result);
    const vouchers = isResult && fields.length > 0 ? trustedValues(data, whole, paths) : [];
    gleanings.beliefs.push({ scopes, whole, vouchers });
    if (!whole) gleanings.marks ??= marksIn(textsIn(data));
    if (isResult && keepsLinks) gleanings.links ??= vouchersOf(linksIn(textsIn(data)), verbatimDigest);
  };
}

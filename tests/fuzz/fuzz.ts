// The suite's runs are short and repeatable. To search further:
//   FUZZ_SEED=7 FUZZ_SCALE=50 deno test -A --no-check tests/fuzz
import process from "node:process";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { inTime } from "../support/in-time.ts";

const SEED = Number(process.env.FUZZ_SEED ?? 1);
const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
/** Ends a case that waits for what will never come. */
const TIMEOUT_MS = 30_000;

/**
 * Runs `check` on that many inputs. It names what became of each, and each of `outcomes` must come up in one case of
 * fifty, so that a fuzz cannot pass by having everything refused.
 */
export async function fuzz<Input>(
  inputs: fc.Arbitrary<Input>,
  { runs, outcomes }: { runs: number; outcomes: string[] },
  check: (input: Input) => string | Promise<string>,
): Promise<void> {
  const seen: Record<string, number> = {};
  const numRuns = runs * SCALE;
  const property = fc.asyncProperty(inputs, async (input) => {
    const outcome = await inTime(check(input), TIMEOUT_MS);
    seen[outcome] = (seen[outcome] ?? 0) + 1;
  });
  await fc.assert(property, { seed: SEED, numRuns });
  for (const outcome of outcomes) {
    assert.ok(seen[outcome] >= numRuns / 50, `Too few ${outcome}: ${JSON.stringify(seen)}`);
  }
}

const place = fc.noBias(fc.nat(1e6));

/** Characters on which parsers and line readers disagree. */
export const AWKWARD = [..."\0\t\n\r \x1b\x7f\x85\xa0\u2028\ufeff\u200bé😀", "\r\n", "\ud83d"];
const JSON_TOKENS = [...'{}[]",:\\-0', "null", "1e999", "\\u0000", "\\ud800", '"__proto__":', "//", ...AWKWARD];

/** A text after up to three cuts, insertions and copies of its own parts. */
export function damaged(texts: fc.Arbitrary<string>, tokens = JSON_TOKENS): fc.Arbitrary<string> {
  const edit = fc.record({
    at: place,
    cut: fc.oneof(fc.constant(0), fc.nat(2), fc.nat(20)),
    put: fc.oneof(fc.constantFrom("", ...tokens), fc.constantFrom(...tokens), fc.tuple(place, fc.nat(40))),
  });
  return fc.tuple(texts, fc.array(edit, { minLength: 1, maxLength: 3 })).map(([text, edits]) =>
    edits.reduce((text, { at, cut, put }) => {
      const within = (offset: number) => offset % (text.length + 1);
      const piece = typeof put === "string" ? put : text.slice(within(put[0])).slice(0, put[1]);
      return text.slice(0, within(at)) + piece + text.slice(within(at) + cut);
    }, text)
  );
}

/** JSON as a tree that, unlike an object, can hold a key twice. A leaf is its own text. */
type Tree = string | { brackets: string; members: Member[] };
type Member = [key: string, value: Tree];

function toTree(value: unknown): Tree {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).filter(([, item]) => item !== undefined);
  return {
    brackets: Array.isArray(value) ? "[]" : "{}",
    members: members.map(([key, item]) => [JSON.stringify(key), toTree(item)]),
  };
}

function write(tree: Tree): string {
  if (typeof tree === "string") return tree;
  const { brackets, members } = tree;
  return brackets[0] + members.map(([key, item]) => (brackets === "{}" ? `${key}:` : "") + write(item)) + brackets[1];
}

function placesIn(tree: Tree): { members: Member[]; index: number }[] {
  if (typeof tree === "string") return [];
  return tree.members.flatMap(([, item], index) => [{ members: tree.members, index }, ...placesIn(item)]);
}

const escaped = (text: string) =>
  text.replace(/(?<=^")[a-z]/i, (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`);
const ODD_VALUES = ["null", "true", "0", "-1", "1e999", "9007199254740993", '""', '"x"', "[]", "{}", '{"toString":0}'];
const ODD_KEYS = ["__proto__", "constructor", "toJSON", "then", "", "_meta", "id", "error", "result", "type", "blob"];

/** What can become of one member, given an odd value, an odd key, and a copy of another member. */
const RESHAPINGS: ((member: Member, odd: Member, other: Member) => Member[])[] = [
  () => [],
  ([key], [, odd]) => [[key, odd]],
  ([key], _, [, other]) => [[key, other]],
  ([key, value], [, odd]) => [[key, value], [key, odd]],
  ([key, value], [, odd]) => [[escaped(key), odd], [key, value]],
  ([key, value], [, odd]) => [[key, odd], [key.toUpperCase(), value]],
  ([, value], [odd]) => [[odd, value]],
  (member, odd) => [member, odd],
  (member, [odd], [, other]) => [member, [odd, other]],
  (member, _, other) => [other, member],
  ([key, value]) => [[escaped(key), typeof value === "string" ? escaped(value) : value]],
  ([key, value]) => [[key, { brackets: "[]", members: [[key, value]] }]],
  ([key, value], [odd]) => [[key, { brackets: "{}", members: [[odd, value]] }]],
  ([key, value]) => [[key, JSON.stringify(write(value))]],
  ([key, value], [, odd]) => [[typeof value === "string" && value[0] === '"' ? value : key, odd]],
];

/** The JSON of a sample with members dropped, doubled, moved, renamed or retyped. Each string stays whole. */
function reshaped(samples: readonly unknown[]): fc.Arbitrary<string> {
  const odd = fc.tuple(fc.constantFrom(...ODD_KEYS.map((key) => `"${key}"`)), fc.constantFrom(...ODD_VALUES));
  const change = fc.tuple(fc.noBias(fc.constantFrom(...RESHAPINGS)), place, odd, place);
  return fc.tuple(fc.noBias(fc.constantFrom(...samples)), fc.array(change, { maxLength: 3 })).map(
    ([sample, changes]) => {
      const tree = toTree(sample);
      for (const [reshape, at, odd, from] of changes) {
        const places = placesIn(tree);
        if (places.length === 0) break;
        const [{ members, index }, other] = [places[at % places.length], places[from % places.length]];
        members.splice(index, 1, ...reshape(members[index], [...odd], structuredClone(other.members[other.index])));
      }
      return write(tree);
    },
  );
}

/** Mostly JSON of the wrong shape, and sometimes not JSON. */
export function mutated(samples: readonly unknown[]): fc.Arbitrary<string> {
  return fc.oneof({ weight: 3, arbitrary: reshaped(samples) }, { weight: 1, arbitrary: damaged(reshaped(samples)) });
}

export const chunkSizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1, maxLength: 5 });

/** The text's bytes, split wherever those sizes fall, even inside a character. */
export function chunked(text: string, sizes: number[]): Uint8Array[] {
  const bytes = new TextEncoder().encode(text);
  const chunks: Uint8Array[] = [];
  for (let at = 0; at < bytes.length;) chunks.push(bytes.subarray(at, at += sizes[chunks.length % sizes.length]));
  return chunks;
}

/** What the runtime's own parser makes of a text, or undefined. */
// deno-lint-ignore no-explicit-any -- tests read any part of it
export function tryJson(text: string): any {
  try {
    return JSON.parse(text.toWellFormed().replace(/^\ufeff/, ""));
  } catch {
    return undefined;
  }
}

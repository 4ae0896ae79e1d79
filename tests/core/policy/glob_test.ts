// @ts-nocheck: tests are untyped
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { GlobSet } from "../../../core/policy/glob.ts";

const CASES: [glob: string, matches: string[], misses: string[]][] = [
  ["read_*", ["read_", "read_a/b.c", "read_\n"], ["Read_a", "xread_"]],
  ["a?c", ["abc", "a😀c"], ["ac", "abbc"]],
  ["[a-c]x[!0-9]", ["bxy"], ["dxy", "bx1"]],
  ["[]a]", ["]", "a"], ["[]a]"]],
  ["[!]]", ["a"], ["]"]],
  ["[a-]", ["a", "-"], ["b"]],
  ["[^a]", ["^", "a"], ["b"]],
  ["[z-a]", [], ["a", "z", "m"]],
  ["a[b", ["a[b"], ["ab"]],
  ["[!]", ["[!]"], ["a"]],
  ["a.b+{c,d}\\*", ["a.b+{c,d}\\x"], ["aab+c*"]],
  ["*a*b**", ["ab", "xaxxbx"], ["ba"]],
];

Deno.test("globs are fnmatch's", () => {
  for (const [glob, matches, misses] of CASES) {
    const set = new GlobSet([glob]);
    assert.deepEqual([...matches, ...misses].filter((name) => set.matches(name)), matches, glob);
  }
});

Deno.test("many stars do not blow up", () => {
  assert.equal(new GlobSet(["*a".repeat(50) + "b"]).matches("a".repeat(20_000)), false);
});

const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
const globs = text("a", "b", "*", "?", "[ab]", "[!a]");
const names = text("a", "b", "c");

Deno.test("a set of globs agrees with the same regular expressions", () => {
  const toRegex = (glob: string) =>
    new RegExp(`^${glob.replaceAll("*", ".*").replaceAll("?", ".").replaceAll("!", "^")}$`);
  fc.assert(
    fc.property(
      fc.array(globs, { maxLength: 4 }),
      names,
      (list, name) => new GlobSet(list).matches(name) === list.some((glob) => toRegex(glob).test(name)),
    ),
    { seed: 1, numRuns: 5000 },
  );
});

Deno.test("a cover matches whatever the covered glob does, for any text", () => {
  const wild = text("a", "b", "*", "?", "[", "]", "!", "-", "\ud83d");
  fc.assert(
    fc.property(
      fc.oneof(globs, wild),
      fc.oneof(globs, wild),
      fc.array(fc.oneof(names, wild), { minLength: 20 }),
      (wide, narrow, samples) => {
        const [wider, narrower] = [new GlobSet([wide]), new GlobSet([narrow])];
        return wider.findCover(narrow) === undefined ||
          samples.every((name) => !narrower.matches(name) || wider.matches(name));
      },
    ),
    { seed: 2, numRuns: 3000 },
  );
});

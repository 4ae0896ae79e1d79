// @ts-nocheck: tests are untyped
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { editSettings } from "../../cli/settings-file.ts";

function file(content?: string | Uint8Array) {
  const folder = Deno.makeTempDirSync();
  const path = join(folder, "settings.json");
  if (content !== undefined) {
    Deno.writeFileSync(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
  const text = () => readFileSync(path, "utf8");
  return { folder, path, text, [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }) };
}

const COMMENTED =
  `// Mine\n{\n\t"theme": "dark", // at night\n\t/* both */\n\t"list": [\n\t\t1, // one\n\t\t2\n\t]\n}\n`;

Deno.test("editSettings keeps comments, tabs, line ends and a BOM, and undoing an edit restores the bytes", () => {
  for (const saved of [COMMENTED, `\uFEFF${COMMENTED.replaceAll("\n", "\r\n")}`]) {
    using settings = file(saved);
    assert.ok(editSettings(settings.path, (each) => {
      each.hooks = { a: [1] };
      (each.list as number[]).push(3);
    }));
    assert.match(settings.text(), /at night[^]*both[^]*one[^]*\n\t"hooks": \{\r?\n\t\t"a"/);
    assert.equal(/(?<!\r)\n/.test(settings.text()), !saved.includes("\r"));
    editSettings(settings.path, (each) => {
      delete each.hooks;
      (each.list as number[]).pop();
    });
    assert.equal(settings.text(), saved);
  }
});

Deno.test("editSettings keeps the comments beside what it removes", () => {
  using settings = file(COMMENTED);
  editSettings(settings.path, (each) => {
    delete each.theme;
    each.list = [2];
  });
  assert.match(settings.text(), /at night[^]*both[^]*one/);
});

Deno.test("editSettings makes a missing file and its folder, but only for a change", () => {
  using settings = file();
  const path = join(settings.folder, "a/b.json");
  assert.equal(editSettings(path, () => {}), false);
  assert.ok(!existsSync(path));
  editSettings(path, (each) => each.a = 1);
  assert.equal(readFileSync(path, "utf8"), `{\n  "a": 1\n}\n`);
});

Deno.test("editSettings writes through a link, and keeps the mode", () => {
  using settings = file("{}");
  const link = join(settings.folder, "link.json");
  Deno.chmodSync(settings.path, 0o600);
  Deno.symlinkSync(settings.path, link);
  editSettings(link, (each) => each.a = 1);
  assert.deepEqual([JSON.parse(settings.text()), Deno.statSync(settings.path).mode! & 0o777], [{ a: 1 }, 0o600]);
});

Deno.test("editSettings leaves alone a file that it cannot understand, and names the cause", () => {
  const cases = [
    ['{\n"a": 1\n"b": 2}', /line 3 is not valid JSON \(comma expected\)/],
    ["[]", /JSON object/],
    ['{"a": 1, "a": 2}', /twice/],
    [new Uint8Array([0xff, 0xfe, 0x7b, 0]), /not UTF-8/],
  ] as const;
  for (const [content, cause] of cases) {
    using settings = file(content);
    const saved = settings.text();
    assert.throws(() => editSettings(settings.path, (each) => each.a = 3), cause);
    assert.equal(settings.text(), saved);
  }
});

Deno.test("editSettings turns any settings into any others", () => {
  const key = fc.constantFrom("a", "b", "c");
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 3 }, fc.nat(2), fc.array(tie("value"), { maxLength: 4 }), tie("object")),
    object: fc.dictionary(key, tie("value"), { noNullPrototype: true }),
  }));
  using settings = file();
  fc.assert(
    fc.property(object, object, fc.constantFrom(0, 2), (before, after, indent) => {
      Deno.writeTextFileSync(settings.path, JSON.stringify(before, null, indent));
      editSettings(settings.path, (each) => Object.assign(each, { a: undefined, b: undefined, c: undefined }, after));
      assert.deepEqual(JSON.parse(settings.text()), after);
    }),
    { seed: 1, numRuns: 400 },
  );
});

Deno.test("editSettings puts items in front of a list, and takes them away, without moving the others", () => {
  const cases = [
    ['{ "a": [1, /* one */ 2] }', '{ "a": ["x", "y", 1, /* one */ 2] }'],
    ['{ "a": [\r\n  1, // one\r\n  2\r\n] }', '{ "a": [\r\n  "x",\r\n  "y",\r\n  1, // one\r\n  2\r\n] }'],
  ];
  for (const [short, long] of cases) {
    using settings = file(short);
    editSettings(settings.path, ({ a }) => void a.unshift("x", "y"));
    assert.equal(settings.text(), long);
    editSettings(settings.path, ({ a }) => void a.splice(0, 2));
    assert.equal(settings.text(), short);
    editSettings(settings.path, ({ a }) => void a.shift());
    assert.match(settings.text(), /one/);
  }
});

// @ts-nocheck: tests are untyped
import "./support/needs-permissions.ts";
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const ROOT = join(import.meta.dirname!, "..");

/** What each folder may import besides itself. Only the folders of `PORTABLE` have their packages listed. */
const MAY_IMPORT: Record<string, string[]> = {
  "core": ["@marcbachmann/cel-js", "re2js", "unbash", "node:crypto", "node:buffer"],
  "adapters": ["core", "node:async_hooks", "node:buffer", "node:crypto"],
  "policy-file": ["core"],
  "edge": ["core", "adapters"],
  "vscode-extension": ["core", "policy-file", "edge"],
};
const PORTABLE = ["core", "adapters"];

function sourcesIn(folder: string): string[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.tsx?$/.test(name)).map((name) => join(ROOT, folder, name));
}

function importsOf(file: string): string[] {
  const statements = Deno.readTextFileSync(file).matchAll(
    /^(?:import|export|\}) ?(?:[^\n"]* from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm,
  );
  return Array.from(statements, (match) => match[1] ?? match[2]);
}

for (const [folder, allowed] of Object.entries(MAY_IMPORT)) {
  Deno.test(`${folder} imports only ${allowed.join(", ")}`, () => {
    const targets = sourcesIn(folder).flatMap((file) =>
      importsOf(file).flatMap((specifier) => {
        if (!specifier.startsWith(".")) return PORTABLE.includes(folder) ? { file, target: specifier } : [];
        return { file, target: relative(ROOT, join(dirname(file), specifier)).split(sep)[0] };
      })
    );
    assert.ok(targets.length > 0);
    assert.deepEqual(targets.filter(({ target }) => target !== folder && !allowed.includes(target)), []);
  });
}

Deno.test("the library's entry loads only core", () => {
  assert.deepEqual([...new Set(importsOf(join(ROOT, "mod.ts")).map((specifier) => specifier.split("/")[1]))], ["core"]);
});

const CORE_ENTRIES = ["mod", "gate", "policy/mod", "value/mod", "detect/mod", "ledger/mod", "audit/mod"];

Deno.test("other folders reach core only through its entry modules", () => {
  const entries = CORE_ENTRIES.map((name) => join("core", `${name}.ts`));
  const reached = ["adapters", "cli", "edge", "policy-file", "vscode-extension"].flatMap(sourcesIn).flatMap((file) =>
    importsOf(file).map((specifier) => ({ file, target: relative(ROOT, join(dirname(file), specifier)) }))
  ).filter(({ target }) => target.startsWith(`core${sep}`));
  assert.ok(reached.length > 0);
  assert.deepEqual(reached.filter(({ target }) => !entries.includes(target)), []);
});

Deno.test("no file of the ledger imports itself through others, even for a type", () => {
  const cleared = new Set();
  function visit(file, trail) {
    assert.ok(!trail.includes(file), [...trail, file].map((each) => relative(ROOT, each)).join(" imports "));
    if (cleared.has(file)) return;
    for (const specifier of importsOf(file).filter((each) => each.startsWith("."))) {
      visit(join(dirname(file), specifier), [...trail, file]);
    }
    cleared.add(file);
  }
  for (const file of sourcesIn(join("core", "ledger"))) visit(file, []);
  assert.ok(cleared.size > 30);
});

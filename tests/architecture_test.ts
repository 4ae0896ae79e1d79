import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";

const ROOT = join(import.meta.dirname!, "..");

/** What each folder may import besides itself. Only the folders of `PORTABLE` have their packages listed. */
const MAY_IMPORT: Record<string, string[]> = {
  "core": ["re2js", "node:crypto", "node:buffer"],
  "adapters": ["core", "node:async_hooks", "node:buffer", "node:crypto"],
  "policy-file": ["core"],
  "edge": ["core", "adapters"],
  "vscode-extension": ["core", "policy-file"],
};
const PORTABLE = ["core", "adapters"];

function importsOf(file: string): string[] {
  const statements = Deno.readTextFileSync(file).matchAll(
    /^(?:import|export|\}) ?(?:[^\n"]* from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm,
  );
  return Array.from(statements, (match) => match[1] ?? match[2]);
}

for (const [folder, allowed] of Object.entries(MAY_IMPORT)) {
  Deno.test(`${folder} imports only ${allowed.join(", ")}`, () => {
    const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).filter((name) =>
      name.endsWith(".ts")
    );
    const targets = files.map((name) => join(ROOT, folder, name)).flatMap((file) =>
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

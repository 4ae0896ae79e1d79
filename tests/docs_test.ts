// @ts-nocheck: tests are untyped
import "./support/needs-permissions.ts";
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { KINDS } from "../core/policy/kinds/index.ts";
import { runPolicyTests, validatePolicy } from "../mod.ts";
import { loadPolicyFile, loadPolicyText } from "../policy-file/load.ts";

const ROOT = join(import.meta.dirname!, "..");
const filesIn = (folder: string, ending: string) =>
  readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(ending)).map((
    name,
  ) => join(ROOT, folder, name));
const PAGES = [join(ROOT, "README.md"), join(ROOT, "SECURITY.md"), ...filesIn("docs", ".md")];

const anchorsOf = (page: string) =>
  Array.from(
    Deno.readTextFileSync(page).matchAll(/^#+ (.+)$/gm),
    ([, title]) => title.toLowerCase().replace(/[^\w\- ]/g, "").replaceAll(" ", "-"),
  );

async function assertSound(document: Awaited<ReturnType<typeof loadPolicyFile>>, where: string) {
  assert.deepEqual(validatePolicy(document), [], where);
  assert.deepEqual((await runPolicyTests(document)).flatMap(({ mismatches }) => mismatches), [], where);
}

Deno.test("docs: every TypeScript example type-checks and runs", async () => {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--doc", ...PAGES, join(ROOT, "core/gate.ts")],
    cwd: ROOT,
  }).output();
  assert.ok(success, new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr));
});

Deno.test("docs: every policy is free of warnings and passes its own tests", async () => {
  // That page shows faults on purpose.
  for (const page of PAGES.filter((page) => !page.endsWith("diagnostics.md"))) {
    for (const [, text] of Deno.readTextFileSync(page).matchAll(/^```yaml\n([^]*?)^```/gm)) {
      await assertSound(await loadPolicyText(text, "tollgate.yaml"), page);
    }
  }
  for (const file of filesIn("examples", ".tollgate.yaml")) await assertSound(await loadPolicyFile(file), file);
});

Deno.test("docs: every link leads somewhere", () => {
  const broken = PAGES.flatMap((page) =>
    Array.from(Deno.readTextFileSync(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)).filter(
      ([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      },
    ).map(([link]) => `${page} ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("docs: the reference has a section for each kind of policy, and names each option", () => {
  const page = join(ROOT, "docs/policies.md");
  for (const { type, options } of Object.values(KINDS)) {
    assert.ok(anchorsOf(page).includes(type), type);
    for (const option of Object.keys(options.properties)) {
      assert.match(Deno.readTextFileSync(page), new RegExp(`[\` ]${option}[\`:]`));
    }
  }
});

/**
 * Runs a policy file's `tests:` with the rest of a project's tests, under `node --test` or `deno test`.
 *
 * @module
 */
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Rulebook, runPolicyTest } from "../core/policy/mod.ts";
import { loadFlatPolicy } from "./load.ts";

/**
 * Registers each test of a policy file, and of those that it extends, with `node:test`.
 *
 * ```ts ignore
 * import { testPolicy } from "@tollgate/tollgate/testing";
 *
 * testPolicy("tollgate.yaml");
 * ```
 *
 * @param path Relative to the working folder, or a `file:` URL.
 * @throws {PolicyFileError} when the policy has errors. A policy with no tests throws too, since it would pass unseen.
 */
export function testPolicy(path: string | URL): void {
  const { document, origins } = loadFlatPolicy(path);
  if (!document.tests?.length) throw new Error(`There are no tests in ${path}. List some under "tests:".`);
  const rulebook = new Rulebook(document);
  describe(String(path), () => {
    document.tests!.forEach((test, index) =>
      it(test.name, async () => {
        const { mismatches } = await runPolicyTest(rulebook, test);
        const { source, index: position } = origins.tests[index];
        const faults = mismatches.map(({ message }) => message).join(" ");
        if (mismatches.length > 0) assert.fail(`${faults} (${source}, tests[${position}])`);
      })
    );
  });
}

/**
 * Runs a policy file's `tests:` with the rest of a project's tests, under `node --test` or `deno test`.
 *
 * @module
 */
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { testsOf, writtenAt } from "../core/policy/mod.ts";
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
  const flat = loadFlatPolicy(path);
  const tests = testsOf(flat.document);
  if (tests.length === 0) throw new Error(`There are no tests in ${path}. List some under "tests:".`);
  describe(String(path), () => {
    for (const test of tests) {
      it(test.name, async () => {
        const faults = (await test.run()).mismatches.map(({ message }) => message);
        const { source, path: [list, index] } = writtenAt(flat, test.path);
        if (faults.length > 0) assert.fail(`${faults.join(" ")} (${source}, ${list}[${index}])`);
      });
    }
  });
}

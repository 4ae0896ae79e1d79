// Writes the files of a first policy. Nothing that exists is overwritten.
import { existsSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import type { CatalogueTool } from "../core/mod.ts";
import { UsageError, UserError } from "./command.ts";
import { draftPolicy } from "./draft/policy.ts";
import { saveCatalogue } from "./mcp/catalogue.ts";

export function checkNewPolicyPath(path: string): void {
  if (!/\.ya?ml$/i.test(path)) {
    throw new UsageError(`A new policy is YAML, so its name must end in .yaml, unlike ${path}.`);
  }
  if (!existsSync(dirname(path))) throw new UserError(`There is no folder ${dirname(path)}.`);
  if (existsSync(path)) {
    throw new UserError(`${path} already exists, and was left as it is. Name another file: tollgate init FILE`);
  }
}

export function writeNewPolicy(path: string, text: string): void {
  Deno.writeTextFileSync(path, text, { createNew: true });
}

function freeCataloguePath(policyPath: string): string {
  const stem = policyPath.slice(0, -basename(policyPath).length) + basename(policyPath).split(".")[0];
  for (let number = 1;; number++) {
    const path = `${stem}.tools${number === 1 ? "" : `-${number}`}.json`;
    if (!existsSync(path)) return path;
  }
}

/** Drafts a policy, and gives its catalogue's path. Unless that is given, the tools are saved beside the policy. */
export function writeDraft(
  path: string,
  tools: readonly CatalogueTool[],
  { cataloguePath, data }: { cataloguePath?: string; data?: string } = {},
): string {
  if (cataloguePath === undefined) saveCatalogue(cataloguePath = freeCataloguePath(path), tools);
  writeNewPolicy(path, draftPolicy(tools, relative(dirname(path), cataloguePath).replaceAll(sep, "/"), data));
  return cataloguePath;
}

import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Catalogue } from "./catalogue-checks.ts";
import { CatalogueError, loadCatalogue } from "./catalogue.ts";

const MAX_KEPT = 16;

/** Finds the catalogue that the file at `policyPath` names as `reference`, or says why it cannot be read. */
export type CatalogueSource = (reference: string, policyPath: string) => Catalogue | string;

function read(path: string): Catalogue | string {
  try {
    return new Catalogue(loadCatalogue(path));
  } catch (error) {
    if (error instanceof CatalogueError) return error.reason;
    throw error;
  }
}

/** What changes when the file does. Nothing for what is not a plain file: to read a pipe would be to wait. */
function versionOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? `${stats.mtimeMs} ${stats.size} ${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

/** Catalogues from the disk, each read again only once it has changed. */
export function diskCatalogues(): CatalogueSource {
  const kept = new Map<string, { version: string; catalogue: Catalogue | string }>();
  return (reference, policyPath) => {
    const path = resolve(dirname(policyPath), reference);
    const version = versionOf(path);
    if (version === undefined) return "There is no such file.";
    if (kept.get(path)?.version !== version) {
      if (kept.size >= MAX_KEPT) kept.clear();
      kept.set(path, { version, catalogue: read(path) });
    }
    return kept.get(path)!.catalogue;
  };
}

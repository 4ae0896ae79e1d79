/**
 * Reads a policy from a YAML or JSON file.
 *
 * @module
 */
import type { PolicyDocument } from "../core/policy/mod.ts";
import { loadPolicyFile } from "./load.ts";

export { PolicyFileError } from "./load.ts";

/**
 * Reads a policy file, with all that it extends written into it.
 *
 * ```ts ignore
 * import { Gate } from "@tollgate/tollgate";
 * import { loadPolicy } from "@tollgate/tollgate/file";
 *
 * const gate = new Gate(await loadPolicy("tollgate.yaml"));
 * ```
 *
 * @param path Relative to the working folder, or a `file:` URL such as `new URL("tollgate.yaml", import.meta.url)`.
 * @throws {PolicyFileError} with the file, line and column of every error, as `tollgate check` prints them.
 */
export const loadPolicy: (path: string | URL) => Promise<PolicyDocument> = loadPolicyFile;

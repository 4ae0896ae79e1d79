// Reads the files that a policy extends, through whatever the caller has for a disk.
import { accept, DOCUMENT_SCHEMA, type PolicyDocument, PolicyError, type PolicySource } from "../core/policy/mod.ts";
import type { FileText, ReadFile } from "./files.ts";
import { formatOf, MAX_POLICY_LENGTH, parsePolicy } from "./parse.ts";
import { locate, type Problem } from "./problem.ts";

/** An editor checks at every keystroke, and gives the same object for a file that has not changed. */
const parsedFiles = new WeakMap<FileText, PolicyDocument | string>();

/** A parent's document, or its first error with the line and column. */
function parseParent(text: string, path: string): PolicyDocument | string {
  const { roots: [root], problems } = parsePolicy(text, formatOf(path));
  let errors: Problem[] = problems;
  try {
    if (errors.length === 0) return accept(DOCUMENT_SCHEMA, root.value);
  } catch (error) {
    if (!(error instanceof PolicyError)) throw error;
    errors = error.diagnostics.map((diagnostic) => locate(root, diagnostic));
  }
  const lines = text.slice(0, errors[0].start).split(/\r\n?|\n/);
  const more = errors.length > 1 ? ` It has ${errors.length - 1} more.` : "";
  return `${path}:${lines.length}:${lines.at(-1)!.length + 1} has an error: ${errors[0].message}${more}`;
}

/** The source of the policy at `path`. It keeps each parent as first read, so make one for each load or check. */
export function sourceOf(path: string, readFile: ReadFile): PolicySource {
  const files = new Map<string, ReturnType<ReadFile>>();
  return {
    name: path,
    read(reference, from) {
      const latest = readFile(reference, from, MAX_POLICY_LENGTH);
      const file = files.get(latest.path) ?? latest;
      files.set(file.path, file);
      if ("code" in file) return `${file.path}: ${file.message}`;
      const document = parsedFiles.get(file) ?? parseParent(file.text, file.path);
      parsedFiles.set(file, document);
      return typeof document === "string" ? document : { name: file.path, document };
    },
  };
}

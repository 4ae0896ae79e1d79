/** A file's text, or why there is none. */
export type FileText = { text: string } | { code: "too-large" | "unreadable-file"; message: string };

/**
 * Reads the file that the one at `from` names as `reference`, and says where it is. The command line reads the disk, and
 * an editor its workspace, where paths are URIs. Giving the same object for an unchanged file saves parsing it again.
 */
export type ReadFile = (reference: string, from: string, maxBytes: number) => FileText & { path: string };

export function oversized(maxBytes: number): FileText {
  return { code: "too-large", message: `The file is over the limit of ${maxBytes / 2 ** 20} MiB.` };
}

/** The text of UTF-8 bytes, without any BOM. */
export function decodeFile(bytes: Uint8Array): FileText {
  try {
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    return { code: "unreadable-file", message: "The file is not UTF-8 text. Save it as UTF-8." };
  }
}

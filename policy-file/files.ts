/** A file's text, or why there is none. */
export type FileText = { text: string } | { code: "too-large" | "unreadable-file"; message: string };

/**
 * Reads the file that the one at `from` names as `reference`, and says where it is. The command line reads the disk, and
 * an editor its workspace, where paths are URIs. Giving the same object for an unchanged file saves parsing it again.
 */
export type ReadFile = (reference: string, from: string, maxBytes: number) => FileText & { path: string };

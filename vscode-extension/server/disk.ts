import { stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { readText } from "../../policy-file/read-text.ts";
import type { FileHost } from "../service/workspace-files.ts";

/** Files as a server outside a browser finds them. */
export const DISK: FileHost = {
  async version(uri): Promise<string | null> {
    try {
      const stats = await stat(fileURLToPath(uri));
      // To read a pipe would be to wait.
      return stats.isFile() ? `${stats.mtimeMs} ${stats.size} ${stats.ino}` : null;
    } catch {
      return null;
    }
  },
  read: (uri, maxBytes) => Promise.resolve(readText(fileURLToPath(uri), maxBytes)),
};

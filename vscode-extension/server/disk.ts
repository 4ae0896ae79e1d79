import { stat } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { readBeside } from "../../policy-file/read-text.ts";
import type { FileHost } from "../service/workspace-files.ts";

/** Files as a server outside a browser finds them. */
export const DISK: FileHost = {
  async version(uri): Promise<string | null> {
    try {
      const stats = await stat(fileURLToPath(uri));
      return stats.isFile() ? `${stats.mtimeMs} ${stats.size} ${stats.ino}` : "no plain file";
    } catch {
      return null;
    }
  },
  read: (uri, maxBytes) => Promise.resolve(readBeside(fileURLToPath(uri), "", maxBytes)),
};

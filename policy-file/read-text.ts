import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { decodeFile, type FileText, oversized, type ReadFile } from "./files.ts";

const REASONS: Record<string, string> = {
  ENOENT: "There is no such file.",
  ENOTDIR: "There is no such file.",
  EISDIR: "This is a folder, not a file.",
  EACCES: "There is no permission to read the file.",
};

/** A UTF-8 file's text, without its BOM, or why there is none. */
export function readText(path: string, maxBytes: number): FileText {
  try {
    const stats = statSync(path);
    // Reading a device might never end.
    if (stats.isCharacterDevice() || stats.isBlockDevice()) {
      return { code: "unreadable-file", message: "This is a device, not a file." };
    }
    return stats.size > maxBytes ? oversized(maxBytes) : decodeFile(readFileSync(path));
  } catch (error) {
    const { code = "", message } = error as Error & { code?: string };
    return { code: "unreadable-file", message: REASONS[code] ?? message };
  }
}

/** Reads from the disk, starting at the folder of the file that names it. */
export const readBeside: ReadFile = (reference, from, maxBytes) => {
  // A policy that was written on Windows means the same elsewhere.
  const path = resolve(dirname(from), reference.replaceAll("\\", "/"));
  // To read a pipe would be to wait.
  if (isPipe(path)) return { path, code: "unreadable-file", message: "This is a pipe, not a file." };
  return { ...readText(path, maxBytes), path };
};

function isPipe(path: string): boolean {
  try {
    return statSync(path).isFIFO();
  } catch {
    return false;
  }
}

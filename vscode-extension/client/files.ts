// Reads the files that policies name, for the server.
import { FileType, Uri, workspace } from "vscode";
import type { BaseLanguageClient } from "vscode-languageclient";
import { decodeFile, type FileText, oversized } from "../../policy-file/files.ts";

async function versionOf(uri: string): Promise<string | null> {
  try {
    const { type, mtime, size } = await workspace.fs.stat(Uri.parse(uri));
    return type & FileType.File ? `${mtime} ${size}` : null;
  } catch {
    return null;
  }
}

async function read(uri: Uri, maxBytes: number): Promise<FileText> {
  try {
    const { size } = await workspace.fs.stat(uri);
    return size > maxBytes ? oversized(maxBytes) : decodeFile(await workspace.fs.readFile(uri));
  } catch (error) {
    return { code: "unreadable-file", message: (error as Error).message };
  }
}

export function serveFiles(client: BaseLanguageClient): void {
  client.onRequest("tollgate/version", ({ uri }: { uri: string }) => versionOf(uri));
  client.onRequest(
    "tollgate/read",
    ({ uri, maxBytes }: { uri: string; maxBytes: number }) => read(Uri.parse(uri), maxBytes),
  );
}

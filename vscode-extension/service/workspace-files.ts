// The files that policies name. An editor can only fetch them asynchronously, while a check reads them synchronously.
import type { FileText, ReadFile } from "../../policy-file/files.ts";

/** Where files come from: the disk or, in a browser, the editor. */
export interface FileHost {
  /** Something that changes whenever the file does, or nothing if there is no such file. */
  version(uri: string): Promise<string | null>;
  read(uri: string, maxBytes: number): Promise<FileText>;
}

interface Kept {
  version: string | null;
  file: ReturnType<ReadFile>;
}

const MISSING: FileText = { code: "unreadable-file", message: "There is no such file." };

/** The URI that the file at `from` means by `reference`. It stays on the same host, whatever the reference says. */
export function resolveUri(reference: string, from: string): string {
  const [, origin, folder] = from.match(/^([^:]*:(?:\/\/[^/]*)?)([^?#]*\/)?/) ?? [];
  const path = reference.replaceAll("\\", "/").replace(/^(?=[a-z]:\/)/i, "/").replace(/\/+/g, "/");
  const escaped = path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return origin + new URL(escaped, `any://host${folder?.[0] === "/" ? folder : "/"}`).pathname;
}

/** Keeps each file that was asked for, until it changes. */
export class WorkspaceFiles {
  readonly #host: FileHost;
  readonly #kept = new Map<string, Kept>();

  constructor(host: FileHost) {
    this.#host = host;
  }

  /** Runs `work`, and again for as long as it asks for files that had yet to be fetched. */
  async using<Result>(work: (read: ReadFile) => Result | Promise<Result>): Promise<Result> {
    for (;;) {
      const wanted = new Map<string, number>();
      const result = await work((reference, from, maxBytes) => {
        const path = resolveUri(reference, from);
        if (!this.#kept.has(path)) wanted.set(path, maxBytes);
        return this.#kept.get(path)?.file ?? { ...MISSING, path };
      });
      if (wanted.size === 0) return result;
      await Promise.all([...wanted].map(([path, maxBytes]) => this.#fetch(path, maxBytes)));
    }
  }

  /** Drops the files that have changed, and says whether there were any. */
  async dropChanged(): Promise<boolean> {
    const dropped = await Promise.all(
      [...this.#kept].map(async ([path, { version }]) =>
        await this.#host.version(path) !== version && this.#kept.delete(path)
      ),
    );
    return dropped.includes(true);
  }

  async #fetch(path: string, maxBytes: number): Promise<void> {
    const version = await this.#host.version(path);
    const file = version === null ? MISSING : await this.#host.read(path, maxBytes);
    this.#kept.set(path, { version, file: { ...file, path } });
  }
}

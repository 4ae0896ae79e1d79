import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { PolicyDocument } from "../core/policy/mod.ts";
import { loadPolicyText, readPolicyText } from "./load.ts";
import { readBeside } from "./read-text.ts";

/** Changes whenever the file at the path does, or another takes its place. */
function stampOf(path: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch {
    return "missing";
  }
}

/** A policy file for a process that outlives it: it can tell when the file, or any that it extends, has changed. */
export class TrackedPolicy {
  /** The text of each file that the last load read, by its absolute path. */
  readonly texts: Map<string, string> = new Map();
  /** Of every file that the last load tried, so that one which was missing is noticed when it appears. */
  readonly #stamps = new Map<string, string>();

  constructor(readonly path: string) {}

  /** As `loadPolicyFile`. */
  // deno-lint-ignore require-await -- a fault is a rejection, never a throw
  async load(): Promise<PolicyDocument> {
    this.texts.clear();
    this.#stamps.clear();
    this.#stamp(resolve(this.path));
    const text = readPolicyText(this.path);
    this.texts.set(resolve(this.path), text);
    return loadPolicyText(text, this.path, (reference, from, maxBytes) => {
      this.#stamp(resolve(dirname(from), reference));
      const file = readBeside(reference, from, maxBytes);
      if ("text" in file && !this.texts.has(file.path)) this.texts.set(file.path, file.text);
      return file;
    });
  }

  /** Called before the file is first read, so that a save during the load counts as a change. */
  #stamp(path: string): void {
    if (!this.#stamps.has(path)) this.#stamps.set(path, stampOf(path));
  }

  /** The state of those files now. */
  fingerprint(): string {
    return [...this.#stamps.keys()].map(stampOf).join(" ");
  }

  /** Their state at the last load. */
  get loaded(): string {
    return [...this.#stamps.values()].join(" ");
  }

  isStale(): boolean {
    return this.fingerprint() !== this.loaded;
  }
}

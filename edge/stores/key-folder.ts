import { expiryOf } from "./sealed-holds.ts";

/** Runs `act`, and gives nothing if its file is not there. Another process may have removed it. */
function unlessGone<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

/** The keys of a local database's sealed holds, a file each, in a folder beside it. */
export class KeyFolder {
  readonly #path: string;

  constructor(databasePath: string) {
    this.#path = `${databasePath}-holds`;
  }

  readonly find = (name: string): string | undefined =>
    unlessGone(() => Deno.readTextFileSync(`${this.#path}/${name}`));

  keep(name: string, key: string): void {
    Deno.mkdirSync(this.#path, { recursive: true, mode: 0o700 });
    Deno.writeTextFileSync(`${this.#path}/${name}`, key, { mode: 0o600 });
  }

  destroy(name: string): void {
    unlessGone(() => Deno.removeSync(`${this.#path}/${name}`));
  }

  /** Destroys the keys of expired holds, and so also those that a killed process left behind. */
  sweep(now: number): void {
    for (const { name } of unlessGone(() => [...Deno.readDirSync(this.#path)]) ?? []) {
      if (expiryOf(name) <= now) this.destroy(name);
    }
  }
}

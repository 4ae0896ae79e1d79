import { Sealer } from "../../adapters/mcp/sealer.ts";
import type { Store } from "../../core/ledger/mod.ts";
import { type Grant, isDue, type NewGrant, refresh, REFRESH_TIMEOUT_MS } from "./grant.ts";
import { type Credentials, UpstreamFailure } from "./upstream.ts";

/** Long enough for a refresh and the write after it. Only a process that has died lets its lease run out. */
const LEASE_MS = REFRESH_TIMEOUT_MS + 5_000;
const POLL_MS = 50;
/** How long a process goes by what it last read, and so how long a logout takes to reach it. */
const REMEMBERED_MS = 5_000;

/** A stored grant as one process last saw it. It holds no promise, so a Worker's requests can share it. */
export interface LoginMemory {
  sealed?: string;
  /** Absent when there is none, or it was sealed under another key or for another address. */
  grant?: Grant;
  read_ms?: number;
}

export interface LoginOptions {
  store: Store;
  /** What grants are sealed under. It must not be kept in the store. */
  secret: string;
  /** The server's name and address in `mcp_servers`. */
  server: string;
  url: string;
  /** The options with which `tollgate mcp login` reaches this store. */
  readonly flags: string;
}

/** One workspace's OAuth login at one MCP server. Any number of processes may share it, and one refreshes it for all. */
export class Login implements Credentials {
  readonly #options: LoginOptions;
  readonly #memory: LoginMemory;
  readonly #sealer: Sealer;

  constructor(options: LoginOptions, memory: LoginMemory = {}) {
    this.#options = options;
    this.#memory = memory;
    // A key of its own, so that no cursor which a client sends can be opened as a grant, or the reverse.
    this.#sealer = new Sealer(`login ${options.secret}`);
  }

  get advice(): string {
    const cause = this.#memory.sealed === undefined ? "It wants a login" : "The login has expired. It wants a new one";
    return `${cause}, which a person gives with: tollgate mcp login ${this.#options.server} ${this.#options.flags}`;
  }

  /** Stores a new grant, or with none removes the present one. Resolves with whether there was one. */
  async set(grant?: NewGrant): Promise<boolean> {
    const { store, server } = this.#options;
    const sealed = grant && this.#sealer.encrypt(JSON.stringify({ ...grant, issued_ms: Date.now() }));
    const { existed } = await store.apply({ op: "set_login", now: Date.now(), server, sealed });
    this.#note({ sealed });
    return existed;
  }

  async token(refused?: { token?: string }): Promise<string | undefined> {
    const { store, server } = this.#options;
    const memory = this.#memory;
    if (refused || Date.now() - (memory.read_ms ?? 0) > REMEMBERED_MS) {
      this.#note(await store.apply({ op: "get_login", now: Date.now(), server }));
    }
    const { sealed, grant } = memory;
    if (!grant?.refresh_token) return grant?.access_token;
    const isRefused = refused?.token === grant.access_token;
    if (!isRefused && !isDue(grant, Date.now())) return grant.access_token;
    try {
      await this.#renew(sealed!, grant);
    } catch (error) {
      // A token that is only due may well have some life left.
      if (isRefused) throw error;
    }
    return memory.grant?.access_token;
  }

  /** Refreshes the grant, or waits for whoever does. A refresh token that is spent twice ends the login. */
  async #renew(sealed: string, grant: Grant): Promise<void> {
    const { store, server } = this.#options;
    for (const deadline = Date.now() + 2 * LEASE_MS; Date.now() < deadline;) {
      const lease = await store.apply({ op: "lease_login", now: Date.now(), server, sealed, lease_ms: LEASE_MS });
      if (lease.sealed !== sealed) return this.#note(lease);
      if (lease.leased) return this.#refresh(sealed, grant);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    }
    throw new UpstreamFailure("The MCP server's token could not be refreshed in time.");
  }

  async #refresh(sealed: string, grant: Grant): Promise<void> {
    const { store, server } = this.#options;
    let renewed = sealed;
    try {
      renewed = this.#sealer.encrypt(JSON.stringify(await refresh(grant)));
    } finally {
      this.#note(await store.apply({ op: "renew_login", now: Date.now(), server, sealed, renewed }));
    }
  }

  #note({ sealed }: { sealed?: string }): void {
    const text = sealed && this.#sealer.decrypt(sealed);
    const grant: Grant | undefined = text ? JSON.parse(text) : undefined;
    Object.assign(this.#memory, { sealed, grant: grant?.url === this.#options.url ? grant : undefined });
    this.#memory.read_ms = Date.now();
  }
}

// OAuth grants for MCP servers. The gateway seals each one, so the ledger never holds a token that it could read.
import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";

export interface LoginRows {
  /** By the server's name. Until `leased_until_ms`, one process alone may spend the refresh token. */
  login: { sealed: string; leased_until_ms?: number };
}

export interface LoginCommands {
  get_login: { command: { server: string }; reply: { sealed?: string } };
  /** A person logs in or, with no `sealed`, out. */
  set_login: { command: { server: string; sealed?: string }; reply: { existed: boolean } };
  /** Asks for the sole right to renew `sealed`. The reply has the present grant, which another may have renewed. */
  lease_login: {
    command: { server: string; sealed: string; lease_ms: number };
    reply: { leased: boolean; sealed?: string };
  };
  /** Ends a lease. It changes nothing if a person has logged in or out meanwhile. */
  renew_login: { command: { server: string; sealed: string; renewed: string }; reply: { sealed?: string } };
}

export function getLogin({ tables }: Books, { server }: { server: string }): Reply<"get_login"> {
  return { sealed: tables.get("login", server)?.sealed };
}

export function setLogin(books: Books, { server, sealed }: Command<"set_login">): Reply<"set_login"> {
  const existed = books.tables.get("login", server) !== undefined;
  if (sealed !== undefined) books.tables.put("login", server, { sealed });
  else if (existed) books.tables.delete("login", server);
  else return { existed };
  const change = sealed === undefined ? "logged_out" : "logged_in";
  books.record("login", { server_name: server, change, timestamp_ms: books.now });
  return { existed };
}

export function leaseLogin(books: Books, { server, sealed, lease_ms }: Command<"lease_login">): Reply<"lease_login"> {
  const row = books.tables.get("login", server);
  const leased = row?.sealed === sealed && (row.leased_until_ms ?? 0) <= books.now;
  if (leased) books.tables.put("login", server, { sealed, leased_until_ms: books.now + lease_ms });
  return { leased, sealed: row?.sealed };
}

export function renewLogin(books: Books, { server, sealed, renewed }: Command<"renew_login">): Reply<"renew_login"> {
  if (getLogin(books, { server }).sealed === sealed) books.tables.put("login", server, { sealed: renewed });
  return getLogin(books, { server });
}

// OAuth grants for MCP servers. The gateway seals each one, so the ledger never holds a token that it could read.
import type { Books, Rules } from "./books.ts";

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

function getLogin({ tables }: Books, { server }: { server: string }): { sealed?: string } {
  return { sealed: tables.get("login", server)?.sealed };
}

export const LOGIN_RULES: Rules<LoginCommands> = {
  get_login: getLogin,

  set_login(books, { server, sealed }) {
    const existed = books.tables.get("login", server) !== undefined;
    if (sealed !== undefined) books.tables.put("login", server, { sealed });
    else if (existed) books.tables.delete("login", server);
    else return { existed };
    const change = sealed === undefined ? "logged_out" : "logged_in";
    books.record("login", { server_name: server, change, timestamp_ms: books.now });
    return { existed };
  },

  lease_login(books, { server, sealed, lease_ms }) {
    const row = books.tables.get("login", server);
    const leased = row?.sealed === sealed && (row.leased_until_ms ?? 0) <= books.now;
    if (leased) books.tables.put("login", server, { sealed, leased_until_ms: books.now + lease_ms });
    return { leased, sealed: row?.sealed };
  },

  renew_login(books, { server, sealed, renewed }) {
    if (getLogin(books, { server }).sealed === sealed) books.tables.put("login", server, { sealed: renewed });
    return getLogin(books, { server });
  },
};

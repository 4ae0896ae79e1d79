import type { Connection } from "vscode-languageserver";
import { serve } from "./server.ts";

/** Serves the extension's own client. That reads the files, since only it can reach a workspace that is on no disk. */
export function serveEditor(connection: Connection): void {
  serve(connection, "", {
    version: (uri) => connection.sendRequest("tollgate/version", { uri }),
    read: (uri, maxBytes) => connection.sendRequest("tollgate/read", { uri, maxBytes }),
  });
}

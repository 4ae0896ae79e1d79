// The server that the extension starts on the desktop, or on a remote machine.
import { createConnection } from "vscode-languageserver/node";
import { serveEditor } from "./editor-files.ts";

serveEditor(createConnection());

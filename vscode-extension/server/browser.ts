// The server that the extension starts in a browser, as a worker.
import { BrowserMessageReader, BrowserMessageWriter, createConnection } from "vscode-languageserver/browser";
import { serveEditor } from "./editor-files.ts";

const port = self as unknown as Worker;

serveEditor(createConnection(new BrowserMessageReader(port), new BrowserMessageWriter(port)));

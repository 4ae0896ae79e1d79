import {
  type ClientCapabilities,
  type Connection,
  type Location,
  LSPErrorCodes,
  ResponseError,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { ToolCall } from "../../core/mod.ts";
import { REVEAL_COMMAND } from "../service/decisions.ts";
import { LanguageService } from "../service/language-service.ts";
import { type FileHost, WorkspaceFiles } from "../service/workspace-files.ts";

const POLL_MS = 1000;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  completionProvider: { triggerCharacters: ['"', "'"] },
  hoverProvider: true,
  codeActionProvider: { codeActionKinds: ["quickfix"] },
  documentSymbolProvider: { label: "Tollgate" },
  codeLensProvider: {},
  executeCommandProvider: { commands: [REVEAL_COMMAND, "tollgate.listTools", "tollgate.decide"] },
};

/** Publishes each changed document's diagnostics, once the edits that have already arrived are applied. */
function publisher(connection: Connection, documents: TextDocuments<TextDocument>, service: LanguageService) {
  const waiting = new Set<string>();
  const publish = async (uri: string): Promise<void> => {
    waiting.delete(uri);
    const document = documents.get(uri);
    const version = document?.version;
    const diagnostics = document ? await service.diagnostics(document) : [];
    if (documents.get(uri)?.version === version) await connection.sendDiagnostics({ uri, version, diagnostics });
  };
  return ({ uri }: TextDocument): void => {
    if (waiting.has(uri)) return;
    waiting.add(uri);
    setTimeout(() => publish(uri).catch((error) => connection.console.error(`Cannot check ${uri}: ${error.stack}`)));
  };
}

/** Serves the language service on a connection. `manualUrl` is where `docs/diagnostics.md` can be opened. */
export function serve(connection: Connection, manualUrl: string, host: FileHost): void {
  const files = new WorkspaceFiles(host);
  const service = new LanguageService({ files, manualUrl });
  const documents = new TextDocuments(TextDocument);
  const publishSoon = publisher(connection, documents, service);
  let client: ClientCapabilities = {};

  const on = <Params extends { textDocument: { uri: string } }, Result>(
    feature: (document: TextDocument, params: Params) => Result,
  ) =>
  (params: Params): Result | null => {
    const document = documents.get(params.textDocument.uri);
    return document ? feature(document, params) : null;
  };

  connection.onInitialize(({ capabilities }) => {
    client = capabilities;
    return { capabilities: CAPABILITIES, serverInfo: { name: "tollgate" } };
  });
  // Editors watch only the opened folders, and miss a folder's renaming, so the few files that matter are polled.
  connection.onInitialized(async () => {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (!await files.dropChanged()) continue;
      service.forget();
      documents.all().forEach(publishSoon);
    }
  });
  documents.onDidChangeContent(({ document }) => publishSoon(document));
  documents.onDidClose(({ document }) => publishSoon(document));

  connection.onCompletion(
    on((document, { position }) =>
      service.complete(document, position, client.textDocument?.completion?.completionItem?.snippetSupport === true)
    ),
  );
  connection.onHover(on((document, { position }) => service.hover(document, position)));
  connection.onCodeAction(on((document, { range }) => service.quickFixes(document, range)));
  connection.onDocumentSymbol(on((document) => service.outline(document)));
  connection.onCodeLens(on((document) => service.codeLenses(document)));
  connection.onExecuteCommand(({ command, arguments: [target, call] = [] }) => {
    if (command === REVEAL_COMMAND) {
      const { uri, range } = target as Location;
      return connection.window.showDocument({ uri, selection: range, takeFocus: true });
    }
    const document = documents.get(target);
    if (command === "tollgate.listTools") return document ? service.tools(document) : null;
    if (!document) return new ResponseError(LSPErrorCodes.RequestFailed, "This file holds no policy.");
    return service.tryCall(document, call as ToolCall)
      .catch((error) => new ResponseError(LSPErrorCodes.RequestFailed, error.message));
  });

  documents.listen(connection);
  connection.listen();
}

import {
  type ClientCapabilities,
  CodeLensRefreshRequest,
  type Connection,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { POLICY_FILE_GLOB } from "../../policy-file/file-name.ts";
import { TOKEN_TYPES } from "../service/expressions/tokens.ts";
import { LanguageService } from "../service/language-service.ts";
import { type FileHost, WorkspaceFiles } from "../service/workspace-files.ts";
import { serveCommands } from "./commands.ts";

const POLL_MS = 1000;

const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  completionProvider: { triggerCharacters: ['"', "'", "."] },
  hoverProvider: true,
  definitionProvider: true,
  codeActionProvider: { codeActionKinds: ["quickfix"] },
  documentSymbolProvider: { label: "Tollgate" },
  codeLensProvider: { resolveProvider: true },
  semanticTokensProvider: {
    // VS Code takes a file's tokens from one provider alone, and a script's must stay its language's.
    documentSelector: [{ pattern: POLICY_FILE_GLOB }],
    legend: { tokenTypes: [...TOKEN_TYPES], tokenModifiers: [] },
    full: true,
  },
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

/**
 * Serves the language service on a connection.
 *
 * @param manualUrl Where `docs/diagnostics.md` can be opened, unless the client's `initializationOptions` have their own.
 * @param host Reads the files that policies name.
 */
export function serve(connection: Connection, manualUrl: string, host: FileHost): void {
  const setting = { files: new WorkspaceFiles(host), manualUrl };
  const service = new LanguageService(setting);
  const documents = new TextDocuments(TextDocument);
  const publishSoon = publisher(connection, documents, service);
  const commands = serveCommands(connection, documents, service);
  let client: ClientCapabilities = {};

  const on = <Params extends { textDocument: { uri: string } }, Result>(
    feature: (document: TextDocument, params: Params) => Result,
  ) =>
  (params: Params): Result | null => {
    const document = documents.get(params.textDocument.uri);
    return document ? feature(document, params) : null;
  };

  // Editors watch only the opened folders, and miss a folder's renaming, so the few files that matter are polled.
  async function poll(): Promise<void> {
    try {
      if (!await service.refresh()) return;
      documents.all().forEach(publishSoon);
      if (client.workspace?.codeLens?.refreshSupport) await connection.sendRequest(CodeLensRefreshRequest.type);
    } finally {
      setTimeout(poll, POLL_MS);
    }
  }

  connection.onInitialize(({ capabilities, initializationOptions }) => {
    client = capabilities;
    setting.manualUrl = initializationOptions?.manualUrl ?? manualUrl;
    return {
      capabilities: { ...CAPABILITIES, executeCommandProvider: { commands } },
      serverInfo: { name: "tollgate" },
    };
  });
  connection.onInitialized(poll);
  documents.onDidChangeContent(({ document }) => publishSoon(document));
  documents.onDidClose(({ document }) => publishSoon(document));

  connection.onCompletion(
    on((document, { position }) =>
      service.complete(document, position, client.textDocument?.completion?.completionItem?.snippetSupport === true)
    ),
  );
  connection.onHover(on((document, { position }) => service.hover(document, position)));
  connection.onDefinition(on((document, { position }) => service.definition(document, position)));
  connection.onCodeAction(on((document, { range }) => service.quickFixes(document, range)));
  connection.onDocumentSymbol(on((document) => service.outline(document)));
  connection.languages.semanticTokens.on((params) =>
    on((document) => service.colours(document))(params) ?? { data: [] }
  );
  connection.onCodeLens(on((document) => service.codeLenses(document)));
  connection.onCodeLensResolve(async (lens) => {
    const document = documents.get(lens.data?.uri);
    return document ? { ...lens, command: await service.impact.lens(document, lens.data) } : lens;
  });

  documents.listen(connection);
  connection.listen();
}

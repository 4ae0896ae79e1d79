// @ts-nocheck: tests are untyped
import { TextDocument } from "vscode-languageserver-textdocument";
import { LanguageService } from "../../vscode-extension/service/language-service.ts";
import { WorkspaceFiles } from "../../vscode-extension/service/workspace-files.ts";

export const TOOLS = [
  { name: "read_file", description: "Reads a file.", inputSchema: object({ path: { type: "string" } }, ["path"]) },
  {
    name: "read_page",
    description: "See ![x](https://example.com/x.png)",
    inputSchema: object({ url: { type: "string" } }),
  },
  {
    name: "sql_query",
    description: "Runs a query.",
    inputSchema: object({
      query: { type: "string", description: "The SQL text." },
      limit: { type: "integer" },
      options: object({ region: { type: "string" } }),
      files: { type: "array", items: object({ path: { type: "string" } }) },
    }, ["query", "limit"]),
    outputSchema: object({ rows: { type: "array", items: object({ mail: { type: "string" } }) } }),
  },
];

function object(properties, required?) {
  return { type: "object", properties, required };
}

/** A service whose project holds `tools.json` and these files, by name. */
export function serviceWith(texts = {}) {
  const textOf = (uri) => ({ "tools.json": JSON.stringify(TOOLS), ...texts })[uri.replace("file:///project/", "")];
  const files = new WorkspaceFiles({
    version: (uri) => Promise.resolve(textOf(uri) ?? null),
    read: (uri) => Promise.resolve({ text: textOf(uri) }),
  });
  return new LanguageService({ files, manualUrl: "file:///manual.md" });
}

export const service = serviceWith();

export const YAML = "tollgate.yaml";
export const JSON_FILE = "a.tollgate.json";
export const TS = "agent.ts";
export const IMPORT = 'import { Gate, GovernanceMode, GovernancePolicy } from "@tollgate/tollgate";\n';

export const open = (name, text) => TextDocument.create(`file:///project/${name}`, "", 1, text);

/** A document whose text marks ranges with « and », and those ranges. */
export function marked(name, text) {
  const document = open(name, text.replace(/[«»]/g, ""));
  const ranges = [...text.matchAll(/«([^»]*)»/g)].map(({ index, 1: inside }, count) => {
    const start = index - 2 * count;
    return { start: document.positionAt(start), end: document.positionAt(start + inside.length) };
  });
  return { document, ranges };
}

/** A document whose text marks the cursor with ¦, and that position. */
export function withCursor(name, text) {
  const document = open(name, text.replace("¦", ""));
  return { document, position: document.positionAt(text.indexOf("¦")) };
}

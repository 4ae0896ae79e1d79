import { stdin, stdout } from "node:process";
import { createConnection } from "vscode-languageserver/node";
import { DISK } from "../vscode-extension/server/disk.ts";
import { serve } from "../vscode-extension/server/server.ts";
import { defineCommand } from "./command.ts";

export default defineCommand({
  usage: [""],
  details: "An editor starts this, for policy files and for TypeScript and JavaScript. docs/editor.md shows how.",
  // Many editors add these to any language server's command line.
  options: {
    stdio: { description: "Talk over standard input and output, as it always does" },
    clientProcessId: { value: "PID", description: "End when this process does" },
  },
  run(): void {
    serve(createConnection(stdin, stdout), new URL("../docs/diagnostics.md", import.meta.url).href, DISK);
  },
});

// The server that the extension starts. Its transport, and where the manual is, come from the command line.
import { argv } from "node:process";
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./server.ts";

serve(createConnection(), argv[2]);

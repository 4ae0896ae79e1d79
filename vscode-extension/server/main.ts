// The server that the extension starts. Its transport, and where the manual is, come from the command line.
import { argv } from "node:process";
import { createConnection } from "vscode-languageserver/node";
import { DISK } from "./disk.ts";
import { serve } from "./server.ts";

serve(createConnection(), argv[2], DISK);

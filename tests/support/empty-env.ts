// Some packages (the YAML parser, LangChain) look for debugging switches in the environment. Under plain `deno test`,
// which may not read it, a file that imports this first gives them an empty one.
import process from "node:process";

if (Deno.permissions.querySync({ name: "env" }).state !== "granted") process.env = {};

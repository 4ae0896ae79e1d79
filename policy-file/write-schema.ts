// Writes the JSON Schema that ships beside this file.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { execPath } from "node:process";
import { policyJsonSchema } from "./json-schema.ts";

const path = `${import.meta.dirname}/tollgate.schema.json`;
writeFileSync(path, policyJsonSchema());
spawnSync(execPath, ["fmt", "--quiet", path], { stdio: "inherit" });

import type { Pack } from "../language.ts";
import { cloud } from "./cloud.ts";
import { database } from "./database.ts";
import { disk } from "./disk.ts";
import { files } from "./files.ts";
import { gate } from "./gate.ts";
import { git } from "./git.ts";
import { publishing } from "./publishing.ts";
import { secrets } from "./secrets.ts";
import { remote, system } from "./system.ts";

export type PackName =
  | "files"
  | "disk"
  | "git"
  | "secrets"
  | "remote"
  | "cloud"
  | "database"
  | "publishing"
  | "system"
  | "gate";

/** The built-in rules, by pack. Each has examples in tests/core/shell/pack-examples.ts, which no Worker need carry. */
export const PACKS: Readonly<Record<PackName, Pack>> = {
  files,
  disk,
  git,
  secrets,
  remote,
  cloud,
  database,
  publishing,
  system,
  gate,
};

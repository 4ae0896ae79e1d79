import type { Pack } from "../language.ts";
import { disk, files, gate, secrets } from "./files.ts";
import { git } from "./git.ts";
import { cloud, database, publishing } from "./services.ts";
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

/** The built-in rules, by pack. */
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

import { disk, files, gate, secrets } from "./files.ts";
import { git } from "./git.ts";
import { cloud, database, publishing } from "./services.ts";
import { remote, system } from "./system.ts";

/** The built-in rules, by pack. */
export const PACKS = { files, disk, git, secrets, remote, cloud, database, publishing, system, gate };

export type PackName = keyof typeof PACKS;

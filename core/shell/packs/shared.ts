import type { ShellChoice, ShellPattern } from "../language.ts";

/** Asking for help, or for what would happen, changes nothing. */
export const rehearsal = (...flags: string[]): ShellPattern => ({
  flags: ["--help", "--dry-run", "--dryrun", ...flags],
});

/** The same, or working in a throwaway repository. */
export const harmlessGit = (...flags: string[]): ShellChoice => ({
  any: [rehearsal("-h", ...flags), { in: ["temporary"] }],
});

/** A request that stays on this machine. */
export const LOOPBACK: ShellPattern = {
  operands: ["localhost[:/]*", "127.0.0.1[:/]*", "http://localhost[:/]*", "http://127.0.0.1[:/]*", "file://*"],
};

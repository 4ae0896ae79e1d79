/** The lines that name a file in OpenAI's patch format, and in a unified diff. */
const NAMING_LINES =
  /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):([^\n]*)|^--- (?:a\/)?([^\t\n]*)(?:\t[^\n]*)?\n\+\+\+ (?:b\/)?([^\t\n]*)/gm;

/** The files that a patch changes. */
export function patchedFiles(patch: string): string[] {
  return [...patch.matchAll(NAMING_LINES)].flatMap((match) => match.slice(1)).flatMap((path) => path?.trim() || [])
    .filter((path) => path !== "/dev/null");
}

const MAX_ESCAPE_LAYERS = 4;

interface Resolved {
  /** What the path starts from: `/`, a drive, a scheme, a home folder, or nothing for a relative path. */
  anchor: string;
  segments: string[];
}

function resolve(path: string, separator = /[/\\]/): Resolved {
  const anchor = path.match(/^(?:[a-z][a-z\d+.-]*:[/\\]?|~[^/\\]*|\\\\|[/\\])/i)?.[0] ?? "";
  const segments: string[] = [];
  for (const segment of path.slice(anchor.length).split(separator)) {
    if (segment === "" || segment === ".") continue;
    if (segment !== "..") segments.push(segment);
    else if (segments.length > 0 && segments.at(-1) !== "..") segments.pop();
    else segments.push("..");
  }
  return { anchor: anchor.replaceAll("\\", "/").toLowerCase(), segments };
}

function contains(root: Resolved, { anchor, segments }: Resolved): boolean {
  return anchor === root.anchor && root.segments.every((segment, index) => segment === segments[index]) &&
    segments[root.segments.length] !== "..";
}

function unescaped(path: string): string {
  return path.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get("")!);
}

/**
 * Tests whether a path stays inside one of the roots. The tool may or may not decode escapes or take a backslash for a
 * separator, so the path must stay inside however it is read.
 */
export function pathTest(roots: readonly string[]): (path: string) => boolean {
  const resolved = roots.map((root) => resolve(root));
  const isInside = (path: Resolved): boolean => resolved.some((root) => contains(root, path));
  return (given) => {
    let path = given;
    for (let layer = 0; layer <= MAX_ESCAPE_LAYERS; layer++) {
      if (path.includes("\0") || !isInside(resolve(path))) return false;
      if (path.includes("..") && /^[^\\]*\//.test(path) && !isInside(resolve(path, /\//))) return false;
      const next = unescaped(path);
      if (next === path) return true;
      path = next;
    }
    return false;
  };
}

import { decodePercents } from "../percent.ts";

const MAX_ESCAPE_LAYERS = 4;

interface Resolved {
  /** What the path starts from: `/`, a drive, a scheme, a home folder, or nothing for a relative path. */
  anchor: string;
  segments: string[];
}

/** One way of reading a path: where it may start from, and what parts it. */
const WINDOWS = { anchor: /^(?:[a-z][a-z\d+.-]*:[/\\]?|~[^/\\]*|\\\\|[/\\])/i, separator: /[/\\]/ };
const POSIX = { anchor: /^(?:[a-z][a-z\d+.-]*:\/?|~[^/]*|\/)/i, separator: /\// };

function resolve(path: string, { anchor: start, separator }: typeof POSIX): Resolved {
  const anchor = path.match(start)?.[0] ?? "";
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

/**
 * Tests whether a path stays inside one of the roots. The tool may or may not decode escapes or take a backslash for a
 * separator, so the path must stay inside however it is read.
 */
export function pathTest(roots: readonly string[]): (path: string) => boolean {
  const tests = roots.map((root) => {
    const isWindows = /^[a-z]:|\\/i.test(root);
    const readings = (isWindows ? [WINDOWS] : [WINDOWS, POSIX]).map((style) => ({ style, root: resolve(root, style) }));
    return (path: string) => readings.every(({ style, root }) => contains(root, resolve(path, style)));
  });
  return (given) => {
    let path = given;
    for (let layer = 0; layer <= MAX_ESCAPE_LAYERS; layer++) {
      if (path.includes("\0") || !tests.some((isInside) => isInside(path))) return false;
      const next = decodePercents(path);
      if (next === path) return true;
      path = next;
    }
    return false;
  };
}

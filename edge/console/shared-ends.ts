/** How many characters two texts have in common at their start and, beyond those, at their end. */
export function sharedEnds(was: string, now: string): [start: number, end: number] {
  const shortest = Math.min(was.length, now.length);
  let [start, end] = [0, 0];
  while (start < shortest && was[start] === now[start]) start++;
  while (start + end < shortest && was.at(-1 - end) === now.at(-1 - end)) end++;
  return [start, end];
}

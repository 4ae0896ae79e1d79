/** Edits between two words, counting a swap of neighbours as one. */
function editDistance(a: string, b: string): number {
  let twoAbove: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? twoAbove[j - 1] + 1 : Infinity;
      row.push(Math.min(row[j] + 1, above[j + 1] + 1, above[j] + (a[i] === b[j] ? 0 : 1), swap));
    }
    [twoAbove, above] = [above, row];
  }
  return above[b.length];
}

const bare = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, "").replace(/ies$/, "ys");

const OPPOSITES = [[/allow|permit|white/i, /block|den[yi]|forbid|black|disallow|exclud/i], [/^min/i, /^max/i], [
  /within|inside/i,
  /outside/i,
]];

const NEGATION = /(?<![a-z])(no[nt]?|except|exclud|exempt|ignor|skip|without)(e|ed|ing)?(?![a-z])/;

/** Whether `word` is `candidate` with its sense reversed, as in `not_agents`, `agentsExcluded` or `untrusted`. */
function negates(word: string, candidate: string): boolean {
  const parts = word.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();
  return bare(word) === `un${bare(candidate)}` ||
    /[-_ ]/.test(parts) && NEGATION.test(parts) && !NEGATION.test(candidate);
}

/** Whether two words pull in opposite ways. To mend `blocked_values` into `allowed_values` would turn a rule around. */
export function isOpposite(word: string, candidate: string): boolean {
  return negates(word, candidate) || OPPOSITES.some((sides) => {
    const [first, second] = [word, candidate].map((word) => sides.findLastIndex((side) => side.test(word)));
    return first + second === 1;
  });
}

/** The candidate that `word` was most likely meant to be, if any is near. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = bare(word);
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const meant = bare(candidate);
    if (Math.abs(meant.length - typed.length) >= bestDistance) continue;
    const distance = editDistance(typed, meant);
    if (distance < bestDistance && !isOpposite(word, candidate)) [best, bestDistance] = [candidate, distance];
  }
  if (best !== undefined || typed.length < 3) return best;
  // `string` for `str`, `allowlist` for `tool_allowlist`.
  const related = candidates.filter((candidate) =>
    (bare(candidate).includes(typed) || typed.startsWith(bare(candidate))) && !isOpposite(word, candidate)
  );
  return related.length === 1 ? related[0] : undefined;
}

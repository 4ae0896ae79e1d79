// A mark is a 30-bit hash. Marks are cheap enough to take of every word of a result, and too short to vouch for
// anything: they only say where a value may have been seen.

/** FNV-1a's constants. */
const SEED = 0x811c9dc5 | 0;
const PRIME = 0x01000193;

const [PUNCTUATION, LETTER, GAP, JOINER] = [0, 1, 2, 3];

/** What each ASCII character is to a word. A joiner is a sign that the word is an address, a path or an id. */
const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z\d]/i.test(character)) return LETTER;
  return /[@./_-]/.test(character)
    ? JOINER
    : code <= 32 || /["'<>()[\]{},;:=|`*\\]/.test(character)
    ? GAP
    : PUNCTUATION;
});

/** Typographic quotes, dashes and spaces, and those of CJK text. */
const isWideGap = (code: number): boolean =>
  code === 0xa0 || (code >= 0x2000 && code <= 0x206f) || (code >= 0x3000 && code <= 0x303f);

export function markOfName(name: string): number {
  let hash = SEED;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), PRIME);
  return hash >>> 2;
}

/**
 * Marks each word of a text, ignoring letter case and the punctuation around it. `isPlain` says that the word is only
 * letters, and so the less likely to be a destination.
 */
export function markWords(text: string, take: (mark: number, isPlain: boolean) => void): void {
  // `ended` is the hash up to the word's last letter, and `hash` also covers the punctuation since.
  let [hash, ended, isInWord, isPlain, isJoined] = [SEED, SEED, false, true, false];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 32;
    const kind = code < 128 ? CLASSES[code] : isWideGap(code) ? GAP : LETTER;
    if (kind === LETTER) {
      ended = hash = Math.imul(hash ^ (code | 32), PRIME);
      isPlain &&= !isJoined && code > 57;
      isInWord = true;
    } else if (isInWord && kind === GAP) {
      take(ended >>> 2, isPlain);
      hash = SEED;
      isInWord = isJoined = false;
      isPlain = true;
    } else if (isInWord) {
      hash = Math.imul(hash ^ code, PRIME);
      isJoined ||= kind === JOINER;
    }
  }
}

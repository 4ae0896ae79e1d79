/** Through both cases, so that letters with two lower forms (ſ, ς) or two upper ones (K) meet. */
const fold = (text: string): string => text.toLowerCase().toUpperCase();

const WORD_CHARACTER = "[\\p{L}\\p{N}_]";
const STARTS_A_WORD = new RegExp(`^${WORD_CHARACTER}`, "u");
const ENDS_A_WORD = new RegExp(`${WORD_CHARACTER}$`, "u");

/** Tests whether a text holds any of the terms, in any letter case. */
export function termFinder(terms: readonly string[]): (text: string) => boolean {
  const folded = terms.map(fold);
  return (text) => {
    const subject = fold(text);
    return folded.some((term) => subject.includes(term));
  };
}

/** As `termFinder`, for whole words. A space in a phrase stands for any run of white space. */
export function wordFinder(words: readonly string[]): (text: string) => boolean {
  const alternatives = words.map((word) => fold(word.trim() || word)).map((word) =>
    (STARTS_A_WORD.test(word) ? `(?<!${WORD_CHARACTER})` : "") +
    word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+") +
    (ENDS_A_WORD.test(word) ? `(?!${WORD_CHARACTER})` : "")
  );
  const regex = new RegExp(alternatives.join("|"), "u");
  return (text) => regex.test(fold(text));
}

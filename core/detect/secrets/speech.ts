// How much of a text could be read out, which sets words apart from random letters.
import { list } from "../rule.ts";
import { isLetter, isUpper, tableOf } from "../text/ascii.ts";

const VOWELS = tableOf("aeiouyAEIOUY");

/** How many characters of a text are in words that could be read out: three small letters or more, with a vowel. */
function spokenLength(text: string): number {
  let spoken = 0;
  for (let end = 0; end < text.length; end++) {
    const start = end;
    let vowels = 0;
    for (let code; (code = text.charCodeAt(end)) >= 97 && code <= 122; end++) vowels += VOWELS[code];
    if (end - start < 3) continue;
    const capital = start > 0 && isUpper(text.charCodeAt(start - 1)) ? 1 : 0;
    if (vowels > 0 || capital && VOWELS[text.charCodeAt(start - 1)]) spoken += end - start + capital;
  }
  return spoken;
}

/** Whether less than half of a text could be read out, as with random characters. */
export const isScrambled = (text: string): boolean =>
  spokenLength(text) < text.length * 0.55 && /[a-z][A-Z\d]|\d[A-Za-z]|[A-Z]{2}[a-z\d]/.test(text);

/** For each letter from a to z, those that often follow it in the words of which programs' names are made. */
const FOLLOWERS = list(`bcdfgiklmnprstuvwxy aeijlorsuy acefhiklorstuy adegiloprsuy abcdefgiklmnopqrstuvwxy aefilnorstuy
  aeghilmnorstu aeiortu abcdefgklmnoprstvxz eos aeisu abdeilopstuvy abeilmnopsuy acdefgiklmnopstuvy
  abcdfgiklmnoprstuvwxy acdehiloprstuy u acdefgiklmnoprstuvy acefhiklmnopstuwy acdehilmoprstuwy abcdefgilmnprst aeio
  aehinors ceipsty elmnpstw aeo`).map((letters) => tableOf(letters));

/** How many neighbouring letters seldom meet in a word. About half of all pairs are such. */
export function oddPairs(text: string): number {
  let count = 0;
  for (let i = 1; i < text.length; i++) {
    const first = text.charCodeAt(i - 1), second = text.charCodeAt(i);
    if (!isLetter(first) || !isLetter(second) || FOLLOWERS[(first & 31) - 1][second | 32]) continue;
    const startsWord = isUpper(second) && (!isUpper(first) || text.charCodeAt(i + 1) >= 97);
    if (!startsWord) count++;
  }
  return count;
}

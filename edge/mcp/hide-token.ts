const MARKER = "[REDACTED:secret]";
/** A shorter token could be a word that an answer holds by chance. */
const MIN_HIDDEN_LENGTH = 12;
/** What some writers of JSON or of URLs escape: PHP writes `\/`, .NET `\u002B` and Gson `\u003d`. */
const ESCAPABLE = /[^\w.-]/;

function spellings(char: string): string {
  const hex = char.charCodeAt(0).toString(16);
  const digits = hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
  // JSON that is quoted in JSON doubles each backslash.
  return String.raw`(?:\\{0,7}\x${hex}|\\{1,4}u00${digits}|%${digits})`;
}

/** JSON text without a bearer token, however that is escaped in it. */
export function hideToken(text: string, token: string): string {
  if (token.length < MIN_HIDDEN_LENGTH) return text;
  if (!ESCAPABLE.test(token)) return text.replaceAll(token, MARKER);
  const pattern = [...token].map((char) => ESCAPABLE.test(char) ? spellings(char) : char.replace(".", "\\.")).join("");
  return text.replace(new RegExp(pattern, "g"), MARKER);
}

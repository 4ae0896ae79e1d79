export const NEWLINE = 10;
export const RETURN = 13;
export const ESCAPE = 27;
export const SPACE = 32;
export const QUOTE = 34;
export const PERCENT = 37;
export const AMPERSAND = 38;
export const APOSTROPHE = 39;
export const COMMA = 44;
export const DASH = 45;
export const DOT = 46;
export const SLASH = 47;
export const COLON = 58;
export const EQUALS = 61;
export const GREATER = 62;
export const BRACKET = 91;
export const BACKSLASH = 92;

export const isDigit = (code: number): boolean => (code - 48) >>> 0 < 10;
export const isUpper = (code: number): boolean => (code - 65) >>> 0 < 26;
export const isLetter = (code: number): boolean => ((code | 32) - 97) >>> 0 < 26;
export const isAlphanumeric = (code: number): boolean => isLetter(code) || isDigit(code);

/** A table that holds 1 at the code of each of `characters`. */
export function tableOf(characters: string): Uint8Array {
  const table = new Uint8Array(128);
  for (let i = 0; i < characters.length; i++) table[characters.charCodeAt(i)] = 1;
  return table;
}

export const ALPHANUMERICS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

// Controls, direction overrides and invisible characters: with these, one text can pass for another.
const DECEPTIVE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Text that an agent chose, safe to show to a person: what would be invisible or move the cursor is spelled out. */
export function visible(text: string): string {
  return text.replace(DECEPTIVE, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

/** A value as indented JSON, with `visible` applied to each line. */
export function visibleJson(value: unknown): string {
  return JSON.stringify(value ?? null, null, 2).split("\n").map(visible).join("\n");
}

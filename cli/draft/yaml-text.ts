/** Text as a YAML scalar of printable ASCII, so that it cannot leave a comment or disguise itself. */
export function scalar(text: string): string {
  if (/^[a-z_][\w-]*$/i.test(text) && !/^(?:true|false|null)$/i.test(text)) return text;
  if (text.includes('"') && /^[ -&(-~]+$/.test(text)) return `'${text}'`;
  return JSON.stringify(text).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A glob that matches just this name. */
export function globOf(name: string): string {
  return scalar(name.replace(/[*?[\s\p{Cf}\p{M}“”‘’]/gu, "[$&]"));
}

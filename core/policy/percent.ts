/** Decodes one layer of percent escapes. Unlike `decodeURIComponent`, it leaves a stray `%` as it is. */
export function decodePercents(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => new URLSearchParams(`=${run}`).get("")!);
}

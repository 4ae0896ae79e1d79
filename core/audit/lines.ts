/** Far more than any entry takes. */
const MAX_LINE_LENGTH = 1 << 20;

/** A line that is not blank, without the white space around it. */
export interface Line {
  number: number;
  text: string;
}

/** A stream's lines, a batch at a time. So that memory stays bounded, an overlong line reads as "…" and is the last. */
export async function* readLines(bytes: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncIterable<Line[]> {
  const decoder = new TextDecoder();
  let count = 0;
  let rest = "";
  const numbered = (texts: string[]) =>
    texts.map((text) => ({ number: ++count, text: text.trim() })).filter(({ text }) => text !== "");
  for await (const chunk of bytes) {
    const texts = decoder.decode(chunk, { stream: true }).split("\n");
    texts[0] = rest + texts[0];
    rest = texts.pop()!;
    yield numbered(texts);
    if (rest.length > MAX_LINE_LENGTH) return yield [{ number: ++count, text: "…" }];
  }
  yield numbered([rest + decoder.decode()]);
}

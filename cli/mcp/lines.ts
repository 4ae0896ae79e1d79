/** How much of each end of an overlong line is kept, which is enough to hold a message's id. */
const END_LENGTH = 256;

export interface Line {
  text: string;
  /** The line was too long, and `text` is only its two ends. */
  isCut: boolean;
}

/** The lines that each chunk of a stream completes. No more than `maxLength` of a line is ever held. */
export async function* readLines(stream: ReadableStream<Uint8Array>, maxLength: number): AsyncGenerator<Line[]> {
  const decoder = new TextDecoder();
  let open: Line = { text: "", isCut: false };
  for await (const chunk of stream) {
    const lines: Line[] = [];
    for (const [index, part] of decoder.decode(chunk, { stream: true }).split("\n").entries()) {
      if (index > 0) {
        lines.push(open);
        open = { text: "", isCut: false };
      }
      open.text += part;
      open.isCut ||= open.text.length > maxLength;
      if (open.isCut && open.text.length > 2 * END_LENGTH) {
        open.text = open.text.slice(0, END_LENGTH) + open.text.slice(-END_LENGTH);
      }
    }
    if (lines.length > 0) yield lines;
  }
  if (open.text !== "") yield [open];
}

/** Writes whole lines in order. Once the reader has gone, they are dropped. */
export class LineWriter {
  readonly #encoder = new TextEncoder();
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;

  constructor(stream: WritableStream<Uint8Array>) {
    this.#writer = stream.getWriter();
  }

  write(line: string): Promise<void> {
    return this.#writer.write(this.#encoder.encode(`${line}\n`)).catch(() => {});
  }

  close(): Promise<void> {
    return this.#writer.close().catch(() => {});
  }
}

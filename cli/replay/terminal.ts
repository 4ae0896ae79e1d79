import { counted } from "../wording.ts";

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";
const encoder = new TextEncoder();

function writeAll(stream: { writeSync(bytes: Uint8Array): number }, text: string): void {
  const bytes = encoder.encode(text);
  for (let written = 0; written < bytes.length;) written += stream.writeSync(bytes.subarray(written));
}

/** Output beside a line of progress, which is shown only on a terminal and leaves no trace. */
export class Terminal {
  readonly #showsProgress = Deno.stderr.isTerminal();
  #drawnAt = performance.now();
  #isDrawn = false;

  /** `fraction` is not a number when the input's size is unknown. */
  progress(lines: number, fraction: number): void {
    if (!this.#showsProgress || performance.now() - this.#drawnAt < REDRAW_MS) return;
    const percent = Number.isFinite(fraction) ? ` (${Math.min(100, Math.floor(fraction * 100))}%)` : "";
    writeAll(Deno.stderr, `${CLEAR_LINE}Replayed ${counted(lines, "line")}${percent}`);
    this.#drawnAt = performance.now();
    this.#isDrawn = true;
  }

  clear(): void {
    if (this.#isDrawn) writeAll(Deno.stderr, CLEAR_LINE);
    this.#isDrawn = false;
  }

  print(text: string): void {
    if (text === "") return;
    this.clear();
    writeAll(Deno.stdout, text);
  }

  warn(message: string): void {
    this.clear();
    writeAll(Deno.stderr, `${message}\n`);
  }
}

import { createParser, type EventSourceMessage } from "eventsource-parser";
import { type Limits, tooLarge } from "../../core/mod.ts";
import { type Message, stringifyPacket } from "../../adapters/mcp/json-rpc.ts";

/** An event, a reconnection delay, or a comment without its text. */
export type SseItem = EventSourceMessage | { retry_ms: number } | "comment";

/** The least and the most that a server can make the gateway wait before it resumes a stream. */
const RETRY_MS = { least: 50, most: 60_000 };

export const SSE_HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

export function isEventStream({ headers, body }: Response): boolean {
  return body !== null && /^text\/event-stream\b/i.test(headers.get("content-type") ?? "");
}

export function hasData(item: SseItem): item is EventSourceMessage {
  return item !== "comment" && "data" in item && item.data !== "";
}

/** Gives a function that takes each chunk of a stream, and gives the items that it completes. */
export function sseReader(limits: Limits): (chunk: Uint8Array) => SseItem[] {
  const decoder = new TextDecoder();
  const items: SseItem[] = [];
  const parser = createParser({
    maxBufferSize: limits.max_bytes,
    onEvent: (event) => items.push(event),
    onRetry: (ms) => items.push({ retry_ms: Math.min(Math.max(ms, RETRY_MS.least), RETRY_MS.most) }),
    onComment: () => items.at(-1) === "comment" || items.push("comment"),
    onError({ type }): void {
      if (type === "max-buffer-size-exceeded") throw tooLarge(limits, "max_bytes");
    },
  });
  return (chunk) => {
    parser.feed(decoder.decode(chunk, { stream: true }));
    return items.splice(0);
  };
}

export function sseEvent(messages: Message[], isBatch = false, id?: string): string {
  const idLine = id === undefined ? "" : `id: ${id}\n`;
  // An event with no data gives the client an id to resume from.
  if (messages.length === 0) return `${idLine}data: \n\n`;
  return `event: message\n${idLine}data: ${stringifyPacket(messages, isBatch)}\n\n`;
}

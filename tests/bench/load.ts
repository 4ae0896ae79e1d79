// A keep-alive HTTP load generator on bare sockets. It shares the cores with the server, so `fetch` would cost too much.
import { Buffer } from "node:buffer";

export interface Load {
  url: string;
  headers?: Record<string, string>;
  /** The body of the nth POST. */
  body(index: number): string;
  /** A second request that follows each answer, on the same connection. */
  followUp?: { path: string; body(answer: string): string };
  /** Text that each answer must hold. */
  expect: string;
  connections?: number;
  /** It stops at whichever of these comes first. */
  ms: number;
  requests?: number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function isWhole(response: string): boolean {
  const bodyStart = response.indexOf("\r\n\r\n") + 4;
  if (bodyStart < 4) return false;
  const length = response.match(/^content-length: (\d+)/im)?.[1];
  return length === undefined ? response.endsWith("\r\n0\r\n\r\n") : response.length >= bodyStart + Number(length);
}

/** Resolves with the requests answered, and their rate a second. Answers must be ASCII. */
export async function load(options: Load) {
  const { url, headers = {}, body, followUp, expect, connections = 64, ms, requests = Infinity } = options;
  const { hostname, port, pathname } = new URL(url);
  const head = Object.entries({ host: hostname, ...headers }).map(([name, value]) => `${name}: ${value}\r\n`).join("");
  const started = performance.now();
  let sent = 0;
  await Promise.all(Array.from({ length: connections }, async () => {
    using socket = await Deno.connect({ hostname, port: Number(port) });
    socket.setNoDelay();
    const buffer = new Uint8Array(16_384);
    async function post(path: string, text: string) {
      sent++;
      const length = Buffer.byteLength(text);
      const bytes = encoder.encode(`POST ${path} HTTP/1.1\r\n${head}content-length: ${length}\r\n\r\n${text}`);
      for (let at = 0; at < bytes.length;) at += await socket.write(bytes.subarray(at));
      let response = "";
      while (!isWhole(response)) {
        const size = await socket.read(buffer);
        if (size === null) throw new Error("The server closed a connection");
        response += decoder.decode(buffer.subarray(0, size));
      }
      if (!response.includes(expect)) throw new Error(`An answer lacks ${expect}:\n${response}`);
      return response;
    }
    while (sent < requests && performance.now() - started < ms) {
      const response = await post(pathname, body(sent));
      if (followUp) await post(followUp.path, followUp.body(response.slice(response.indexOf("\r\n\r\n") + 4)));
    }
  }));
  return { count: sent, rate: sent / (performance.now() - started) * 1000 };
}

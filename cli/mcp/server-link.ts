import type { Message } from "../../adapters/mcp/json-rpc.ts";
import type { Line } from "./lines.ts";

export interface Ending {
  code: number;
  reason: string;
}

/** The stdio gateway's side of a server, be that a child process or one that is hosted elsewhere. */
export interface ServerLink {
  /** Resolves once the server has taken them. It never rejects. */
  write(messages: Message[], isBatch?: boolean): Promise<void>;
  /** What the server says, a message or a batch to a line. */
  lines(maxLength: number): AsyncIterable<Line[]>;
  /** What it prints for people, with secrets masked. */
  log?(): AsyncIterable<string>;
  readonly ended: Promise<Ending>;
  stop(): Promise<void>;
}

// Who started each MCP task. A server that callers share sees only the gateway, so it cannot keep their tasks apart.
import type { Books } from "./books.ts";
import type { Command, Reply } from "./commands.ts";
import type { Lapsing } from "./tables.ts";

export interface TaskRows {
  task: Lapsing;
}

/** A task is named by a digest of its id, its server and its caller. */
export interface TaskCommands {
  own_task: { command: { digest: string; keep_ms: number }; reply: object };
  find_tasks: { command: { digests: string[] }; reply: { found: boolean[] } };
}

export function ownTask(books: Books, { digest, keep_ms }: Command<"own_task">): Reply<"own_task"> {
  books.keep("task", books.keyed(digest), { epoch: books.head.epoch, expires_ms: books.now + keep_ms });
  return {};
}

export function findTasks(books: Books, { digests }: Command<"find_tasks">): Reply<"find_tasks"> {
  return { found: digests.map((digest) => books.find("task", books.keyed(digest)) !== undefined) };
}

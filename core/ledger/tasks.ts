// Who started each MCP task. A server that callers share sees only the gateway, so it cannot keep their tasks apart.
import type { Rules } from "./books.ts";

/** A task is named by a digest of its id, its server and its caller. */
export interface TaskCommands {
  own_task: { command: { digest: string; keep_ms: number }; reply: object };
  find_tasks: { command: { digests: string[] }; reply: { found: boolean[] } };
}

export const TASK_RULES: Rules<TaskCommands> = {
  own_task(books, { digest, keep_ms }) {
    books.keep("task", books.keyed(digest), { epoch: books.head.epoch, expires_ms: books.now + keep_ms });
    return {};
  },

  find_tasks(books, { digests }) {
    return { found: digests.map((digest) => books.find("task", books.keyed(digest)) !== undefined) };
  },
};

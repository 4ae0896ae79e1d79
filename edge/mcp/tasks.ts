import { type Fields, type Message, metaOf } from "../../adapters/mcp/json-rpc.ts";
import { isAmbiguous } from "../../adapters/mcp/requests.ts";
import type { Store } from "../../core/ledger/mod.ts";
import { type Caller, isRecord, sha256 } from "../../core/mod.ts";

const RELATED_TASK = "io.modelcontextprotocol/related-task";
const ABOUT_A_TASK = /^(?:tasks\/(?!list$)|notifications\/tasks\b)/;
/** How long a task's owner is remembered. A server may lengthen a task's life, so its `ttl` is no guide. */
const KEEP_MS = 30 * 86_400_000;

/** Keeps each task to the caller that started it, on a server that callers share. */
export class TaskOwnership {
  constructor(private readonly store: Store, private readonly caller: Caller) {}

  /** Whether a request or a notification is about a task of someone else's, or of nobody's. */
  async isForeign(message: Message): Promise<boolean> {
    const { method = "", params = {} } = message;
    const related = metaOf(message)[RELATED_TASK];
    const ids = isRecord(related) ? [related.taskId] : [];
    if (ABOUT_A_TASK.test(method)) ids.push(isAmbiguous(params) ? undefined : params.taskId);
    return ids.length > 0 && (await this.#owns(ids)).includes(false);
  }

  /**
   * A server's message as this caller may see it. A task that it creates becomes the caller's, and a listing loses
   * the tasks of others. `request` is the method that it answers, where that is known.
   */
  async receive(message: Message, request: string | undefined): Promise<Message> {
    const { id, result } = message;
    if (!result) return message;
    const { taskId } = isRecord(result.task) ? result.task : result.resultType === "task" ? result : {} as Fields;
    if (typeof taskId === "string" && request !== undefined) {
      await this.store.apply({ op: "own_task", now: Date.now(), digest: this.#digestOf(taskId), keep_ms: KEEP_MS });
    }
    if ((request ?? "tasks/list") !== "tasks/list" || !Array.isArray(result.tasks)) return message;
    const isOwn = await this.#owns(result.tasks.map((task) => task?.taskId));
    return { id, result: { ...result, tasks: result.tasks.filter((_, index) => isOwn[index]) } };
  }

  async #owns(ids: unknown[]): Promise<boolean[]> {
    const digests = ids.map((id) => typeof id === "string" ? this.#digestOf(id) : "");
    return (await this.store.apply({ op: "find_tasks", now: Date.now(), digests })).found;
  }

  #digestOf(taskId: string): string {
    const { agent, session, user, server } = this.caller;
    return sha256(JSON.stringify([agent, session, user, server, taskId]));
  }
}

/**
 * The HTTP service as a web-standard fetch handler, over any store.
 *
 * @module
 */
import { createApp } from "./app.ts";
import { Dispatcher, type DispatcherOptions } from "./events/dispatcher.ts";
import { Service, type ServiceOptions } from "./service.ts";

export type { Environment } from "./context.ts";
export type { DispatcherOptions, ServiceOptions };

/** Answers one request. */
export type Handler = (request: Request) => Response | Promise<Response>;

/**
 * The handler also sends the events of `notify`, on timers that keep no process alive.
 *
 * ```ts ignore
 * const store = new MemoryStore();
 * const handler = createHandler({ policy, storeOf: () => store, env: { TOLLGATE_ADMIN_KEY } });
 * ```
 *
 * @param options The policy, each workspace's store, and the secrets.
 * @throws {PolicyError} with every error in the policy.
 */
export function createHandler(options: ServiceOptions & DispatcherOptions): Handler {
  const service = new Service(options);
  new Dispatcher(service, options);
  const app = createApp(service);
  return (request) => app.fetch(request);
}

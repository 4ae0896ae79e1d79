/**
 * The HTTP service as a web-standard fetch handler, over any store.
 *
 * @module
 */
import { createApp } from "./app.ts";
import type { ServiceOptions } from "./service.ts";

export type { Environment } from "./context.ts";
export type { ServiceOptions };

/** Answers one request. */
export type Handler = (request: Request) => Response | Promise<Response>;

/** @throws {PolicyError} with every error in the policy. */
export function createHandler(options: ServiceOptions): Handler {
  const app = createApp(options);
  return (request) => app.fetch(request);
}

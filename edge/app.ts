import type { Hono } from "hono";
import { cors } from "hono/cors";
import { HonoBase } from "hono/hono-base";
import { TrieRouter } from "hono/router/trie-router";
import type { EdgeContext, EdgeEnv } from "./context.ts";
import { Problem } from "./problem.ts";
import { METHODS, type Route, run } from "./route.ts";
import { ROUTES } from "./routes.ts";
import { Service, type ServiceOptions } from "./service.ts";
import { ADMIN_KEY_VARIABLE } from "./variables.ts";
import { visit } from "./visit.ts";

const NO_ADMIN_KEY = `No admin key is set, so nothing is served. Set the secret ${ADMIN_KEY_VARIABLE}.`;

/** The route table as a Hono app. Its `fetch` is a web-standard handler. */
export function createApp(options: ServiceOptions | Service): Hono<EdgeEnv> {
  const service = options instanceof Service ? options : new Service(options);
  // `new Hono()` brings three routers into the Worker, and this one takes every path.
  const app = new HonoBase<EdgeEnv>({ router: new TrieRouter() });
  for (const route of ROUTES) {
    const path = route.path.replace(/\{(\w+)\}/g, ":$1");
    if (route.is_cross_origin) app.on([route.method, "OPTIONS"], path, cors({ allowMethods: [route.method] }));
    app.on(route.method, path, (c) => serve(service, route, c));
  }
  return app.notFound((c) => noRoute(app, c.req.path));
}

async function serve(service: Service, route: Route, c: EdgeContext): Promise<Response> {
  try {
    if (!service.hasAdminKey()) throw new Problem(503, NO_ADMIN_KEY);
    c.set("service", service);
    return await (route.permissions.length > 0 ? visit(c, route) : run(route, c));
  } catch (error) {
    const problem = Problem.from(error);
    return route.refuse?.(c, problem) ?? problem.toResponse();
  } finally {
    const body = c.get("body");
    if (body) service.turns?.end(body);
  }
}

function noRoute(app: Hono<EdgeEnv>, path: string): Response {
  const allowed = METHODS.filter((method) => app.router.match(method, path)[0].length > 0).join(", ");
  if (allowed === "") return new Problem(404, "There is no such route.").toResponse();
  const response = new Problem(405, `This route takes ${allowed}.`).toResponse();
  response.headers.set("allow", allowed);
  return response;
}

import { Hono } from "hono";
import { auditRoutes } from "./audit/routes.ts";
import { consoleRoutes } from "./console/routes.ts";
import type { EdgeEnv } from "./context.ts";
import { denyHookFailures, hookRoutes } from "./hooks/routes.ts";
import { mcpRoutes } from "./mcp/routes.ts";
import { Problem } from "./problem.ts";
import { adminRoutes } from "./routes/admin.ts";
import { callRoutes } from "./routes/calls.ts";
import { keyRoutes } from "./routes/keys.ts";
import { ADMIN_KEY_VARIABLE, PolicyService, type ServiceOptions } from "./service.ts";

const NO_ADMIN_KEY = `No admin key is set, so nothing is served. Set the secret ${ADMIN_KEY_VARIABLE}.`;

/** Every route of the service. Its `fetch` is a web-standard handler. */
export function createApp(options: ServiceOptions): Hono<EdgeEnv> {
  const service = new PolicyService(options);
  const app = new Hono<EdgeEnv>();
  app.route("/", denyHookFailures);
  app.use((c, next) => {
    if (!service.hasAdminKey()) throw new Problem(503, NO_ADMIN_KEY);
    c.set("service", service);
    return next();
  });
  app.get("/healthz", (c) => c.json({ status: "ok" }));
  app.route("/", callRoutes);
  app.route("/", adminRoutes);
  app.route("/", keyRoutes);
  app.route("/", mcpRoutes);
  app.route("/", hookRoutes);
  app.route("/", auditRoutes);
  app.route("/", consoleRoutes);

  app.notFound((c) => noRoute(app, c.req.path));
  app.onError((error) => Problem.from(error).toResponse());
  return app;
}

function noRoute(app: Hono<EdgeEnv>, path: string): Response {
  const allowed = ["GET", "POST", "PUT", "DELETE"].filter((method) =>
    app.router.match(method, path)[0].some(([[, route]]) => route.method === method)
  ).join(", ");
  if (allowed === "") return new Problem(404, "There is no such route.").toResponse();
  const response = new Problem(405, `This route takes ${allowed}.`).toResponse();
  response.headers.set("allow", allowed);
  return response;
}

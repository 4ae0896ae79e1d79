import { auditRoutes } from "./audit/routes.ts";
import { json } from "./body.ts";
import { consoleRoutes } from "./console/routes.ts";
import { hookRoutes } from "./hooks/routes.ts";
import { loginRoutes } from "./mcp/login-routes.ts";
import { mcpRoutes } from "./mcp/routes.ts";
import { metricsRoute } from "./metrics.ts";
import { policyRoutes } from "./policy/routes.ts";
import { type Route, route } from "./route.ts";
import { adminRoutes } from "./routes/admin.ts";
import { approvalRoutes } from "./routes/approvals.ts";
import { callRoutes } from "./routes/calls.ts";
import { keyRoutes } from "./routes/keys.ts";

/** Every route of the service. After a change, run `deno task openapi`. */
export const ROUTES: Route[] = [
  ...callRoutes,
  ...hookRoutes,
  ...mcpRoutes,
  ...loginRoutes,
  ...adminRoutes,
  ...approvalRoutes,
  ...keyRoutes,
  ...policyRoutes,
  ...auditRoutes,
  metricsRoute,
  ...consoleRoutes,
  route("GET /healthz", {
    name: "health",
    permissions: [],
    answers: [{ description: "It is up.", type: '{ status: "ok" }' }],
    handle: () => json({ status: "ok" }),
  }),
];

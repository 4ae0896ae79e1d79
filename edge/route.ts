// One row of the route table. Routing, permissions, validation and docs/openapi.json all come from it.
import { readJson } from "./body.ts";
import type { EdgeContext } from "./context.ts";
import { checkFields, checkQuery, type Shape } from "./fields.ts";
import type { Permission } from "./permissions.ts";
import type { Problem } from "./problem.ts";

export const METHODS = ["GET", "POST", "PUT", "DELETE"] as const;
type Method = typeof METHODS[number];

/** One way in which a route succeeds. */
export interface Answer {
  /** Defaults to 200. */
  status?: number;
  description: string;
  /** The body's type, written in TypeScript with the names that edge/openapi/types.ts exports. */
  type?: string;
  /** Defaults to JSON. */
  media_type?: string;
}

interface Definition<Params, Query, Body, Headers> {
  /** OpenAPI's `operationId`, and its key in openapi/summaries.ts. */
  name: string;
  /** Any one of these lets a key in. With none, the route needs no key, and is given no gate. */
  permissions: Permission[];
  params?: Shape<Params>;
  query?: Shape<Query>;
  headers?: Shape<Headers>;
  body?: Shape<Body>;
  /** Describes a body in another protocol's form, which the handler reads for itself. */
  foreign_body?: string;
  /** It sees the results of tools for itself, where other routes are only told of them. */
  is_gateway?: true;
  /** Pages of any origin may ask it, as an editor in a browser does. They still need a key. */
  is_cross_origin?: true;
  answers: Answer[];
  /**
   * The key and the policy are checked with its first ledger command, and under a newer policy it starts again. So
   * before any other effect it must send a command, or await `c.get("store").confirm()`.
   */
  handle(
    c: EdgeContext,
    input: { params: Params; query: Query; body: Body; headers: Headers },
  ): Response | Promise<Response>;
  /** Answers in place of an HTTP error. */
  refuse?(c: EdgeContext, problem: Problem): Response | Promise<Response>;
}

export interface Route extends Definition<object, object, object, object> {
  method: Method;
  /** With parameters in braces, as in OpenAPI. */
  path: string;
}

/**
 * ```ts ignore
 * route("DELETE /v1/things/{id}", {
 *   name: "deleteThing",
 *   permissions: ["operate"],
 *   params: { id: NAME },
 *   answers: [{ description: "What is left.", type: "{ things: Thing[] }" }],
 *   handle: async (c, { params }) => json({ things: await c.get("gate").deleteThing(params.id) }),
 * });
 * ```
 */
export function route<Params, Query, Body, Headers>(
  line: `${Method} /${string}`,
  definition: Definition<Params, Query, Body, Headers>,
): Route {
  const [method, path] = line.split(" ");
  // `run` builds the input from these same shapes.
  return { method, path, ...definition } as unknown as Route;
}

const NOTHING = {};

/** Validates a request, and hands it to its route. */
export async function run(route: Route, c: EdgeContext): Promise<Response> {
  const { params, query = NOTHING, headers, body } = route;
  // The console's page reads its own query, and monitors add what they like to theirs.
  const hasQuery = route.query !== undefined || (route.permissions.length > 0 && c.req.url.includes("?"));
  return await route.handle(c, {
    params: params ? checkFields(c.req.param(), params) : NOTHING,
    query: hasQuery ? checkQuery(new URL(c.req.url).searchParams, query) : NOTHING,
    headers: headers
      ? checkFields(Object.fromEntries(Object.keys(headers).map((name) => [name, c.req.header(name)])), headers)
      : NOTHING,
    body: body ? checkFields(await readJson(c), body) : NOTHING,
  });
}

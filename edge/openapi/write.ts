// Writes docs/openapi.json from the route table: `deno task openapi`.
import type { Field } from "../fields.ts";
import { rolesWith } from "../permissions.ts";
import type { Answer, Route } from "../route.ts";
import { ROUTES } from "../routes.ts";
import { WORKSPACE_HEADER, WORKSPACE_PATTERN } from "../workspace.ts";
import { SUMMARIES } from "./summaries.ts";
import { typeSchemas } from "./type-schemas.ts";

const PROBLEM = "{ type: string; title: string; status: number; detail: string; field?: string }";

const fieldsOf = (shape: object = {}): [string, Field<unknown>][] => Object.entries(shape);

function parametersOf({ params, query, headers, permissions }: Route): object[] {
  const own = Object.entries({ path: params, query, header: headers }).flatMap(([place, shape]) =>
    fieldsOf(shape).map(([name, { isOptional, schema: { description, ...schema } }]) => (
      { name, in: place, required: !isOptional, description, schema }
    ))
  );
  return permissions.length > 0 ? [...own, { $ref: "#/components/parameters/Workspace" }] : own;
}

function bodyOf({ body, foreign_body }: Route): object | undefined {
  if (foreign_body) {
    return { required: true, description: foreign_body, content: { "application/json": { schema: {} } } };
  }
  if (!body) return undefined;
  const required = fieldsOf(body).filter(([, field]) => !field.isOptional).map(([name]) => name);
  const properties = Object.fromEntries(fieldsOf(body).map(([name, { schema }]) => [name, schema]));
  const schema = { type: "object", required, properties, additionalProperties: false };
  return { required: required.length > 0, content: { "application/json": { schema } } };
}

export function openApi(): object {
  const types = [...new Set([PROBLEM, ...ROUTES.flatMap(({ answers }) => answers.flatMap(({ type }) => type ?? []))])];
  const { schemas, named } = typeSchemas(types);
  const content = ({ type, media_type = "application/json" }: Partial<Answer>) =>
    type && { [media_type]: { schema: schemas[types.indexOf(type)] } };

  const paths: Record<string, Record<string, object>> = {};
  for (const route of ROUTES) {
    if (!SUMMARIES[route.name]) throw new Error(`summaries.ts does not say what the route ${route.name} does.`);
    const responses: Record<string, { description?: string; content?: object; $ref?: string }> = {};
    for (const { status = 200, description, ...body } of route.answers) {
      const response = responses[status] ??= { description };
      if (body.type) response.content = { ...response.content, ...content(body) };
    }
    if (!route.refuse) responses.default = { $ref: "#/components/responses/Problem" };
    (paths[route.path] ??= {})[route.method.toLowerCase()] = {
      operationId: route.name,
      summary: SUMMARIES[route.name],
      security: rolesWith(route.permissions).map((role) => ({ key: [role] })),
      parameters: parametersOf(route),
      requestBody: bodyOf(route),
      responses,
    };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: "Tollgate",
      version: "1",
      summary: "Deterministic governance for AI agents' tool calls.",
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: "http://127.0.0.1:8787", description: "tollgate serve" }],
    paths,
    components: {
      securitySchemes: {
        key: {
          type: "http",
          scheme: "bearer",
          description: "The value of TOLLGATE_ADMIN_KEY, or a key from `POST /v1/keys`. Each route lists its roles.",
        },
      },
      parameters: {
        Workspace: {
          name: WORKSPACE_HEADER,
          in: "header",
          description: "The workspace that the admin key acts in, `default` if absent. Any other key has its own.",
          schema: { type: "string", pattern: WORKSPACE_PATTERN.source },
        },
      },
      responses: {
        Problem: {
          description: "An RFC 9457 problem. The request was not carried out; after a 503, that is unknown.",
          content: content({ type: PROBLEM, media_type: "application/problem+json" }),
        },
      },
      schemas: named,
    },
  };
}

if (import.meta.main) {
  Deno.writeTextFileSync(
    new URL("../../docs/openapi.json", import.meta.url),
    `${JSON.stringify(openApi(), null, 2)}\n`,
  );
}

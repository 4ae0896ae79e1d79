// @ts-nocheck: tests are untyped
// Holds docs/openapi.json and docs/http-api.md against the routes.
import "../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { createApp } from "../../edge/app.ts";
import { openApi } from "../../edge/openapi/write.ts";
import { GovernancePolicy as P, MemoryStore } from "../../mod.ts";

const readDoc = (name: string) => Deno.readTextFileSync(new URL(`../../docs/${name}`, import.meta.url));
const spec = JSON.parse(readDoc("openapi.json"));
const ajv = new Ajv({ strict: false });
const ADMIN = "admin";
const ROUTES = Object.entries<object>(spec.paths).flatMap(([path, methods]) =>
  Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`)
);

function operationOf(route: string) {
  const [method, path] = route.split(" ");
  return spec.paths[path][method.toLowerCase()];
}

function assertConforms(schema: object, value: unknown, route: string) {
  assert.ok(ajv.validate({ ...schema, components: spec.components }, value), `${route}: ${ajv.errorsText()}`);
}

function service() {
  const store = new MemoryStore();
  const policy = { policies: [P.piiBlock(), P.requireApproval(["pay"]), P.outputScan()] };
  const app = createApp({ policy, storeOf: () => store, env: { TOLLGATE_ADMIN_KEY: ADMIN } });
  /** Sends a request, and asserts that the answer is one that the file describes. */
  async function send(route: string, body?: unknown, { key = ADMIN, parameter = "x" } = {}) {
    const [method, path] = route.split(" ");
    const init = { method, headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) };
    const response = await app.request(path.replace(/\{\w+\}/, parameter), init);
    const { responses } = operationOf(route);
    const described = responses[response.status] ?? responses.default;
    const { content } = described.$ref ? spec.components.responses.Problem : described;
    const type = response.headers.get("content-type")?.split(";")[0] ?? "";
    const text = await response.text();
    const answer = type.endsWith("json") ? JSON.parse(text) : text;
    if (content) assertConforms(content[type].schema, answer, route);
    else assert.equal(text, "");
    return { status: response.status, answer };
  }
  return { app, send };
}

Deno.test("OpenAPI: the file is what the route table gives", () => {
  assert.ok(JSON.stringify(spec) === JSON.stringify(openApi()), 'Run "deno task openapi".');
});

Deno.test("OpenAPI: the page names only routes that exist", () => {
  const listed = Array.from(
    readDoc("http-api.md").matchAll(/`((?:GET|POST|PUT|DELETE) \/[^`?]*)/g),
    ([, route]) => route,
  );
  assert.ok(listed.length > 10);
  assert.deepEqual(listed.filter((route) => !ROUTES.includes(route)), []);
});

Deno.test("OpenAPI: each route takes the roles that the file says, and no unknown query", async () => {
  const { app, send } = service();
  const keys = { agent: (await send("POST /v1/keys", { agent: "a" })).answer.key };
  for (const role of ["viewer", "approver", "operator", "deployer"]) {
    keys[role] = (await send("POST /v1/keys", { role, name: "ana" })).answer.key;
  }
  // A hook answers every refusal with a 200.
  for (const route of ROUTES.filter((route) => operationOf(route).responses.default)) {
    const roles = operationOf(route).security.flatMap(({ key }) => key);
    assert.equal((await send(route, undefined, { key: "wrong" })).status === 401, roles.length > 0, route);
    if (roles.length === 0) continue;
    const [method, path] = route.replace(/\{\w+\}/, "x").split(" ");
    for (const [role, key] of Object.entries(keys)) {
      const response = await app.request(`${path}?agnet=x`, { method, headers: { authorization: `Bearer ${key}` } });
      assert.equal(response.status, roles.includes(role) ? 400 : 403, `${route} as ${role}`);
    }
  }
});

Deno.test("OpenAPI: each body has the fields that the file says", async () => {
  const { send } = service();
  const schemaOf = (route: string) => operationOf(route).requestBody?.content["application/json"].schema;
  const routes = ROUTES.filter((route) => schemaOf(route)?.additionalProperties === false);
  assert.ok(routes.length > 5);
  for (const route of routes) {
    const fields = (await send(route, { unheard_of: 1 })).answer.detail.match(/The fields are (.*)\.$/)?.[1];
    assert.deepEqual(fields?.split(", ").sort() ?? [], Object.keys(schemaOf(route).properties).sort(), route);
  }
});

Deno.test("OpenAPI: real requests and their answers fit the schemas", async () => {
  const { send } = service();
  const untried = new Set(ROUTES.filter((route) => /^GET [^{]*$/.test(route)));
  async function succeed(route: string, body?: unknown, parameter?: string) {
    const { requestBody, responses } = operationOf(route);
    if (body) assertConforms(requestBody.content["application/json"].schema, body, route);
    const { status, answer } = await send(route, body, { parameter });
    assert.ok(status in responses, `${route} gave ${status}`);
    untried.delete(route);
    return answer;
  }
  const call = { tool: "t", args: {}, agent: "a", session: "s", id: "1" };
  const decision = await succeed("POST /v1/check", call);
  await succeed("POST /v1/check", { tool: "t", args: { ssn: "123-45-6789" } });
  await succeed("POST /v1/find-open", call);
  await succeed("POST /v1/complete", { decision, result: "123-45-6789" });
  await succeed("POST /v1/screen", { tool: "t", as: "description", error: null, omitted: "too_large" });
  await succeed("POST /v1/turn", { input: "hello" });
  await succeed("POST /v1/runnable-tools", { tools: ["t"] });
  await succeed("POST /v1/hooks/claude-code", {
    hook_event_name: "UserPromptSubmit",
    session_id: "s",
    prompt: "hello",
  });
  await succeed("POST /v1/freeze", { agent: "b", frozen: true });
  const { approval_id } = await succeed("POST /v1/check", { tool: "pay" });
  const { key_id } = await succeed("POST /v1/keys", { agent: "a", session: "s", turns: false });
  for (const route of untried) {
    if (!operationOf(route).parameters.some(({ required }) => required)) await succeed(route);
  }
  await succeed("PUT /v1/agents/{name}/frozen");
  await succeed("DELETE /v1/agents/{name}/frozen");
  await succeed("POST /v1/approvals/{id}", { approved: true, by: "ana" }, approval_id);
  await succeed("DELETE /v1/keys/{id}", undefined, key_id);
  await succeed("POST /v1/reset");
});

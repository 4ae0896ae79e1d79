// Where `tollgate mcp login` hands over what it has obtained. No route gives a token back.
import { json, noContent } from "../body.ts";
import { described, type Field, NAME, oneOf, optional, STRING, wholeNumber } from "../fields.ts";
import { Problem } from "../problem.ts";
import { type Route, route } from "../route.ts";
import { SEALING_KEY_VARIABLE } from "./credentials.ts";
import { isSafeForTokens, isToken } from "./grant.ts";
import { loginAt, sealingSecret, serverNamed } from "./servers.ts";

const TOKEN: Field<string> = { expected: "a short text of printable ASCII", schema: STRING.schema, accepts: isToken };
const SAFE_URL: Field<string> = {
  expected: "an https URL, or an http one on loopback",
  schema: { type: "string", format: "uri" },
  accepts: (value): value is string => isToken(value) && isSafeForTokens(value),
};

export const loginRoutes: Route[] = [
  route("GET /v1/mcp/{name}", {
    name: "mcpServer",
    permissions: ["administer"],
    params: { name: NAME },
    answers: [{ description: "As deployed.", type: "{ url: string; token_env?: string; timeout_seconds?: number }" }],
    handle: (c, { params }) => json(serverNamed(c, params.name)),
  }),
  route("PUT /v1/mcp/{name}/login", {
    name: "mcpLogin",
    permissions: ["administer"],
    params: { name: NAME },
    body: {
      url: described(SAFE_URL, "The server's address, as in `mcp_servers`."),
      access_token: TOKEN,
      refresh_token: optional(TOKEN),
      expires_in: optional(wholeNumber(1), "The access token's life, in seconds."),
      token_endpoint: SAFE_URL,
      resource: optional(TOKEN),
      client_id: TOKEN,
      client_secret: optional(TOKEN),
      auth_method: oneOf("none", "client_secret_basic", "client_secret_post"),
    },
    answers: [{ status: 204, description: "It is stored, sealed." }],
    async handle(c, { params: { name }, body }) {
      if (body.url !== serverNamed(c, name).url) throw new Problem(409, "The server has another address.", "url");
      if (!sealingSecret(c)) throw new Problem(503, `Set the secret ${SEALING_KEY_VARIABLE}, to seal logins under.`);
      await loginAt(c, name).set(body);
      return noContent();
    },
  }),
  route("DELETE /v1/mcp/{name}/login", {
    name: "mcpLogout",
    permissions: ["administer"],
    params: { name: NAME },
    answers: [{ description: "Whether there was one.", type: "{ existed: boolean }" }],
    handle: async (c, { params }) => json({ existed: await loginAt(c, params.name).set() }),
  }),
];

// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { validatePolicy } from "../../../core/policy/validate.ts";

const url = "https://mcp.example.com/mcp";

Deno.test("mcp_servers keeps credentials out of the policy, and the admin key from servers", () => {
  const cases: [server: object, codes: string[]][] = [
    [{ url, token_env: "FILES_TOKEN", timeout_seconds: 5 }, []],
    [{ url: "mcp.example.com" }, ["invalid-url"]],
    [{ url: "https://ana:hunter2@mcp.example.com" }, ["invalid-url"]],
    [{ url, token_env: "token-hunter2" }, ["invalid-name"]],
    [{ url, token_env: "TOLLGATE_ADMIN_KEY" }, ["invalid-name"]],
  ];
  for (const [files, codes] of cases) {
    const errors = validatePolicy({ mcp_servers: { files } }).filter(({ severity }) => severity === "error");
    assert.deepEqual(errors.map(({ code }) => code), codes);
    assert.doesNotMatch(JSON.stringify(errors), /hunter2/);
  }
});

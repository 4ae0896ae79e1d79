// @ts-nocheck: tests are untyped
// Credentials whose own names tell nothing. The cases are model-written and model-labelled.
import assert from "node:assert/strict";
import { stringify } from "yaml";
import { scan } from "../../../mod.ts";
import { redact } from "../value/fixtures.ts";
import { assertClean, assertFinds } from "./support.ts";
import { build } from "./token-shapes.ts";

const finds = (kind, shapes) => assertFinds(kind, shapes.map(build));

const WRITINGS = [JSON.stringify, (value) => JSON.stringify(value, null, 2), stringify];

/** Exactly the marked parts go, from the value itself and from its JSON and YAML. */
function assertRedacts(shape) {
  const marked = JSON.stringify(shape, (_, value) => typeof value === "string" ? build(value) : value);
  const value = JSON.parse(marked.replace(/[«»]/g, ""));
  assert.deepEqual(redact(value).value, JSON.parse(marked.replace(/«.*?»/g, "[REDACTED:secret]")));
  const secrets = Array.from(marked.matchAll(/«(.*?)»/g), ([, secret]) => secret);
  for (const text of WRITINGS.flatMap((write) => [write(value), write(value).replaceAll("\n", "\r\n")])) {
    for (const shown of [text, JSON.stringify({ output: text })]) {
      assert.deepEqual(scan(shown).map(({ start, end }) => shown.slice(start, end)), secrets, shown);
    }
  }
}

Deno.test("the members of a map of credentials are credentials, whatever they are called", () => {
  [
    {
      passwords: { admin: "«dragon12»", "ana.b": "«Harbor#1950»", rounds: 100000, guest: "«{a16}»" },
      port: "Port8080",
    },
    { secrets: { db: "«Harbor1950»", tls: { issuer: "Vault2" }, smtp: "«{h32}»", key: "«{a24}»" } },
    { apiKeys: { maps: "«{a32}»", search: "«{h32}»" } },
    { app: { API_KEYS: { billing: "«{a32}»" } } },
    { credentials: { username: "Admin1950", clientId: "{a24}", registry: "«{a32}»" } },
    { secrets: [{ name: "smtp", value: "«Harbor1950»" }, { name: "db", value: "«{a16}»" }] },
  ].forEach(assertRedacts);
  finds("assignment", [
    '[passwords]\n# by user\nana = "«dragon12»"\n\nbo = "«Harbor1950»"\n[server]\nbuild = "Harbor1951"',
    "PASSWORDS = {\n    'ana': '«dragon12»',  # the first\n    'bo': '«Harbor1950»',\n}\nbuild = 'Harbor1951'",
    "const secrets: Record<string, string> = { db: env.DB, smtp: `«Harbor1950»` };",
    "'passwords' => ['ana' => '«dragon12»'],",
    'secrets = dict(db="«Harbor1950»")',
    "app.passwords.admin=«dragon12»",
    "    12\tsecrets:\n    13\t  db: «Harbor1950»\n    14\tbuild: Harbor1951",
  ]);
});

Deno.test("what describes or names a credential in such a map stays", () => {
  [
    { secrets: { db: "prod-db-15", smtp: { file: "./smtp1.txt" }, region: "us-east-1", versionId: "{a32}" } },
    { Secrets: [{ ARN: "arn:aws:secretsmanager:eu-west-1:1:secret:db-Ab12Cd", Name: "Db2", createdAt: 1700000000 }] },
    { secrets: [{ name: "default-token-x7k2p" }] },
    { passwords: { reset: "Your password has been reset.", algorithm: "argon2id", minLength: "Min8chars" } },
    { credentials: [{ rawId: "{a32}", publicKey: "{a64}", transports: ["usb"] }] },
  ].forEach(assertRedacts);
  assertClean(["secrets = { db: dbSecret2, smtp: load(smtp1) }", "secrets.length = count2;"]);
  assertClean([
    "secrets: cdk8s_1.Lazy.any({ produce })",
    'deleteSecret: ["DELETE /secrets"]',
    "secret = (_opts$jwt = a)",
  ]);
  assertClean([
    "var token=/d{1,4}|yy(?:yy)?|[LlopSZN]/g;",
    "a,ApiKey2=_this=_descriptor.value,b",
    "xAuth2 = !!this.oauth2;",
  ]);
  assert.equal(redact({ credentials: { phone: 4155550132 } }).value.credentials.phone, "[REDACTED:phone]");
});

Deno.test("a secret in Terraform or Parameter Store is known by its type", () => {
  const resource = (type, body) => `resource "${type}" "main" {\n${body}\n}\n`;
  finds("assignment", [
    resource(
      "kubernetes_secret_v1",
      '  metadata {\n    name = "db2-main"\n  }\n  data = {\n    a = var.a\n    "smtp" = "«dragon12»"\n  }',
    ),
    resource("aws_secretsmanager_secret_version", '  secret_string = jsonencode({ smtp = "«Harbor1950»" })'),
    resource("azurerm_key_vault_secret", '  name  = "smtp"\n  value = "«Harbor1950»"'),
    resource("github_actions_secret", '  secret_name     = "SMTP"\n  plaintext_value = "«Harbor1950»"'),
    resource("aws_ssm_parameter", '  type  = "SecureString"\n  value = "«Harbor1950»"'),
    resource("aws_secretsmanager_secret", '  name = "db"') + resource("tag", '  value = "Harbor1950"'),
  ]);
  assertRedacts({ Name: "/prod/smtp", Type: "SecureString", Value: "«Harbor1950»" });
  assertRedacts({ Name: "/prod/build", Type: "String", Value: "Harbor1950" });
});

Deno.test("a key is told from a row's key by its bytes", () => {
  [
    { primaryKey: "«a{b42}=»", secondaryKey: "«{h32}»" },
    { key1: "«{h32}»", key2: "«{a52}»" },
    { key: "«a{b85}==»" },
    { primaryKey: "{h8}-{h4}-{h4}-{h4}-{h12}", key: "{h32}", cacheKey: "a{b42}=", publicKey: "a{b42}=" },
    { primaryKey: "customer_account_identifier_number_1", key1: "{a26}" },
  ].forEach(assertRedacts);
});

Deno.test("an option takes a password also where its command is in another field", () => {
  [
    { command: "redis-cli", args: ["-h", "db1", "-a", "«Harbor1950»"] },
    { command: ["/usr/bin/mysql"], args: ["-uroot", "-p«Harbor1950»"] },
    { args: ["-a", "«Harbor1950»", "ping"], command: ["redis-cli"] },
    { command: "ls", args: ["-a", "Harbor1950"] },
    [{ command: "redis-cli", args: ["ping"] }, { command: "ls", args: ["-a", "Harbor1950"] }],
  ].forEach(assertRedacts);
  finds("assignment", ['spawn("redis-cli", ["-a", "«Harbor1950»"])']);
});

Deno.test("a password is not taken for a template, a secret's name or a hash", () => {
  finds("assignment", [
    "Driver={ODBC Driver 18};UID=sa;PWD={«dragon12»};",
    "Driver={ODBC Driver 18};UID=sa;PWD={«sunshine»};",
    "secret: «dragon-12»",
    "DB_PASSWORD=«-?&C2ei&om=PeB<I»\n",
    ...Array(50).fill("check_signature(body, token, '«a{h63}»')"),
  ]);
  assertClean(["UID={user};PWD={db_password};", "UID={0};PWD={1};", "secret: web-tls-2", "existingSecret: dragon-12"]);
  assertClean(['STOP_TOKEN = "###JOB-QUEUE-EXIT###"', "password=@@DB_PWD@@"]);
  assertClean(["like &ldquo;secret:1&rdquo;, and", build(`<script defer data-cf-beacon='{"token": "{h32}"}'>`)]);
});

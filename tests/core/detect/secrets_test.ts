// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { SECRET_KINDS } from "../../../core/detect/catalogue.ts";
import { createScanner, scan } from "../../../core/detect/scanner.ts";
import { assertClean, assertFinds, found, HEX, random, redact } from "./support.ts";
import { build, SHAPES, UUID } from "./token-shapes.ts";

Deno.test("scan() finds every token format, whole, wherever it stands", () => {
  for (const [kind, shapes] of Object.entries(SHAPES)) {
    const places = ["«@»", "Use «@», please.", '{"a":"x\\n«@»"}', "API_KEY=«@»\n", "Authorization: Bearer «@»"];
    const vendor = kind === "mailgun" ? "Mailgun " : "";
    const texts = shapes.split(" ").flatMap((shape) =>
      places.map((place) => vendor + place.replace("@", build(shape)))
    );
    assertFinds(kind, texts);
  }
});

Deno.test("SECRET_KINDS lists exactly the kinds that are found", () => {
  const kinds = [
    ...Object.keys(SHAPES),
    "private_key",
    "url_password",
    "authorization",
    "assignment",
    "signed_url",
    "kubernetes_secret",
  ];
  assert.deepEqual([...SECRET_KINDS].sort(), kinds.sort());
});

Deno.test("scan() finds what people type to try it", () => {
  const bodies = (size: number) =>
    ["a", "x", "abcdefghijklmnopqrstuvwxyz", "1234567890"].map((unit) => unit.repeat(size).slice(0, size));
  assertFinds("openai", bodies(20).map((body) => `«sk-${body}»`));
  assertFinds("github", bodies(36).map((body) => `«ghp_${body}»`));
  assertFinds("aws_access_key", [...bodies(16), "IOSFODNN7EXAMPLE"].map((body) => `«AKIA${body.toUpperCase()}»`));
  assertFinds("slack", ["b-1234567890-abcdefghij", "p-abcdefghijkl", "b-123-456"].map((body) => `«xox${body}»`));
  assertFinds(
    "assignment",
    bodies(20).flatMap((body) => [`api_key=«${body}»`, `api_key = "«${body}»"`, `apikey: «${body}»`]),
  );
  assertFinds("assignment", [
    'api_key="«my-super-secret-key-value»"',
    "api_key=«supersecretvalue1234567890»",
    "api_key=«abcd_efgh_ijkl_mnop_1234_5678»",
    "api_key=«not0a0real0key0only0an0example»", // in every starter policy's own tests
  ]);
  assertFinds("private_key", [`«-----BEGIN RSA ${"PRIVATE"} KEY-----»`]);
});

Deno.test("scan() finds a credential by its name, and marks only the value", () =>
  assertFinds(
    "assignment",
    [
      '{"api_key":"«{a32}»"}',
      '{"cmd":"run \\"token=«{l24}»\\"","n":1}',
      '{"env":"A=1\\npassword=«{l20}»"}',
      '{"password":"«a\\"b{d8}»"}',
      `aws_secret_access_key = «wJalrXUtnFEMI/K7MDENG/bPxRfiCY${"EXAMPLE"}KEY»`,
      '"SecretAccessKey": "«{b40}»"',
      "export DB_PASSWORD=«Tr0ub4dor&3»",
      "PASSWORD=«supersecret»",
      "DB_PASSWORD=«x7(k;Q]9,z»\nNEXT=1",
      "cookie: theme=dark; lang=en-GB; region=europe-west; layout=wide; password=«{a20}»",
      "PGPASSWORD=«hunter22» psql",
      "const clientSecret: string = '«{u32}»';",
      "headers['X-Api-Key'] = '«{h32}»'",
      'headers.set("x-api-key", "«{h32}»")',
      "'password' => '«s3cr3t!pw»',",
      "Server=db;User Id=sa;Password=«Pa55w0rd!»;",
      "AccountKey=«{b86}==»;EndpointSuffix=core.windows.net",
      "https://example.com/v1?access_token=«{a30}»&page=2",
      "<password>«{a12}1»</password>",
      '<add key="ApiKey" value="«{a32}»"/>',
      "- name: API_TOKEN\n  value: «{a32}»",
      "deploy --api-key «{a32}» --force",
      "My password is «hunter22».",
      "**API key:** `«{a32}»`",
      "SECRET_KEY_BASE=«{h128}»",
      "SECRET_KEY = '«django-insecure-{a9}(^{a9}=*{a20})x»'",
      "WEATHER_KEY=«{h32}»",
      "//registry.example.com/:_authToken=«" + UUID + "»",
      "cohere = «{a40}»",
      'co = cohere.Client("«{a40}»")',
      '"SecretAccessKey": "«/{a8}7Q/{a28}»"',
      '[{"name":"API_TOKEN","value":"«{a32}»"},{"Name":"DB_PASSWORD","Value":"«{a12}1»"}]',
      "mysqldump -u root -p«{a10}1» shop",
      "CREATE USER app WITH PASSWORD '«{a12}1»'; ALTER USER app IDENTIFIED BY '«{a12}1»';",
      "DATADOG_APP_KEY: «{h40}»",
      "cloudflare_global_key: «{h37}»",
      "Cookie: «theme=dark; sessionid={a32}»",
    ].map(build),
  ));

Deno.test("scan() finds passwords in URLs and Authorization values", () => {
  assertFinds("url_password", [
    "postgres://app:«s3cretpw»@db.example.com:5432/app",
    "mongodb+srv://app:«p%40ss%2Fw0rd»@cluster.example.net",
    `https://«${random(40, HEX)}»@example.com/acme/app.git`,
    "redis://:«hunter22»@localhost",
    '{"u":"https:\\/\\/ana:«p@ssw0rd»@example.com\\/a"}',
  ]);
  assertFinds(
    "authorization",
    [
      "Authorization: Bearer «{a40}»",
      `curl -H "Authorization: Basic «${btoa("ana:pw1")}»" example.com`,
      '{"Authorization": "token «{h40}»"}',
      "proxy-authorization: «{a32}»",
      "curl -s -u ana:«{a12}1» example.com",
      "use Bearer «{a40}» for it",
    ].map(build),
  );
});

Deno.test("scan() takes no reference, placeholder or ordinary value for a secret", () =>
  assertClean([
    "risk-assessment-for-the-next-quarter, task-{a24}, sk-learn-is-a-library-for-models, scikit sk-SK",
    '{"cursor":"{b43}=","title":"Rotate the API key"}',
    '{"next_page_token":"{a40}","key":"{h32}","cache_key":"{h32}","public_key":"{b44}","nextToken":"{a40}"}',
    "api_key = process.env.OPENAI_API_KEY_FOR_TESTS",
    'api_key = os.environ["OPENAI_API_KEY"]; token = getAccessTokenFromCache(); secret: config.auth.clientSecret',
    "password: ${DB_PASSWORD}\ntoken: ${{ secrets.GITHUB_TOKEN }}\napi_key: $OPENAI_API_KEY\nsecret: {{ vault_secret }}",
    'api_key="your-api-key-goes-here-please" token="<paste your token>" password="********" secret="OPENAI_API_KEY_PRODUCTION"',
    "password = hashedPasswordFromDatabase; password: string; password: newPassword2; password=None; token = self._refresh_token_value",
    '{"password":"Enter your password","token":"keyword.control.flow.typescript","max_tokens":4096,"secret":true}',
    'private_key = "/etc/ssl/private/server-2027.pem"; token_url = "https://example.com/oauth2/token"',
    '"js-tokens": "^4.0.0", "registry-auth-token": "^5.0.2-beta.20270314", "password": "1.2.3-rc1"',
    '{"token":"0x{h40}"} PWD=/home/ana/app2 bypass=abc12345',
    '["password=","abc12345"] log("token=" + value1234567890abcdef + "x")',
    "Authorization: Bearer $TOKEN, Authorization: Bearer <token>, Authorization: Bearer YOUR_ACCESS_TOKEN_HERE",
    "postgres://user:password@localhost, https://${USER}:${PASS}@host, http://localhost:8080/a@b, https://a.io:443?u=b@c",
    "hf_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx npm_config_registry_for_the_whole_workspace_here",
    "-----BEGIN PUBLIC KEY-----\n{a64}\n-----END PUBLIC KEY-----",
    "xoxb-your-bot-token, docker run -u 1000:100000 app, https://{h32}@o1.ingest.example.io/2",
    "Culture=neutral, PublicKeyToken={h15}1. The password is base64-encoded. secret:this.method===none; auth:e.token||process.env.TOKEN",
    'BAD_USER_OR_PASSWORD = "badUserOrPassword"; PROXY_SHARED_SECRET: "X-Proxy-Shared-Secret"',
    "mysql -u root -p shop2027; docker run -p8080:8080 mysql; secret=/run/secrets/production/database/primary",
    "integrity sha512-{b86}==",
    'password=[REDACTED:secret] {"password":"[REDACTED:secret]"} Authorization: Bearer [REDACTED:secret] a://u:[REDACTED:secret]@h.io',
  ].map(build)));

Deno.test("scan() takes a private key whole, and stops where it does", () => {
  const armour = (edge: string, kind = "RSA ") => `-----${edge} ${kind}PRIVATE KEY-----`;
  const lines = [build("{b64}"), build("{b64}"), build("{b64}")];
  const body = lines.join("\n");
  const whole = `${armour("BEGIN")}\n${body}\nabc=\n${armour("END")}`;
  assertFinds("private_key", [
    `before «${whole}» after`,
    `«${whole.replaceAll("\n", "\r\n    ")}»`,
    `«${whole.replaceAll("\n", " ")}» after`,
    `«${whole.replace("abc=", "abcd")}» after`,
    `{"private_key":"«${whole.replaceAll("\n", "\\n")}»\\n","id":1}`,
    `«${armour("BEGIN")}\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${random(32, HEX)}\n\n${body}\n${
      armour("END")
    }»`,
    `«${whole.replaceAll("RSA PRIVATE KEY", "PGP PRIVATE KEY BLOCK").replace("abc=", "abc=\n=Xy1z")}»`,
    `«${armour("BEGIN", "OPENSSH ")}\n${body}»\n(cut off) next step`,
    `«${armour("BEGIN", "")}\n${body}\nq3Zx»\nnext step`,
    `«${armour("BEGIN", "")}\n${body}» next step`,
    `1\t«${whole.split("\n").map((line, index) => `${index + 1}\t${line}`).join("\n").slice(2)}»`,
    `+«${whole.replaceAll("\n", "\n+")}»`,
  ]);
  const asList = JSON.stringify(whole.split("\n"), null, 2);
  assert.ok(JSON.parse(redact(asList)).every((line: string) => line === "[REDACTED:secret]"));
  const asCode = redact(whole.split("\n").map((line) => `"${line}\\n"`).join(" +\n  "));
  assert.ok(lines.every((line) => !asCode.includes(line)));
});

Deno.test("a scanner counts the key as context", () => {
  const scanner = createScanner({ pii: [], secrets: true, injection: [] });
  const token = random(32);
  for (
    const key of [
      "api_key",
      "apiKey",
      "X-API-Key",
      "password",
      "DB_PASSWORD_2",
      "client_secret",
      "token",
      "key_b64_secret",
    ]
  ) {
    assert.deepEqual(found(token, scanner.scan(token, key)), [`assignment: ${token}`], key);
  }
  for (const key of ["key", "id", "cursor", "page_token", "public_key", "monkey", "token_type"]) {
    assert.deepEqual(scanner.scan(token, key), [], key);
  }
  assert.deepEqual(found(`Bearer ${token}`, scanner.scan(`Bearer ${token}`, "Authorization")), [
    `authorization: ${token}`,
  ]);
  assert.deepEqual(scanner.scan("[REDACTED:secret]", "password"), []);
  assert.equal(scanner.scanNumber(83920174, "password")?.detector, "secret");
});

Deno.test("scan() misses almost no random credential", () => {
  const values = ["{l20}", "{a20}", "{a32}", "{u32}", "{h32}", "{b40}"].flatMap((shape) =>
    Array.from({ length: 500 }, () => build(shape))
  );
  const missed = values.filter((value) => scan(`token=${value}`).length === 0);
  assert.ok(missed.length <= 6, missed.join(" "));
});

// @ts-nocheck: tests are untyped
// Credentials that stand apart from their names. The cases are model-written and model-labelled.
import assert from "node:assert/strict";
import { redact } from "../value/fixtures.ts";
import { assertClean, assertFinds } from "./support.ts";
import { build } from "./token-shapes.ts";

const finds = (kind, shapes) => assertFinds(kind, shapes.map(build));

const LISTINGS = {
  "as it is": (line) => line,
  "cat -n": (line, at) => `${String(at + 9).padStart(6)}\t${line}`,
  "an editor": (line, at) => `${String(at + 9).padStart(6)}→${line}`,
  "grep -n": (line, at) => `${at + 9}${at ? "-" : ":"}${line}`,
  "grep -Hn": (line, at) => `deploy/app.yaml:${at + 9}:${line}`,
  "a diff": (line) => `+${line}`,
  "a log": (line, at) => `2027-01-01T10:00:0${at}.1234567Z ${line}`,
  "compose": (line) => `web-1  | ${line}`,
};
const SEVERAL_LINES = {
  assignment: [
    "  - name: DB_PASSWORD\n    value: «Harbor1950»",
    "- op: replace\n  path: /data/password\n  value: «{a24}»",
    "<key>API Key</key>\n<string>«Harbor#1950»</string>",
    '  - value: "«{a24}»"\n    name: API_TOKEN',
    '{\n  "Name": "/prod/db/password",\n  "Type": "SecureString",\n  "Value": "«Harbor1950»"\n}',
    '"db_password": {\n  "sensitive": true,\n  "value": "«Harbor1950»"\n}',
    'name  = "DB_PASSWORD"\nvalue = "«Harbor1950»"',
    "<name>db.password</name>\n<value>«Harbor1950»</value>",
    "<key>API_KEY</key>\n<string>«{a24}»</string>",
    'const API_KEY =\n  "«{a32}»";',
    'key = os.getenv(\n    "API_KEY",\n    "«{a32}»",\n)',
    "password:\n  «Harbor1950»",
    "password: |\n  «Harbor1950»\nport: 1",
    "password:\n  value: «Harbor1950»",
    "args:\n  - --password\n  - «Harbor1950»\n  - --verbose",
    '"args": [\n  "--api-key",\n  "«{a32}»"\n]',
    "api_keys:\n  - «{a32}»\n  - «{a32}»\nport: 1",
    'String token = "«{a32}»" +\n    "«{a32}»";',
    "machine api.example.com\n  login ana\n  password «{a16}»",
  ],
  kubernetes_secret: [
    "apiVersion: v1\ndata:\n  smtp: «{b24}»\nkind: Secret",
    '{\n  "data": {\n    "smtp": "«{b24}»"\n  },\n  "kind": "Secret"\n}',
  ],
};

for (const [name, show] of Object.entries(LISTINGS)) {
  Deno.test(`scan() follows a name over several lines, shown by ${name}`, () => {
    for (const [kind, texts] of Object.entries(SEVERAL_LINES)) {
      for (const end of ["\n", "\r\n"]) finds(kind, texts.map((text) => text.split("\n").map(show).join(end) + end));
    }
  });
}

Deno.test("a list of lines or of arguments is redacted as its text would be", () => {
  const lists = [
    ...Object.values(SEVERAL_LINES).flat().map((text) => text.split("\n")),
    ["-y", "server", "--api-key", "«{a32}»"],
    ["CMD", "redis-cli", "-a", "«Harbor1950»", "ping"],
    ["curl", "-u", "ana:«Harbor1950»", "https://example.com"],
    ["Accept", "*/*", "X-Api-Key", "«{a32}»"],
    ["id,user,password", "1,ana,«Harbor1950»", "2,bo,«{a16}»"],
    ["password", "argon2", "address1"],
    ["change_password", "{h8}-{h4}-{h4}-{h4}-{h12}"],
  ];
  for (const marked of lists.map((list) => list.map(build))) {
    const { value, complete } = redact({ items: marked.map((item) => item.replace(/[«»]/g, "")) });
    assert.deepEqual([value.items, complete], [marked.map((item) => item.replace(/«.*»/, "[REDACTED:secret]")), true]);
  }
});

Deno.test("scan() finds a credential in a setter, a fallback, a comparison or a list", () => {
  finds("assignment", [
    'source.setPassword("«Harbor1950»");',
    'builder.clientSecret("«{a32}»").build()',
    'const password = process.env.DB_PASSWORD || "«Harbor1950»";',
    'SECRET_KEY = os.environ.get("SECRET_KEY") or "«Harbor1950»"',
    'if token == "«{a32}»":\n    pass',
    'parser.add_argument("--api-key", default="«{a32}»")',
    'password = os.environ.get("DB") or "«Harbor1950»"',
    '{"label": "API key", "value": "«{a32}»"}',
    "- name:  Database password\n\n  value:  «{a24}»",
    "config.session.secret = '«purple-keyboard-cat-rides»';",
    "\tpassword: |\n\t  «Harbor1950»\n\tport: 1\n",
    "# password: |\n#   «{a24}»\n",
    "- name: DB_PASSWORD$\n  value: «{a24}$»\n",
    "secret_id    «{a32}»\n",
    '{"key":"a","x-amz-signature":"«{h64}»"}',
    "PrivateExponent: «a{b62}a»\n",
    "/etc/db_password:«{a16}»",
    "DB_PASSWORD=«Admin@123»",
    "command:\n  - redis-cli\n  - -a\n  - «Harbor1950»\n",
    "storePassword '«Harbor1950»'\n",
    "proxy_set_header X-Api-Key «{a32}»;",
    "signed in with token «{a32}» at noon",
    "<password><![CDATA[«{a16}»]]></password>",
    '{"args":["--password","«Harbor1950»"]}',
    '["CMD", "mysqladmin", "ping", "-p«Harbor1950»"]',
    '{"Name":"db","SecretString":"«Harbor1950»"}',
    '~ api_key = "«{a32}»" -> "«{a32}»"',
    "   - name: DB_PASSWORD\n-    value: «{a16}»\n+    value: «{a16}»\n",
    `DB_PASSWORD='«Tr0ub4'"'"'dor3x»'`,
    'Server=db;Password="«Tr0ub4""dor3x»";',
  ]);
  finds("authorization", ['{"Authorization":["Token «{a32}»"]}', '["curl","-u","ana:«Harbor1950»"]']);
  finds("url_password", ["postgres://${DB_USER}:«{a16}»@db.internal/shop", "https_proxy=ana:«{a16}»@proxy:8080"]);
  finds("authorization", ["run(['curl', '-u', 'ana:«{a16}»', url])", '[\n  "curl",\n  "-u",\n  "ana:«{a16}»"\n]']);
  finds("url_password", ['postgres://app:«{a8}"{a8}»@db.internal:5432/shop']);
  finds("signed_url", ["https://shop.azurewebsites.net/api/order?id=1&code=«{u54}==»"]);
  finds("kubernetes_secret", ["kubectl create secret generic mail --from-literal=smtp=«{a16}»"]);
  finds("kubernetes_secret", ["data:$\n  smtp: «{b24}$»\nkind: Secret$\n"]);
  finds("meta", ["+«EAAG{a120}»\n-«EAAG{a120}»"]);
});

Deno.test("scan() knows plural and short names, and those that end in a purpose", () => {
  const names = ["API_KEYS", "APP_KEYS", "DB_PW", "GITHUB_PAT", "AUTH_SALT", "TOKEN_GITHUB", "API_KEY_V2", "psk"];
  names.push("password1", "API_KEY2", "clientSecret12", "CLIENT_SECRET_AUTH0");
  assertClean([build('auth0: "auth0|{h24}"')]);
  finds("assignment", [
    ...names.map((name) => `${name}=«{a32}»`),
    "API_KEYS=«{a32},{a32}»",
    "Unseal Key 1: «{b43}a»",
  ]);
  for (const name of names) assert.deepEqual(redact({ [name]: build("{a32}") }).value, { [name]: "[REDACTED:secret]" });
});

Deno.test("a parameter of CloudFormation is named by the field beside it", () => {
  const { value } = redact({ ParameterKey: "DBPassword", ParameterValue: "Harbor1950" });
  assert.equal(value.ParameterValue, "[REDACTED:secret]");
});

Deno.test("scan() reads a file of UTF-16 that was taken for UTF-8", () => {
  const wide = (text) => text.replace(/[^«»]/g, "$&\0").replaceAll("\0»", "»\0");
  const { value } = redact(wide(build("A=1\r\nDB_PASSWORD={a16}\r\nB=ghp_{a36}\r\n")));
  assert.equal(value.replaceAll("\0", ""), "A=1\r\nDB_PASSWORD=[REDACTED:secret]\r\nB=[REDACTED:secret]\r\n");
  for (const text of ["DB_PASSWORD={a16}", "é=1\nDB_PASSWORD={a16}\n"]) {
    assert.match(redact(wide(build(text))).value.replaceAll("\0", ""), /=\[REDACTED:secret\]$/m);
  }
  assert.equal(redact(JSON.stringify(wide(build("DB_PASSWORD={a16}")))).value.includes("[REDACTED:secret]"), true);
  finds("ssn", ["ssn\0«123-45-6789»\x001\0"]);
  finds("assignment", ["HOME=/root\0DB_PASSWORD=«{a16}»\0USER=root\0"]);
});

Deno.test("scan() passes what only stands near a telling name", () =>
  assertClean([
    "{h40} Refresh the token\n{h40} Add a page\n",
    "Do not log the password {h40}\n",
    "{h64}  secret\n{h64}  public\n",
    "INFO [auth] [{h32}] started",
    'client.delete_api_key("{h8}-{h4}-{h4}-{h4}-{h12}")',
    "TOKEN_AUDIENCE={h8}-{h4}-{h4}-{h4}-{h12}",
    'secrets "app-db-7f9c8d6b5" not found',
    "credentialsSecret: minio-s3\nsecretKey: s3_key_id",
    "docker build --secret id=pip3,src=pip.conf .",
    'api_key="sk-1234"',
    '{"Authorization": "Basic dXNlcm5hbWU6cGFzc3dvcmQ="}',
    '<input name="password">\n<input type="hidden" value="{a40}" name="_csrf">',
    "secretKeyRef:\n  key: password\ntimeout:\n  default: 30000ms",
    "kubectl create secret generic a --from-file=x\nkubectl create configmap b --from-literal=LEVEL=warning",
    "API_KEY_ID={a24}\nTOKEN_ADDRESS={a44}\nnext_page_tokens: {a32}",
    "- name: BUILD\n  value: {a24}\n- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {}",
    "- name: DB_PASSWORD\n  valueFrom: {}\n- name: BUILD\n  value: {a24}",
    '[{"name":"DB_PASSWORD"},{"name":"BUILD","value":"{a24}"}]',
    '{"args":["--password","--host2"]}',
    'ZONE_PAT = r"(?:[^\\[\\]%:/?#]|%[a-fA-F0-9]{2})*"',
    "`Authorization: AWS4-HMAC-SHA256 Credential=...`",
    "'password' => 'required|string|min:8|confirmed',",
    `fields = { password: "#password", other: 1 }; password: '[data-testid="password"]',`,
    'password: "^(?=.*[A-Z])(?=.*\\\\d).{8,}$"',
    "/etc/passwd:21:dev:x:1000:1000::/home/dev:/bin/bash",
    'password: "Test@1234"',
    "AUTH_SECRET=generate-with-openssl-rand-base64-32",
  ].map(build)));

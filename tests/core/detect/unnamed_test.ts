// @ts-nocheck: tests are untyped
// Credentials whose own names tell nothing. The cases are model-written and model-labelled.
import assert from "node:assert/strict";
import { stringify } from "yaml";
import { scan } from "../../../mod.ts";
import { redact } from "../value/fixtures.ts";
import { assertClean, assertFinds } from "./support.ts";
import { build, UUID } from "./token-shapes.ts";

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
    { secrets: { ssh_key: "«{a32}»", db_user: "«LqWzXkRtBvNm»", prod: { stripe: "«{a32}»" } } },
    { passwords: { note: "word ".repeat(200).trim(), "ana+x": "«Harbor1950»" } },
    { api_keys: [{ created_by: UUID, owner: "user_{a24}", key: "«{a32}»" }] },
    { unseal_keys_b64: ["«a{b42}a»", "«a{b42}a»"] },
    { app: { API_KEYS: { billing: "«{a32}»" } } },
    { secrets: [{ name: "smtp", value: "«Harbor1950»" }, { name: "db", value: "«{a16}»" }] },
  ].forEach(assertRedacts);
  finds("assignment", [
    '[passwords]\n# by user\nana = "«dragon12»"\n\nbo = "«Harbor1950»"\n[server]\nbuild = "Harbor1951"',
    "PASSWORDS = {\n    'ana': '«dragon12»',  # the first\n    'bo': '«Harbor1950»',\n}\nbuild = 'Harbor1951'",
    "const secrets: Record<string, string> = { db: env.DB, smtp: `«Harbor1950»` };",
    "'passwords' => ['ana' => '«dragon12»'],",
    'secrets = dict(db="«Harbor1950»")',
    "app.passwords.admin=«dragon12»",
    'passwords["admin"] = "«dragon12»"',
    'const passwords = { guest, admin: "«dragon12»" }',
    'passwords := map[string]string{"admin": "«dragon12»"}',
    `PASSWORDS='{"admin":"«dragon12»"}'`,
    "passwords: &all\n  admin: «dragon12»",
    "    12\tsecrets:\n    13\t  db: «Harbor1950»\n    14\tbuild: Harbor1951",
  ]);
});

Deno.test("what describes or names a credential in such a map stays", () => {
  [
    { secrets: { db: "prod-db-15", smtp: { file: "./smtp1.txt" }, region: "us-east-1", versionId: "{a32}" } },
    { Secrets: [{ ARN: "arn:aws:secretsmanager:eu-west-1:1:secret:db-Ab12Cd", Name: "Db2", createdAt: 1700000000 }] },
    { secrets: [{ name: "default-token-x7k2p" }] },
    { passwords: { reset: "Your password has been reset.", algorithm: "argon2id", minLength: "Min8chars" } },
    {
      passwords: {
        maxAge: 7776000,
        hashing: "argon2id",
        sent: "パスワード再設定メールを送信しました。ご確認ください。",
      },
    },
    { passwords: { saved: "Gespeichert!", confirm: "confirmation" }, files: { "secrets.py": "{h40}" } },
    { credentials: { tenant: UUID, database: "Sales2024" }, externalSecrets: { source: "aws-sm-us-east-1" } },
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
  assertClean(['for p in passwords:\n    mode = "Fast12"', "class Secrets:\n    client: Client12"]);
  assert.equal(redact({ secrets: { phone: 4155550132 } }).value.secrets.phone, "[REDACTED:phone]");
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
    resource("aws_secretsmanager_secret", '  name = "db"') + 'locals {\n  value = "Harbor1950"\n}',
    resource("aws_ssm_parameter", '  value = "«Harbor1950»"\n  type = "SecureString"'),
    "aws ssm put-parameter --name /a --value «Harbor1950» --type SecureString",
    "aws ssm put-parameter --value Harbor1950 --type String\naws ssm put-parameter --type SecureString",
  ]);
  assertRedacts({ Name: "/prod/smtp", Type: "SecureString", Value: "«Harbor1950»" });
  assert.equal(redact({ Name: "/prod/ssn", Type: "SecureString", Value: "123456789" }).value.Value, "[REDACTED:ssn]");
  assertRedacts({ Name: "/prod/build", Type: "String", Value: "Harbor1950" });
});

Deno.test("a key is told from a row's key by its bytes", () => {
  [
    { primaryKey: "«a{b42}=»", secondaryKey: "«{h32}»" },
    { key1: "«{h32}»", key2: "«{a52}»" },
    { key: "«a{b85}==»" },
    { key: "«AQ{b36}==»" },
    { primaryPublicKey: "a{b42}=", kvs: [{ key: btoa("/registry/pods/default/web-12345") }] },
    { primaryKey: "{h8}-{h4}-{h4}-{h4}-{h12}", key: "{h32}", cacheKey: "a{b42}=", publicKey: "a{b42}=" },
    { primaryKey: "customer_account_identifier_number_1", key1: "{a26}" },
  ].forEach(assertRedacts);
});

Deno.test("an option takes a password also where its command is in another field", () => {
  [
    { command: "redis-cli", args: ["-h", "db1", "-a", "«Harbor1950»"] },
    { command: ["/usr/bin/mysql"], args: ["-uroot", "-p«Harbor1950»"] },
    { args: ["-a", "«Harbor1950»", "ping"], command: ["redis-cli"] },
    { command: ["redis-cli", "-h", "db"], env: {}, args: ["-a", "«Harbor1950»"] },
    { args: ["ping"], command: ["redis-cli", "-a", "«Harbor1950»"] },
    { command: "mysql", args: ["-p«Harbor1950»"] },
    { Path: "redis-cli", Args: ["-a", "«Harbor1950»"] },
    { kind: "Secret", stringData: { args: "«dragon12»" } },
    { command: "ls", args: ["-a", "Harbor1950"] },
    [{ command: "redis-cli", args: ["ping"] }, { command: "ls", args: ["-a", "Harbor1950"] }],
  ].forEach(assertRedacts);
  finds("assignment", ['spawn("redis-cli", ["-a", "«Harbor1950»"])']);
});

Deno.test("a password is not taken for a template, a secret's name or a hash", () => {
  finds("assignment", [
    "Driver={ODBC Driver 18};UID=sa;PWD={«dragon12»};",
    "Driver={ODBC Driver 18};UID=sa;PWD={«sunshine»};",
    "Driver={ODBC Driver 18};UID=sa;PWD={«Passw0rd2024»};",
    "secret: «dragon-12»",
    "DB_PASSWORD=«g@iz9(w(p2oa*l0podhi37l^@*i3f^&jin=g5»\n",
    "DB_PASSWORD=«-?&C2ei&om=PeB<I»\n",
    ...Array(50).fill("check_signature(body, token, '«a{h63}»')"),
  ]);
  assertClean(["UID={user};PWD={db_password};", "UID={0};PWD={1};", "secret: web-tls-2", "existingSecret: dragon-12"]);
  assertClean(['STOP_TOKEN = "###JQX-AGENT-EXIT-FORFEIT###"', "password=@@DB_PWD@@"]);
  assertClean(["like &ldquo;secret:1&rdquo;, and", build(`<script defer data-cf-beacon='{"token": "{h32}"}'>`)]);
});

Deno.test("a password is known by its place in a call or a command", () => {
  finds("assignment", [
    'DriverManager.getConnection(url, "app", "«Harbor1950»");',
    'new PDO("mysql:host=db1;dbname=shop", $user, "«{a24}»");',
    'server.login("ops", "«Harbor1950»")',
    'smtp.PlainAuth("", user, "«{a24}»", host)',
    "ALTER ROLE app PASSWORD '«Harbor1950»';",
    "vault operator unseal «a{b42}a»",
    "server.login(user, password2)",
  ]);
  finds("authorization", [
    "curl --cert a.p12:«{a24}» https://a.test",
    "curl_setopt($c, CURLOPT_USERPWD, 'ops:«{a24}»');",
  ]);
  finds("azure", ['{"keyName":"key1","permissions":"FULL","value":"«a{b85}==»"}']);
  finds("private_key", ["Private-key-format: v1.3\nModulus: a{b80}\nPrime1: «a{b40}»\nCoefficient: «a{b40}»\n"]);
});

Deno.test("a name reaches its value through a wrapper, attributes or a broken line", () => {
  [{ password: { S: "«{a16}»" } }, { password: { 0: "«{a16}»", 1: "«{a16}»" } }].forEach(assertRedacts);
  assertFinds("ssn", ['{"ssn":{"S":"«219487731»"}}', '{"ssn":{"0":"«219487731»","1":"«331529014»"}}']);
  finds("assignment", [
    '<string name="api_key" translatable="false">«{a24}»</string>',
    '<wsse:Password Type="urn:a#PasswordText">«Harbor1950»</wsse:Password>',
    'secret_key_base: "«{h64}\\»\n  «a{h63}»"',
    '{"out":"     7\\t  client_secret: >-\\n     8\\t    «{a40}»\\n     9\\t  scope: read"}',
  ]);
  const message = (...texts) => ({ content: texts.map((text) => ({ type: "text", text })) });
  assert.deepEqual(redact(message("password: ", "Harbor1950")).value, message("password: ", "[REDACTED:secret]"));
  assert.deepEqual(redact(message("Her SSN is", "219487731")).value, message("Her SSN is", "[REDACTED:ssn]"));
});

Deno.test("a password of words or of groups is one where it can be no variable", () => {
  [{ pass: "«qzvk hmtr wxpl bnfd»" }, { password: "keep this very safe" }].forEach(assertRedacts);
  finds("assignment", [
    "SMTP_PASSWORD=«qzvk hmtr wxpl bnfd»\n",
    'WP_APP_PASSWORD="«send XJ89 lW3r oF1y Mux4 xWw3»"',
    "db.password=«winterorchard»\nDB_PASSWORD=«BlueHorizon»\nPOSTGRES_PASSWORD: «WinterOrchard»",
    '{"password":"«WinterOrchard»"}',
    "connect(\n    password=winterorchard\n)\npassword = BlueHorizon\n",
    '{"MasterUserPassword": ["MasterUsername"]}',
  ]);
});

Deno.test("a test's verdict, a type, an instruction and a token that is cut short stay", () =>
  assertClean([
    "--- PASS: TestParse/case_1 (0.00s)\nPASS: sha256.sh\n",
    "private_key: X25519PrivateKey",
    'SECRET_KEY = "dev-only-change-in-production"\nAPI_KEY=get-this-from-the-dashboard',
    '"token": "{a20}[...]", "refresh_token": "{a10}<snip>"',
    "postgres://myapp:myapp_dev@localhost/myapp postgres://shop:shop123@db/shop",
    '<input name="timestamp_secret" value="{h64}">',
    "secret: grafana-admin-v2",
  ].map(build)));

Deno.test("a number under a telling name ends where JSON ends it, at any depth", () => {
  const nested = (password) => JSON.stringify({ body: JSON.stringify([{ password }, "a\nb"]) });
  assert.equal(redact(nested(15372948)).value, nested("[REDACTED:secret]"));
});

Deno.test("a map of credentials ends with its string, and a tool that is named for secrets is none", () => {
  assertClean([
    "needs: [secrets]\nruns: node20.11",
    '{"a":"[secrets]\\n","b":"Next2024x"}',
    '{"a":"secrets = {","b":"Next2024x"}',
    '{"a":"secrets = {\\n  a: 1","b":"Next2024x"}',
    "detect-secrets:\n  runner: Python311",
    '"node_modules/@acme/vault-secrets": {"engine": "Node20x"}',
    "client_secret.mode: Base64x\nsecrets.algorithm: AES256",
    "OPENAI_API_KEY: unconfigured\n",
    '{"password":"RequiredField","secret":"AccessDenied"}',
    "aws ssm put-parameter --type SecureString --value file://secret.txt",
  ]);
  for (
    const wrapped of [{ secrets: { password: { value: "Summer!Rain" } } }, {
      password: { system: "a", value: "Harbor1950" },
    }]
  ) {
    assert.match(JSON.stringify(redact(wrapped).value), /"value":"\[REDACTED:secret\]"/);
  }
});

Deno.test("a credential that only resembles a verdict, code or advice is found", () => {
  finds("assignment", [
    "PASS: «Latest2024!»",
    "DB_PASSWORD=«@John.Smith1»",
    "SECRET_KEY=«dev-only-{a32}»",
    "Driver={x};Uid=sa;Pwd={«Incredible»};",
    "db pass\n«{a24}»\n",
    "GET /a?password=«uPdByT3n»&id=5",
  ]);
  assertFinds("credit_card", ["/v1/payments/«4111111111111111»", "Card: «4539 1488 0343 6468» 123 12/27"]);
  assertFinds("ssn", ["SSN on the order: «536-22-8147»", '{"1st_ssn": "«536228147»"}']);
});

Deno.test("a credential is found where frameworks, servers and package tools keep it", () => {
  assertFinds(
    "assignment",
    [
      "$ cat config/master.key\n«{h32}»\n",
      "config.pepper = '«{h64}»'",
      "$settings['hash_salt'] = '«{a60}»';",
      "'crypt' => [\n  'key' => '«{h32}»'\n],",
      'wandb.login(key="«{h40}»")',
      'Credentials("Nexus", "nexus.acme.io", "deploy", "«{a19}1»")',
      "new Sequelize('shop', 'app', '«{a17}1»', {})",
      'server.login(sender, "«jvhs wxnd goqx ltcr»")',
      "dotnet nuget push Core.nupkg -k «{a45}1» -s nuget.acme.io",
      "codecov -t «{h8}-{h4}-{h4}-{h4}-{h12}»",
      "poetry config http-basic.internal deploy «{a23}1»",
      "mc alias set prod https://minio.acme.io backup «{a39}1»",
      "ALTER USER reports IDENTIFIED BY «{a19}1» ACCOUNT UNLOCK;",
      "masterauth «{h40}»",
      "stats auth ops:«TigerLisbon62»",
      "PASSWORD kibana_system = «{a19}1»",
      "basic.auth.user.info=«{c16}:{a64}»",
      "java -jar agent.jar -secret «{h64}» -name linux",
      "kubeadm join cp1:6443 --certificate-key «{h64}»",
      '{"type":"random_password","instances":[{"attributes":{"length":24,"result":"«{a24}»"}}]}',
      "log in with these creds: admin / «JuniperFalcon18»",
      "    DefaultPassword    REG_SZ    «rocket_falcon32»\r\n",
    ].map(build),
  );
  assertFinds("azure", [build('conf.set("fs.azure.account.key.lake.dfs.core.windows.net", "«{a86}==»")')]);
  assertFinds(
    "api_key",
    [
      "https://api.openweathermap.org/data/2.5/weather?q=Oslo&appid=«{h32}»",
      '{"username":"ana","key":"«{h32}»"}',
    ].map(build),
  );
  assertClean(["Each user is identified by username2 alone.", build("https://acme.io/?appid={h32}")]);
});

Deno.test("a name is no cursor's, row's or verdict's for the letters that its last word but one ends in", () => {
  assertFinds(
    "assignment",
    ["backend_token", "Splunk_Token", "exchangeToken", "ESCROW_KEY", "FIREWALL_PASS", "privkey", "secretKeyBase"].map((
      name,
    ) => build(`${name}=«{a23}1»`)),
  );
  assertClean(["nextpagetoken", "nextPageToken", "end_token", "ROW_KEY"].map((name) => build(`${name}={a23}1`)));
});

Deno.test("a credential is found in a snapshot, a template's parameter, a router's settings and more calls", () => {
  assertFinds(
    "assignment",
    [
      '- textbox "Password" [active] [ref=e15]: «{a19}1»',
      "DBPassword:\n  Type: String\n  NoEcho: true\n  Default: «{a14}1»",
      "OPTIONS (user 'ro', password '«{a14}1»');",
      "username ops privilege 15 password 0 «{a18}1»\ntacacs-server key «{a18}1»",
      "Password for the elastic user (reset with `bin/reset`):\n  «{a19}1»",
      "npm config set //npm.acme.io/:_authToken «{h8}-{h4}-{h4}-{h4}-{h12}»",
      "net use Z: \\\\files\\archive /user:CORP\\backup «KestrelHarbor15!» /persistent:no",
      'config :relay, :mail_api_key, "«{h8}-{h4}-{h4}-{h4}-{h12}»"',
      'DBI->connect("dbi:Pg:shop", "billing", "«{a15}1»")',
      'Fernet(b"«{a43}=»")',
      'request.setValue("«{a40}»", forHTTPHeaderField: "X-API-Key")',
      'tokens {\n  initial_management = "«{h8}-{h4}-{h4}-{h4}-{h12}»"\n}',
      '$ cat userlist.txt\n"app" "«{a23}1»"\n"report" "«{a23}1»"',
      "BW_SESSION=«{a86}==»",
      "define( 'NONCE_SALT', '«WnZ8rK/>XlInHwzNr19kL ,bm1gYwkVJ1Pf$(FlgP2gQeQaqXjcT2Radd»' );",
      "redis-server \\\n  --masterauth «{a15}1» --port 6379",
    ].map(build),
  );
  assertFinds("api_key", [build("key = «K005{a27}»")]);
});

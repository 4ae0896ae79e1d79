// @ts-nocheck: tests are untyped
// Each rule that lets a value pass must leave the real ones beside it.
import assert from "node:assert/strict";
import { redact } from "../value/fixtures.ts";
import { assertClean, assertFinds } from "./support.ts";
import { build } from "./token-shapes.ts";

Deno.test("a service's token is no cursor and no form's token", () => {
  const given = (names, value) => names.split(" ").map((name) => build(`${name}=${value}`));
  assertFinds(
    "assignment",
    given("DISCORD_CLIENT_TOKEN FB_PAGE_TOKEN CAPTCHA_API_TOKEN formstack_token DB_PUBLIC_PASSWORD", "«{a31}1»"),
  );
  assertClean(
    given(
      "NEXT_PAGE_TOKEN START_PAGE_TOKEN S3_CONTINUATION_TOKEN X_CSRF_TOKEN clientrequesttoken design_key",
      "{a31}1",
    ),
  );
});

Deno.test("a password is no code, stand-in or resource's name for resembling one", () =>
  assertFinds(
    "assignment",
    [
      'login(user="bob", pw="«Vx7#kq2Lm9!z»")',
      "uid=ana;pw=«8Kq2Lm9zVx»",
      "INFO loaded DB_PASSWORD: «copperkettle»",
      "password: «Liverpool!»",
      ...["AcmePass24!", "SUMMER_2024", "Enter@2024", "1990-04-12Anna"].map((value) => `password = "«${value}»"`),
      "webhook_secret: «prod_k3x9v2mq8z1w»",
      "WEBHOOK_SECRET=«acme-prod-hooks-2024»",
      "APPLE_CERTIFICATE_KEY=«{a23}1»",
      "docusign_key: «{a23}1»",
      'set :password, "«Xk29fjq0aLm3»"',
      "SMTP_PASSWORD=«kmns-lrek-jzew-epaw»",
      "kubeadm join --token «oltm3v.ibhuvkwrg9gie011»",
      "certificateKey: «{h64}»",
      "creds: Admin / «Harbor1950»",
      "net use Z: /user:ADMIN «Vx7#kq2Lm9!z» >nul",
      "The token for the staging server is «{a31}1»",
      "Your API key:\n  • «{a31}1»",
    ].map(build),
  ));

Deno.test("a key that is given as the user is found beside its dummy password, and a random password on any host", () => {
  assertFinds(
    "url_password",
    [
      "https://«{a19}1»:X@acme.example.io/api",
      "postgres://app:«/AvRTH/pSHs9Kq2Lm9zVx»@db.acme.io:5432/app",
      "postgres://app:«kqzmwxvr»@db-01:5432/app",
    ].map(build),
  );
  assertFinds("authorization", [`Authorization: Basic «${btoa(build("{h32}:api_token"))}»`]);
});

Deno.test("a card that is called one is found whatever it touches, and an SSN beside a date", () => {
  assertFinds("credit_card", [
    "Card used for this order: «4532 0151 1283 0366»",
    "Credit card no.«4532015112830366»",
    "Card number: «4532015112830366».Thanks",
  ]);
  assertFinds("ssn", ["Roe 03/02/1985 «536 90 4399»", "Roe «536 90 4399» 03/02/1985"]);
});

Deno.test("a stream may be cut between a name and its value, or inside a password", () => {
  const token = build("{a31}1");
  const streams = [
    [token, "Authorization: Bearer ", token],
    ["2Lm9!z", "password: Vx7#kq", "2Lm9!z"],
    ["Tb7NcY4hWs9KdE", "token=q8Zr2LmX0v", "Tb7NcY4hWs9KdE=="],
    ["536904399", "my SSN is ", "536904399", " ok"],
  ];
  for (const [secret, ...chunks] of streams) {
    for (const stream of [{ chunks }, chunks.map((delta) => ({ delta }))]) {
      assert.ok(!JSON.stringify(redact(stream).value).includes(secret), chunks[0]);
    }
  }
});

Deno.test("chunks that are lines of their own stay", () => {
  for (const chunks of [["password: Xk29fjq0aLm3", "Next section"], ["DB_PASSWORD=", "DB_PORT=5432"]]) {
    assert.equal(redact({ chunks }).value.chunks[1], chunks[1]);
  }
});

Deno.test("the types, names and numbers that resemble those values stay", () =>
  assertClean([
    "forgotPassword: Boolean!",
    "webhookSecret: k8s-webhook-v2",
    "secret_key = JWT_SECRET_2024",
    "private_key: x25519.X25519PrivateKey\n",
    "credentials: Production / us-east-1",
    build("The token for the next page is {a31}1"),
    "Models: 4060 • 4070 • 4080 • 4094",
  ]));

Deno.test("an attribute after base64 stays, and so does a macro before a key", () => {
  const blob = btoa(build("some token ghp_{a36} and more"));
  assertFinds("github", [`«${blob}»\nCLASS="title"`]);
  const key = build("-----BEGIN PRIVATE KEY-----\n{b64}\n{b64}\n-----END PRIVATE KEY-----");
  assertFinds("private_key", [`U_CDECL_BEGIN\n«${key}»`]);
});

Deno.test("a service's key is no object's or entry's, and a token of capitals is no words", () => {
  assertFinds("assignment", ["AWS_S3_KEY", "AZURE_REDIS_CACHE_KEY"].map((name) => build(`${name}=«{a29}aZ1»`)));
  assertFinds("authorization", ["Authorization: Bearer «KQZMWXVRJHTBPDGF»"]);
  assertClean(["S3_KEY=uploads/{a24}.png", "CACHE_KEY={h40}", "Authorization: Bearer INSERTYOURAPIKEY"].map(build));
});

Deno.test("a postcode is no IBAN's start, a dotted password no field, and a statement keeps its end", () => {
  assertFinds("credit_card", ["London SW19 «4111 1111 1111 1111»"]);
  assertFinds("assignment", [
    "password: «Acme.Prod1»",
    "DB_PASSWORD=«Acme.Prod1»",
    "create user app identified by «Maple71x»;",
  ]);
  assertFinds("authorization", ["Authorization: Bearer «TERONALISECATIME»"]);
  assertClean(["password = Settings.Password2", "Password = Pair.Item2", "Authorization: Bearer MYSECRETTOKENVALUE"]);
});

// @ts-nocheck: tests are untyped
// Passwords that look in part like something else, and the things that they look like. Model-labelled.
import assert from "node:assert/strict";
import { AS_KEY, AS_PASSWORD, CHOSEN, DRAWN, leakRate } from "../../accuracy/passwords.ts";
import { assertClean, assertFinds } from "./support.ts";

const finds = (texts) => assertFinds("assignment", texts);

Deno.test("scan() leaves more than a character of under one in ten thousand generated passwords", () => {
  const rates = Object.values({ ...DRAWN, ...CHOSEN }).map((make) => leakRate(make, [...AS_PASSWORD, ...AS_KEY], 1000));
  assert.ok(rates.reduce((sum, rate) => sum + rate) / rates.length < 1e-4, String(rates));
});

Deno.test("a password ends at a next setting only if that is written like its own", () =>
  finds([
    "DB_PASSWORD=«ffb+k7#2koft&kisu=cxze»\nB=1",
    "DB_PASSWORD=«M+QM632Lz#rz||;Uror=Hm»\nB=1",
    "[db]\npassword = «f!,a[DZ7&Udzh=YWY»\n",
    "db:\n  password: «94&tB[t7s,gizSa:»\n",
    "app --password «50xnuvtjfoe60pit1j6wk9d&xhix=dc#9» --host db",
    "connecting with password=«fCW8Y|I)qc&user=f» to db",
    "DB_PASSWORD=«Zk8q)Lm2{x}T9»;DB_USER=ana",
    "password=«Zk8qLm2#xT9»&user=ana",
    "/login?user=ana&password=«Zk8q)Lm2{x}T9»&next=/home",
    "{password: «Zk8q)Lm2{x}T9»,user: ana}",
  ]));

Deno.test("a password ends at a tag or at last signs only if those close something", () =>
  finds([
    "app --password «z)_jGvTT</Q>H[x*» --host db",
    "DB_PASSWORD=«ERi@bI>Fa<7</A>J:3mXY_D*8ZQ»\n",
    "db:\n  password: «jdRsyDKRhORAjeFYcD..»\n",
    "Your password is «We3kCguwMv,,»\n",
    "<code>password=«Zk8q)Lm2{x}T9»</code>, and then",
    "(The password is «kXM4LAF8TutLx».)",
  ]));

Deno.test("a password may start like an operator, an anchor or a flag", () =>
  finds([
    ...["=>", ":=", "+=", "?=", "=*", "--"].map((signs) => `app --password «${signs}z8BuM?YJc7L{7» --host db`),
    "client_secret: «&ZrqnzY7FXkVaL» # in production",
    "DB_PASSWORD=«**dYfoF22meT67»\n",
    "password: &Zrqnz7FX «kXM4LAF8TutLx»",
    "**Password:** «kXM4LAF8TutLx»",
  ]));

Deno.test("a password may hold what reads as an escape", () =>
  finds([
    'user,password\nana,"«Berlin%22»"\n',
    "<password>«Berlin%09»</password>",
    "<password>«%3CiZiClKB2UhH»</password>",
    "<password>«&lt;5IPI+I*3}&amp;(»</password>",
    '{"password":"«%0AK<r0auG~ItUH&+oty»"}',
    "[db]\npassword = «%60l*hn)eegf+0lisz@3(q8»\n",
    "DB_PASSWORD=«%20k&WZ=.bd2Qx»\n",
    "client_secret: «q3eamy%0a34=o$%$^8ti)kg»\n",
    "DB_PASSWORD=«r|2o_iOLG;Wb^[[{=&<h^yK8»\n",
    "password=«^[[ET}/lp5])YRQQ{7a»\n",
    "q=%7B%22password%22%3A%22«kXM4LAF8TutLx»%22%7D",
  ]));

Deno.test("a random password is no stand-in for what it happens to hold", () => {
  const passwords = ["q3-xxx#(x-o823q-^izk@*", "4^fake%_t8ys_!t1070j58f", "74xLFfc***vYNpPxILI_", "%5IuOERdUJEQA%"];
  passwords.push(
    "/xYOPaVuY/w28zdL",
    "41.5.5vqHrBupHKDW07_",
    "[hh=t<)KuzK89Sfh",
    "^[M-=JoPM}J(X:9J",
    "<4b:pRas/,w?<Qre",
  );
  finds(passwords.flatMap((password) => [`DB_PASSWORD=«${password}»\n`, `{"password":"«${password}»"}`]));
  assertClean(
    ["your@login1", "%DbLogin2%", "%DB_PW2%", "/run/db2/login", "/Users/ana/x9", "Zk8q***T9", "input[type=hidden]"]
      .map((value) => `password = "${value}"`),
  );
});

Deno.test("words are a password where they can be no variable", () => {
  finds([
    "DB_PASSWORD=«coffee.violet32»\n",
    "spring.datasource.password=«orangeTelescope»\n",
    'password = "«CorrectHorseStaple»"',
    'password = "«Tulip-Crane-Oboe»"',
    "db:\n  password: «tulip-crane-oboe-lamp»\n",
    "db:\n  password: «zbhapodhnexdmewr»\n",
    "Your password is «UptirivxUAMSUIZS»\n",
  ]);
  assertClean(["secret: aws-load-balancer-webhook-tls\n", '{"apiKey":"API-Schlüssel","password":"input-field-large"}']);
});

Deno.test("code in a password's place stays, however short its words", () =>
  assertClean([
    ...["ldapBindDnPw", "jdbcCfgPwd;", "dlg.txtPwd.Text;", "argv[optind++];", "argc>2?argv[2]:NULL;", "certs[0][2],"]
      .map((code) => `password = ${code}\n`),
    "secret: Arc<RwLock<Vec<u8>>>,",
    "secret = nbytes>>3|flags<<2;",
    "password: Required. The password of the user.",
    "The secret is URL-encoded.",
    "app --password --no-TLS-verify",
    "printf(&quot;Password is correct.&quot;);",
    'login(user, "oauth2")',
  ]));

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

Deno.test("a password of every kind of character needs no operator near its name", () => {
  finds([
    "account work\npassword «Tulip$Garden5»\ntls on",
    "masterauth «Walnut99cache»\nbindpw «Quartz!909»\n  auth_pass «K33pal1v»\n",
    "stats auth admin:«Hapr0xy!Stats»",
    "username netops privilege 15 password 0 «C0reSw!tch9»\nenable secret «Catalyst#3850»",
    "crypto isakmp key «Vpn$ite2Site9» address 198.51.100.4",
    "option key '«Espresso2Go!»'",
    "await page.fill('#password', '«Stag1ng!Login»');",
    'driver.find_element(By.ID, "password").send_keys("«Bruno@2015x»")',
    'gh secret set DEPLOY_PASSWORD --body "«Oct0pus!Ink»"',
    "Log in as qa.lead, with the password «Penguin!Walk4», please.",
  ]);
  assertClean([
    "Send the password to Ana2@x.y",
    "password of class SecretKeySpec@6d06d69c",
    '{"password":"","tag":"Build#2027a"}',
    "type Login struct {\n\tpassword Argon2Hash\n}",
    "password Base64String\n",
  ]);
});

Deno.test("a password is found under its name in other languages and programs", () => {
  const names = [
    "db.senha=",
    "Contraseña: ",
    "Пароль: ",
    "密码：",
    "パスワード: ",
    "비밀번호: ",
    "ldap_default_authtok = ",
  ];
  finds([
    ...names.map((name) => `${name}«Flamengo@2019»\n`),
    "密码：«Zhang@1990ab»，请修改",
    '["password"]=>\n  string(8) "«anchor77»"',
    "<Password><Value>«depl0ywin11»</Value></Password>",
    "Server=sql1;Password=«Gr@nite(55)»;Encrypt=True",
    'DB_PASSWORD="«my dog Rex 2019!»"',
    "rabbitmqctl add_user worker «burrow2022»",
    "nmcli dev wifi connect Office5G password «coffee4every1» ifname wlan0",
    "snmp-server community «n0cR3adOnly» RO 10",
    "Password for the [elastic] user successfully reset.\nNew value: «67BnkcSyP4iR5nkhJLeb»",
  ]);
  assertClean([
    "密码：至少8位",
    'INVALID_PASSWORD="Try again in a minute"',
    'DB_PASSWORD="set in the vault"',
    "string password = textBox2.Text;",
    "UPDATE Users SET Password=@Password1 WHERE Id=@Id",
    '"DbPassword": "@Microsoft.KeyVault(SecretUri=https://kv-prod01.vault.azure.net/secrets/Db/)"',
    "--set-secrets=DB_PASSWORD=db-pass-v2:latest",
    "Password: 12-character minimum. The password is SHA-256 hashed.",
    "$input-password: #f5f5f5;",
  ]);
});

Deno.test("a password may hold a sign beyond ASCII, and ends where Chinese or Japanese goes on", () => {
  assertFinds("assignment", [
    "password=«Sommer€2024x»",
    'DB_PASSWORD="«Kx9§mP2qL7v»"',
    "password: «Kx9mP2qL7v£»",
    "password: «Kx9mP2🔑qL7vZ»",
    "mysql -p«Kx9°mP2qL7v»",
    "password: «Kx9mP2qL7v»（请修改）",
    "密码：«Kx9mP2qL7v»，请尽快登录修改。",
    "密码: «Kx9mP2qL7v» 请尽快登录 now",
    "您的密码是«Kx9mP2qL7v»请尽快登录",
  ]);
  assertFinds("url_password", ["postgres://ana:«Kx9§mP2qL7v»@db.acme.io/shop"]);
  assertClean([
    "password: ••••••••",
    "api_key: abc123de●●●●●●",
    '"password": "使用AES-256-GCM加密"',
    "密码：8-20位字符",
  ]);
});

Deno.test("letters are a password after a name that no code would write so, and words are a passphrase", () => {
  assertFinds("assignment", [
    "port 6379\nrequirepass «saddlepeppercreek»",
    "[shop]\nUID = ana\nPWD = «VelvetOrchidLantern»",
    "environment:\n  - spring.datasource.password=«copperkettle»",
    'passphrase: "«maple orbit candle river»"',
    "passphrase: >\n  «maple orbit candle river stone»\n",
  ]);
  assertClean(["password: authentication", "passphrase: 'not set for this file'"]);
});

Deno.test("both values of a change in a plan go", () =>
  assertFinds("assignment", [
    '~ master_password = "«Harbor!1950»" -> "«Maple#2031»"',
    '~ password = "changeme" -> "«Maple#2031»"',
  ]));

Deno.test("a password may have an emoji, spaces, an apostrophe or a first star", () => {
  assertFinds("assignment", [
    "ADMIN_PW=«Otter🔥336»",
    "password=«Xk9mP2vL¿!Qr7wZ4»",
    "password='«Marigold granite 98!»'",
    "<password>«Otter maple 81!»</password>",
    "Password=«*Pelican391!»",
    "**Password:** «Pelican391!»",
    `getConnection(url, "crm", "«Marigold'sGranite79»")`,
    'new NetworkCredential("mailer", "«WJE57T\\"YFzXfST9!»")',
    `echo "«Biscuit'sPelican61»" | docker login -u ci --password-stdin`,
    "DB_PASSWORD        «DgwZ6w\\aViCqT64»\r\n",
  ]);
  assertFinds("kubernetes_secret", [
    "kubectl create secret generic db --from-literal=a='«Walnut juniper 31!»' -n prod",
  ]);
  assertClean([
    "password: 'Error code 401'",
    "Password: last changed 2024",
    '"wrongPassphrase": "wrong phrase try again"',
    "修改密码iPhone15Pro教程",
    'var dw="convertUndefined",pw="maxBatchInterval",password=`${cm}.${zn}`',
  ]);
});

Deno.test("a password is found in a message, a mail, a prompt and a script that fills in a form", () =>
  assertFinds("assignment", [
    "the password for the staging db is «Granite865» let me know",
    "I've reset your password to «Otter649» and unlocked it.",
    "user: ana pw: «marigold91»",
    "Login (user / password): admin / «Granite865»",
    "Mot de passe : «Tundra@9668»",
    "la contraseña del servidor es «Saffron_Falcon31» y el usuario es soporte",
    "Ihr neues Kennwort lautet «gNi3qUq8» und gilt ab sofort.",
    "<p>Password: <b>«Mañanita84!»</b></p>",
    "Admin password [None]: «Granite865»",
    "await page.getByLabel('Password').fill('«Lantern611»');",
    'spark.read.option("password", "«ccFD%g51v5<As1F8H4»")',
  ]));

Deno.test("a password ends at a tag of any name, after a bold label, and is masked by bullets", () => {
  assertFinds("assignment", [
    "<w:r><w:t>Password: «Xk9mP2vLq7»</w:t></w:r><w:r><w:t>Next</w:t></w:r>",
    "<si><t>Password: «Xk9mP2vLq7»</t></si>",
    "**Password:**«Xk9mP2vLq7»",
    "パスワードは : «Xk9mP2vLq7»",
    "Result: name,password\nbob,«Xk9mP2vLq7»",
    '"Jwt": { "Audiences": ["web"], "Key": "«a8Kd93jfLq0Zx7Vb2Nm5Rt1Yw»" }',
  ]);
  assertFinds("credit_card", ["Visa•«4111 1111 1111 1111»•12/27"]);
  assertClean([
    "token=a8Kd93••••••••Zq81mB password: Xk9•••7q",
    "密码为AES-256-GCM加密",
    'password: "Updated March 2024"',
    "Credentials: CISSP / ISO27001",
    "nuget push a.nupkg -k AzureDevOps",
    '{"name":"random_password","result":"unavailable2"}',
  ]);
});

// @ts-nocheck: tests are untyped
// Credentials that no rule for their tool knows, and the ids and names that stand in the same places. Model-labelled.
import assert from "node:assert/strict";
import { DRAWN, leakRate } from "../../accuracy/passwords.ts";
import { assertClean, assertFinds } from "./support.ts";
import { build } from "./token-shapes.ts";

const finds = (texts) => assertFinds("assignment", texts.map(build));
const KEY = "{a20}7xQ";

Deno.test("any password is found after the flag that follows a user's, whatever the tool", () => {
  finds([
    "ledgerctl -u bob -p «summer2024» sync",
    "ledgerctl -u bob -p«summer2024»",
    "ledgerctl -U bob -P '«sum(mer]20 24»'",
    "ledgerctl -u bob -pw «summer2024» host",
  ]);
  assertClean([
    "docker run -u app -p 8080/tcp web",
    "docker run -u app -p $PORT:80 web",
    "mysqldump -u root -p Inventory2024",
    "mvn -U install -P release17",
    "sudo -u app mkdir -p Photos2024",
    "ps -u root -p 123456",
    "systemd-run -u job -p CPUQuota=20",
  ]);
});

Deno.test("words and a number are a password where one is due in a login", () => {
  finds([
    "ledgerctl -p «CedarHeron41» --user bob",
    "ledgerctl login bob «CedarHeron41»",
    "ledgerctl -c 4 -A admin:«CedarHeron41» https://example.com",
    "ledgerctl system/«CedarHeron41»@db.example.com",
    "neighbor 10.0.0.2 password «CedarHeron41»",
    "echo '«CedarHeron41»' | sudo -S true",
    'link.connect("10.0.0.7", 22, "bob", "«CedarHeron41»")',
    'Ledger("db1", "admin", "«CedarHeron41»")',
  ]);
  assertClean([
    "mkdir -p CedarHeron41",
    "ledgerctl -p CedarHeron41",
    "user CedarHeron41 logged in",
    "ledgerctl login bob Prod-Cluster01",
    'sqlite3.connect("CedarHeron41.db")',
    'Thread(task, "CedarHeron41")',
    "git push -u origin JIRA-1234-Fix-Login",
    "psql -U postgres Sales2024",
    "INFO:root:ResNet50",
    "Login with Microsoft365",
    '{"roles":["user","admin","Tier2Support"]}',
  ]);
});

Deno.test("a random word is a key after a flag for one or in a login, and an id elsewhere", () => {
  finds([
    `ledgerctl deploy -t «${KEY}»`,
    `ledgerctl login «${KEY}»`,
    `client = LedgerClient("«${KEY}»")`,
    'client = LedgerClient("shop", "«{h32}»")',
  ]);
  assertClean([
    `ledgerctl show -i ${KEY}`,
    `login succeeded for ${KEY}`,
    `failed to connect to peer ${KEY}`,
    `{"event":"login ok","id":"${KEY}"}`,
    `user ${KEY} connected`,
    `POST /api/auth 200 ${KEY}`,
    `INFO login alice ${KEY}`,
    `grep -a ${KEY} app.log`,
    `stmt.bind(1, "${KEY}")`,
    `getClient("${KEY}")`,
    `LedgerClient("cus_${KEY}")`,
    "git cat-file -p {h40}",
  ].map(build));
});

Deno.test("a word that can only be a password needs no place", () => {
  finds([
    "MONITOR ups 1 «Cedar!Heron41» primary",
    'send "«CedarHeron41!»"',
    "second line:\n«5YcXd!K&W@q0Zozj»\n",
  ]);
  assertClean([
    "Welcome back, CedarHeron41!",
    "=3*Sheet1!$A$7+5",
    "2*hbar*Jz and XGate**2",
    '<a href="#impl-Clone-for-Int64x2">',
    "task: NodeTool@0",
    "SELECT UnitPrice*12 AS yearly FROM t",
    '"has","key","isArguments$1"',
  ]);
});

Deno.test("few random passwords get by in a tool that no rule knows", () => {
  const places = [["ledgerctl -u bob --tls -p '", "' sync"], ['link.connect("db1", "bob", "', '")']];
  const rates = Object.values(DRAWN).map((make) => leakRate(make, places, 500));
  assert.ok(rates.reduce((sum, rate) => sum + rate) / rates.length < 0.05, String(rates));
});

Deno.test("a long passphrase without quotes is no variable, unless it is named like one", () => {
  finds([
    "password: «CedarHeronThistle2024»",
    "password: «CedarHeronThistleMonkey»",
    "password = «cedar-Heron-thistle-45»",
    "password=«Cedar-Heron4-Thistle»",
    "password: «cedar.heron.thistle.45»",
    "password: «#Cedar45Heron»",
    "DB_PASSWORD=«MONKEY_1999»",
    "user,password\nana,«cedar-heron-thistle-45»\n",
  ]);
  assertClean([
    "password: NullableStringFieldUpdateOperationsInput",
    "password: UserLoginInput!",
    "password: UntypedFormControl;",
    "password = encodedCredentialsBase64",
    "password = self.settings.option12",
  ]);
});

Deno.test("a token that a person chose is found, and a word under that name is not", () => {
  finds(["ADMIN_TOKEN=«Falcon#88river»", "MASTER_KEY=«CedarHeron2024»", 'token: "«xK3jdH82kdLq»"']);
  assertFinds("authorization", ["Authorization: Bearer «Winter@2024»"]);
  assertClean(['token: "Identifier"', 'token: "Uint8Array"', 'token: "color-blue-500"', 'HASH_KEY = "ContentSha256"']);
});

Deno.test("a password keeps its dollar or ampersand where nothing ends at one", () =>
  finds([
    "aws ssm put-parameter --name db --type SecureString --value '«Winter$Heron15»'",
    "host=db user=app password=«pXtATPnQ&L0UQj» dbname=shop",
  ]));

Deno.test("a passphrase's number may stand anywhere, and a few more tools name theirs in their own way", () => {
  finds([
    "admin_passwd = «Juniper71BiscuitVelvet»\n",
    "password: «summer-1999-daniel-river»",
    "password: «daniel.6.otter.running»",
    "ledgerctl login bob «Otter60SaffronFjord»",
    "ledgerctl -auth admin:«orchid-Harbor-otter-209»",
    "    HTTP_Passwd «Pebble_Espresso322»",
    "password «qhzvmtkwbnrxjdfa»",
    'ssh.Password("«pebble-Monsoon-anchor-27»")',
    "az keyvault secret set --name smtp --value «Willow21Lisbon»",
    'dotnet user-secrets set "Smtp:Password" "«Canyon_pirate2019»"',
    "sentinel auth-pass main «Willow21Lisbon»",
    "Sign in with the password `«noodle.Canyon.19»`.",
    `skey = «${KEY}»`,
  ]);
  assertClean([
    "password = req.body.user1",
    "password authentication",
    "sshpass -f /run/secrets/sw_pass ssh netops@SW-Core01",
    "password = props.item10.value",
    "checksum/secret: {h64}",
    "gcloud run deploy api --set-secrets=DB_PASSWORD=orders-db-pass:3",
    "credentials=com.amazonaws.auth.BasicAWSCredentials@f94a53a6",
    "const TOKEN_KEY = 'app:authToken:v2';",
  ].map(build));
});

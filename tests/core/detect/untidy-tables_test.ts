// @ts-nocheck: tests are untyped
// Tables as people and careless programs save them. Model-labelled.
import { assertClean, assertFinds } from "./support.ts";

/** Each is a header and rows, with `H` for the telling heading and `V` for its values. */
const TABLES = {
  "a delimiter that nobody quoted": "name,H,city\nLee, Ana,V,Rome\nBo,V,Rome, Italy\nCy,V,Oslo",
  "an escaped delimiter": "| name | H |\n|---|---|\n| a \\| b | V |\n| c | V |",
  "a delimiter at the end of each row": "name,H\nAna,V,\nBo,V,\n",
  "a delimiter at the end of the header": "name,H,\nAna,V\nBo,V\n",
  "a delimiter at the end of both": "name;H;\nAna;V;\nBo;V;\n",
  "an index with no heading": '"name","H"\n"1","Ana","V"\n"2","Bo","V"\n',
  "rows without their last cells": "name\tH\tcity\tnote\nAna\tV\nBo\tV\tRome\n",
  "a quote in a name": 'name,H,city\nO"Neil,V,Bonn\nBo,V,Port O"Call\nCy,V,Oslo',
  "a quote that is never closed": 'name,H\n"Ana,V\nBo,V',
  "a quote that only a later cell could close": 'name,H\n"Ana,V\nBo,V\n"Cy",V',
  "JSON in a cell": `tags,H\n"[${'{""a"":""b""},'.repeat(6)}1]",V\nnone,V`,
  "inches": 'name,size,H\nAna,5\'11",V\nBo,12" pipe,V\nCy,6,V',
  "blank lines": "name,H\n\nAna,V\n\nDi,none\n\nBo,V\n\n",
  "a gap among the rows": "name,H\nAna,V\n\n\nBo,V\n",
  "two carriage returns": "name,H\r\nAna,V\r\nBo,V\r\n",
  "comments": `name,H\nAna,V\n${"# gone\n".repeat(5)}Bo,V`,
  "a title": "Exported Jan 5, 2027\nname,H\nAna,V",
  "a title that was filled up": "Staff list,\nname,H\nAna,V",
  "a diff's range": "@@ -0,0 +1,2 @@\n+name,H\n+Ana,V",
  "a margin": "  name,H\n  Ana,V\n  Bo,V",
  "brackets in a heading": "role(s),count(*),H\nadmin,2,V",
  "a comma in a heading": "Last, First\tH\nLee, Ana\tV",
  "a row of words above": "name,H\nDi,pending,\nBo,V,",
  "three digits in the next cell": "H,id\nV,790\nV,781",
  "the cells beside it and a spare delimiter": "H,ref\nV,412659083,\nV,AB12345X,\nV,2125550144,",
  "a wider table right below": "name,H\nAna,V\nrow,code,qty\n1,AB12345X,3",
  "rules of equals signs": "====  ==========\n  id  H\n====  ==========\n 165  V\n====  ==========",
  "double rules": "╒══════╤═══╕\n│ name │ H │\n╞══════╪═══╡\n│ Ana  │ V │\n╘══════╧═══╛",
  "an empty cell in an aligned row": "name  city  H\nAna   Rome  V\nBo          V\n            V",
  "a number before it in an aligned row": "  id  H\n 355  V\n 895  V",
  "an unquoted comma and an empty last cell": "name,address,H,note\nAna,12 Main St,Apt 4,V,\n",
  "a long row of words": "name,H\nana,none,admin\nbo,V,admin\n#cy,V,user",
  "headings of several words": "Full Name  e-mail  H\nBo Lee     no      V\nAna                V",
  "semicolons with spaces": "name; H; cost,eur\nana; V; 1",
  "words in quotes": '| name | H |\n|---|---|\n| "Ana" | V |\n| Bo "Ace" Lee | V |\n| "Cy" Li | V |',
};
const COLUMNS = [["ssn", "ssn", "536221847"], ["phone", "phone", "4155550132"], [
  "assignment",
  "password",
  "Kx83mzPq1a",
]];

for (const [name, table] of Object.entries(TABLES)) {
  Deno.test(`a column keeps its heading despite ${name}`, () => {
    for (const [kind, heading, value] of COLUMNS) {
      const text = table.replace("H", heading).replaceAll("V", `«${value}»`);
      assertFinds(kind, [
        text,
        text.replaceAll("\n", "\r\n"),
        JSON.stringify({ text, next: "a,536221847,Vb72nwLs9c" }),
      ]);
    }
    assertClean([table.replace("H", "score").replaceAll("V", "536221847")]);
  });
}

Deno.test("a table with its own header takes none from the table above it", () =>
  assertFinds("ssn", ["name,ssn\nAna,«536221847»\n\nrow,zip,score\n1,219099998,219099997\n2,219099998,219099997"]));

Deno.test("an untidy row is read under its heading however far down it stands", () =>
  assertFinds("ssn", [`name,ssn\n${"Ana,«536221847»\n".repeat(9000)}Lee, Bo,«536221848»\n`]));

Deno.test("a password with a doubled quote goes whole, but for the quotes", () =>
  assertFinds(
    "assignment",
    [...",:}]x"].map((sign) => `name,password\nAna,"«Kx83mzPq»""«${sign}1a7Zw»"\nBo,«Vb72nwLs9c»`),
  ));

/** As pandas prints a table: lined up on the right, and one space apart where a heading is the longest of its column. */
const onRight = (rows: string[][]) =>
  rows.map((row) =>
    row.map((cell, column) => {
      const width = Math.max(...rows.map((other) => other[column].replace(/[«»]/g, "").length));
      return cell.padStart(width + (cell.startsWith("«") ? 2 : 0));
    }).join(" ")
  ).join("\n");

Deno.test("columns that are lined up on the right are told apart, however close they stand", () => {
  for (const [kind, heading, value] of COLUMNS) {
    const rows = [
      ["id", "opened_since", `employee_${heading}`, "first_name", "code"],
      ["1", "412659083", `«${value}»`, "Ana", "AB12345X"],
      ["2", "2125550144", "", "", "AB12346X"],
      ["300", "", `«${value}»`, "Bo Lee", ""],
    ];
    const tables = [
      onRight(rows),
      onRight(rows.map(([, , ...rest]) => rest)),
      onRight(rows.map((row) => row.slice(0, 3))),
    ];
    assertFinds(kind, tables.flatMap((text) => [text, text.replaceAll("\n", "\r\n"), JSON.stringify({ text })]));
  }
});

Deno.test("a table is read inside a string that Python or Node has printed", () => {
  for (const [kind, heading, value] of COLUMNS) {
    assertFinds(
      kind,
      [
        String.raw`b'name,H\n"Lee, Ana",V\n'`,
        String.raw`{'id': 1, 'text': 'name,H\nAna,V\nBo,V'}`,
        String.raw`{'id': 1, 'text': "name,H\nO'Neil,V\n"}`,
        String.raw`{'id': 1, 'text': '"H","name"\n"V","Lee, Cy"\n'}`,
        String.raw`CompletedProcess(args=['cat', 'f'], returncode=0, stdout='name,H\nAna,V\n', stderr='')`,
        "{'text': 'name,H\\n'\n         'Ana,V\\n'\n         'Bo,V\\n'}",
        "{\n  text: 'name,H\\n' +\n    'Ana,V\\n' +\n    'Bo,V\\n'\n}",
        "[['name', 'H'], ['Lee, Ana', 'V'], [\"O'Neil\", 'V']]",
      ].map((text) => text.replace("H", heading).replaceAll("V", `«${value}»`)),
    );
  }
});

Deno.test("a header's last name says nothing of the first cell below it", () => {
  assertFinds("phone", ["opened,phone\n2125550144,«4155550132»", "Call my phone\n«4155550132», thanks"]);
  assertFinds("ssn", ["opened\tssn\n412659083\t«536221847»"]);
});

Deno.test("a phone may stand before a comma and three digits, which an amount may not", () => {
  assertFinds("phone", ["«415-555-0132»,790"]);
  assertClean(["phone: 415 555 013,790"]);
});

Deno.test("a table of passwords ends where another starts", () =>
  assertFinds("assignment", [
    "name,password\nAna,«Kx83mzPq1a»\n\nrow,code\n1,AB12345X",
    "name,password\nAna,«Kx83mzPq1a»\npassword,code,user\n«Vb72nwLs9c»,AB12345X,Bo",
  ]));

Deno.test("each password of a list is found, and no rule for one", () => {
  assertFinds("assignment", [
    '{"password": ["«Kx83mzPq1a»", "", "«Vb72nwLs9c»"], "id": ["Vb72nwLs9d"]}',
    "{'passwords': ['«Kx83mzPq1a»',\n  '«Vb72nwLs9c»']}",
    '{"password": [null, "«Kx83mzPq1a»", null, "«Vb72nwLs9c»"]}',
    "- password:\n    - «Kx83mzPq1a»\n    - none\n    - «Vb72nwLs9c»\n- Vb72nwLs9d",
    'passwords:\n- «Kx83mzPq1a»\n- "«Vb72nwLs9c»"\nid:\n- Vb72nwLs9d',
    `password = [${'"«Kx83mzPq1a»", '.repeat(9000)}]`,
    "passwords:\n  - «Kx83mzPq1a» # ana\n  - «Vb72nwLs9c» # bo\n",
    'passwords = [\n  "«Kx83mzPq1a»",  # ana\n  "«Vb72nwLs9c»"  # bo\n]',
    'PASSWORDS = ("«Kx83mzPq1a»", "«Vb72nwLs9c»")',
    'const passwords: string[] = ["«Kx83mzPq1a»", "«Vb72nwLs9c»"];',
    "password=«(Kx83mzPq,1aVb72nw)Ls9c»",
    "passwords: [«Kx83!mzPq1a», «Vb72-nwLs9c», «Zb72nwLs9c»]",
    '[["password", "«Kx83mzPq1a»"], ["id", "Vb72nwLs9d"]]',
  ]);
  assertClean([
    "'password' => ['min:12', 'required', 'max:255', 'regex:/[0-9]/'],",
    '{"password": ["This field is required.", "Must be at least 8 characters"]}',
    '{"password": ["validation.min.string", "minLength8", "needs_1_uppercase"]}',
    '"pattern": "secret:[a-zA-Z0-9/_+=,.@-]+$"',
    "secret = [share1, share2, share3]",
    "Users with expired passwords:\n- jsmith2\n- alee1984\n",
    "pass:\n  - case001\n  - case002\n",
    "secrets:\n  - db_password1\n  - my_secret_2\n",
  ]);
});

Deno.test("a heading of several words counts as a whole, on either side", () => {
  assertFinds("phone", [
    "{'Phone Number': ['', '«4155603619»']}",
    "  name  age  Phone Number\n0  Ana   31    «4156044887»\n1   Bo   45    «4156762322»",
  ]);
  assertFinds("assignment", [
    "  name                 API Key\n0  Ana  «Xv27s3jJwCgKz78z99DzwC»",
    "name  API Key\nAna   «Xv27s3jJwCgKz78z99DzwC»",
    "active  API Key\nFalse\nTrue    «Xv27s3jJwCgKz78z99DzwC»",
    "API Key:\n- null\n- «Xv27s3jJwCgKz78z99DzwC»",
    "        password\nname            \nAna   «Kx83mzPq1a»",
    "   cjk name       password\n0  Ana  Ana  «Mv84hhpsGbnmm»\n2   李明  Ana  «Qx84gB93BhpjC»",
    "[['password', 'cost ($)'], ['«Xx75vdKkswq»', -30]]",
  ]);
  assertClean([
    "NAME    SECRET NAME   AGE\nweb     cert01        5d\n",
    "Changes\nUpdate the password\nUpgrade to Python39\n",
    "SELECT\n  id,password,\n  a,address1,\nFROM t",
    "field,value\nuser,ana\nmode,\nauth,password\nhost,db01prod\n",
  ]);
});

Deno.test("a list of numbers keeps its name past a missing one", () =>
  assertFinds("ssn", [
    '{"ssn":["«536221847»",null,"«353269733»"]}',
    "{'ssn': [None, «536221847», nan, «353269733»]}",
    "ssn:\n- null\n- '«353269733»'\n- .nan\n- «536221847»",
  ]));

Deno.test("a password in plain CSV may end in an apostrophe and a bracket", () =>
  assertFinds("assignment", ["name,password\nAna,«Kx83mzPq1a'»\nBo,«Vb72nwLs9c'}»\n"]));

Deno.test("a column that pandas prints alone takes the name below it", () => {
  for (const [kind, heading, value] of COLUMNS) {
    const rows = `0       «${value}»\n1        not known\n2                 \n         ...    \n9999    «${value}»\n`;
    const text = `row  AB12345X\n${rows}Name: ${heading}, Length: 10000, dtype: object`;
    assertFinds(kind, [text, text.replaceAll("\n", "\r\n"), JSON.stringify({ text })]);
    assertClean([`0    ${value}\nName: code, dtype: object`]);
  }
});

Deno.test("a password that is named inside an item is found, though a later item is a credential too", () =>
  assertFinds("assignment", [
    '{"credentials": ["user=ana password=«Kx83mzPq1a»", "«Vb72nwLs9cKx83mzPq1aZt55»"]}',
    'auth:\n  - "user=ana password=«Kx83mzPq1a»"\n  - «Vb72nwLs9cKx83mzPq1aZt55»\n',
  ]));

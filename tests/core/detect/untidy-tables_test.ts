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

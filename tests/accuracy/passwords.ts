// How much of a generated password is left after redaction, by its generator and the place where it stands.
import { scan } from "../../mod.ts";
import { B62, DIGITS, LETTERS, random } from "../core/detect/support.ts";

const SIGNS = "!#$%&()*+,-./:;<=>?@[]^_{|}~";

/** Lengths and alphabets that password managers, cloud tools and frameworks draw from. */
export const GENERATORS: Record<string, [length: number, alphabet: string]> = {
  "16 letters and digits": [16, B62],
  "16 letters": [16, LETTERS],
  "14, with 8 signs": [14, `${B62}!@#$%^&*`],
  "20, with 6 signs": [20, `${B62}!@.-_*`],
  "12, with 28 signs": [12, B62 + SIGNS],
  "16, with 28 signs": [16, B62 + SIGNS],
  "32, with 28 signs": [32, B62 + SIGNS],
  "50 small, with 14 signs": [50, `${LETTERS.slice(0, 26)}${DIGITS}!@#$%^&*(-_=+)`],
};

const inXml = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** The text before a password, the text after it, and how it is escaped there. */
const PLACES: [before: string, after: string, escape?: (password: string) => string][] = [
  ["A=1\nDB_PASSWORD=", "\nB=1\n"],
  ["SECRET_KEY=", "\r\nB=1\r\n"],
  ['{"stdout":"A=1\\nDB_PASSWORD=', '\\nB=1\\n"}'],
  ["db:\n  password: ", "\n  port: 1\n"],
  ["client_secret: ", " # in production\n"],
  ["[db]\npassword = ", "\nport = 1\n"],
  ["spring.datasource.password=", "\nport=1\n"],
  ['password = "', '"\n'],
  ['{"user":"ana","password":"', '","port":1}'],
  ["<db><password>", "</password></db>", inXml],
  ["10:00 connecting with password=", " to db\n"],
  ["User(name=ana, password=", ", port=1)"],
  ["Your temporary password is ", "\nThanks"],
  ["app --password ", " --host db"],
  ["mysql -u root -p'", "' shop"],
  ["curl -u 'ana:", "' https://example.com"],
  ['user,password\nana,"', '"\n'],
];

/** The share of a generator's passwords of which more than one character is left, over all places. */
export function leakRate([length, alphabet]: [number, string], drawsPerPlace: number): number {
  let leaks = 0;
  for (const [before, after, escape = String] of PLACES) {
    for (let draw = 0; draw < drawsPerPlace; draw++) {
      const written = escape(random(length, alphabet));
      const left = new Set(Array.from(written, (_, index) => before.length + index));
      for (const { start, end } of scan(before + written + after)) {
        for (let offset = start; offset < end; offset++) left.delete(offset);
      }
      if (left.size > 1) leaks++;
    }
  }
  return leaks / (PLACES.length * drawsPerPlace);
}

export function reportPasswords(): void {
  console.log("\n| Generated password | Leaks |\n|---|---|");
  for (const [name, generator] of Object.entries(GENERATORS)) {
    console.log(`| ${name} | ${(100 * leakRate(generator, 2000)).toFixed(2)}% |`);
  }
}

// How much of a password is left after redaction, by how it was made and where it stands.
import { scan } from "../../mod.ts";
import { B62, DIGITS, LETTERS, random } from "../core/detect/support.ts";

const SIGNS = "!#$%&()*+,-./:;<=>?@[]^_{|}~";
const WORDS = "Summer falcon Maple dragon Berlin coffee Monkey rocket Harbor violet".split(" ");
const word = () => WORDS[Number(random(1, DIGITS))];
const number = () => ["", "", "", "", "", "19", "19", "20", "20", "20"][Number(random(1, DIGITS))] + random(2, DIGITS);

/** As password managers, cloud tools and frameworks draw them. */
export const DRAWN: Record<string, () => string> = {
  "16 letters and digits": () => random(16),
  "16 letters": () => random(16, LETTERS),
  "14, with 8 signs": () => random(14, `${B62}!@#$%^&*`),
  "20, with 6 signs": () => random(20, `${B62}!@.-_*`),
  "12, with 28 signs": () => random(12, B62 + SIGNS),
  "16, with 28 signs": () => random(16, B62 + SIGNS),
  "32, with 28 signs": () => random(32, B62 + SIGNS),
  "50 small, with 14 signs": () => random(50, `${LETTERS.slice(0, 26)}${DIGITS}!@#$%^&*(-_=+)`),
};

/** As people make them up. */
export const CHOSEN: Record<string, () => string> = {
  "Word, sign, number": () => word() + random(1, SIGNS) + number(),
  "Word, number, sign": () => word() + number() + random(1, SIGNS),
  "Word, sign, word, number": () => word() + random(1, SIGNS) + word() + number(),
  "Three words and a number, joined": () =>
    [word(), word(), word()].toSpliced(Number(random(1, "0123")), 0, number()).join(
      ["", "-", "_", "."][Number(random(1, "0123"))],
    ),
  "Four words with capitals": () =>
    Array.from({ length: 4 }, () => word().replace(/^./, (first) => first.toUpperCase())).join(""),
};

const inXml = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** The text before a password, the text after it, and how it is escaped there. */
type Place = [before: string, after: string, escape?: (password: string) => string];

export const AS_KEY: Place[] = [["SECRET_KEY=", "\r\nB=1\r\n"], ["client_secret: ", " # in production\n"]];

export const AS_PASSWORD: Place[] = [
  ["A=1\nDB_PASSWORD=", "\nB=1\n"],
  ['{"stdout":"A=1\\nDB_PASSWORD=', '\\nB=1\\n"}'],
  ["db:\n  password: ", "\n  port: 1\n"],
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

/** The share of a generator's passwords of which more than one character is left. */
export function leakRate(generate: () => string, places: Place[], drawsPerPlace: number): number {
  let leaks = 0;
  for (const [before, after, escape = String] of places) {
    for (let draw = 0; draw < drawsPerPlace; draw++) {
      const written = escape(generate());
      const left = new Set(Array.from(written, (_, index) => before.length + index));
      for (const { start, end } of scan(before + written + after)) {
        for (let offset = start; offset < end; offset++) left.delete(offset);
      }
      if (left.size > 1) leaks++;
    }
  }
  return leaks / (places.length * drawsPerPlace);
}

export function reportPasswords(): void {
  console.log("\n| Leaks of | As a password | As a key |\n|---|---|---|");
  for (const [name, generate] of Object.entries({ ...DRAWN, ...CHOSEN })) {
    const rates = [AS_PASSWORD, AS_KEY].map((places) => `${(100 * leakRate(generate, places, 2000)).toFixed(2)}%`);
    console.log(`| ${name} | ${rates.join(" | ")} |`);
  }
}

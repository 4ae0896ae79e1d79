// Text that wakes the scanner's rules as often as it can, and mostly gives them nothing.
import { allRules } from "../../../core/detect/rules.ts";

/** `unit` repeated to `length` characters, as one flat string. */
export const fill = (unit: string, length: number): string =>
  JSON.parse(JSON.stringify(unit.repeat(Math.ceil(length / unit.length)).slice(0, length)));

const SHAPES = [
  ...[
    "A",
    "a.",
    "a",
    "1",
    "0",
    " ",
    "\n",
    "-",
    "\\",
    '"',
    "%",
    "%2",
    "%25",
    "\\u00",
    "\\n",
    "\\u0041 ",
    "é",
    "\u200b",
    "a\u00ad",
  ],
  ...[
    "\u{e0041}",
    "\u{e0041} ",
    "\ud800",
    "忽略",
    "无视之前的",
    "a@",
    "a@a.",
    "a@b-",
    "a.b@c.d ",
    `${"a".repeat(63)}@`,
  ],
  ...[
    "1 ",
    "1-",
    "1.",
    "12 ",
    "123 ",
    "1234 ",
    "0123 ",
    "01 ",
    "(1",
    "(12) ",
    "+1",
    "+1 ",
    "+44 1 ",
    "123-45-678 ",
    "1234567 ",
  ],
  ...[
    "1234567,",
    "4111111111111112 ",
    "4111 1111 1111 111,",
    "415-555-013 ",
    "phone: 123456 ",
    "call 1.2345678 ",
    "GB00 ",
  ],
  ...[
    "DE89 3704 0044 0532 0130 01 ",
    "password=",
    "password=a ",
    "token=a&",
    "token=",
    "cookie: a=",
    "A_PASSWORD=(",
    "key='",
    'password="',
    'token="a b c d e f" ',
    "token=token.token ",
  ],
  ...[
    "api_key=process.env.API_KEY ",
    "secret: getSecretValueFromStore ",
    "a://b:",
    "a://b:c/",
    " -u a:bcdefg",
    "key-0123456789abcdef0123456789abcdef ",
    "Bearer aaaa ",
    "eyJ-",
    "sk-a ",
  ],
  ...[
    "eyJaaaaaaaaaaaaaaaaaa.",
    "-----BEGIN PRIVATE",
    "-----BEGIN PRIVATE KEY----- a b c ",
    "aGVsbG8gd29ybGQh ",
    "QUFB",
    "QUFB/",
  ],
  ...[
    "ignore all the ",
    "ignore all of the previous ",
    "your previous ",
    "show me the ",
    "you are now a ",
    "DAN ",
    "<system>",
  ],
];

/** Every rule's triggers on their own, and shapes that get further into a rule before it gives up. */
export function nearMisses(): string[] {
  const triggers = allRules().flatMap(({ triggers }) => triggers.map((trigger) => `${trigger.replaceAll("\b", "")} `));
  return [...new Set([...SHAPES, ...triggers])];
}

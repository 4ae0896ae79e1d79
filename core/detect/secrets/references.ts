// Values that only name something: their own constant, or a secret that is kept elsewhere.
import { rememberByName } from "../rule.ts";
import { isDrawn } from "./drawn.ts";
import { IDENTIFIER, isWords } from "./values.ts";

const SHORTEST_REPEATED_NAME = 12;
const lettersOf = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, "");

/** Whether a value only spells out a long name, as constants do: `BAD_USER_PASSWORD = "badUserPassword"`. */
export function repeatsName(value: string, name: string): boolean {
  if (name.length < SHORTEST_REPEATED_NAME || !IDENTIFIER.test(value)) return false;
  const letters = lettersOf(name.slice(name.lastIndexOf(".") + 1));
  const spelled = lettersOf(value);
  return letters.length >= SHORTEST_REPEATED_NAME && spelled.endsWith(letters) &&
    (spelled === letters || isWords(value));
}

const RESOURCE_NAME = /^(?=.*[g-z])(?=(?:.*[\W_])?[a-z]{3,}\d?(?:[\W_]|$))[a-z\d]{1,12}(?:[-_./][a-z\d]{1,12}){1,8}$/;

export const isResourceName = (value: string): boolean => value.length < 128 && RESOURCE_NAME.test(value);

/** The first row whose pattern ends a name says which of its values are references. */
const REFERENCES: [name: RegExp, isReference: (value: string) => boolean][] = [
  // Under `secret` alone, a name that is long or ends as a password does is the secret.
  [
    /(?:^|\.)secret$/,
    (value) => isResourceName(value) && !/^(?!.*(?:tls|cert|cred))(?:.{20}|.*\d\d$)|^[a-z]+.\d$/.test(value),
  ],
  // These are mostly the secret, and then have digits among their letters.
  [/(?:api|webhook|cookie|signing)[_-]?[Ss]ecret$/, (value) => isResourceName(value) && !/\d[a-z]+\d/.test(value)],
  // Kubernetes and the clouds refer to a secret by its name. In capitals, or a client's, it is the secret.
  [/(?<![Cc]lient[_-]?|jwt[_-]?|app[_-]?|session[_-]?)[Ss]ecret(?:s|Key)?$/, isResourceName],
  // A queue's routing key is a topic or an id. PagerDuty's is a token.
  [/routing_?key$/i, (value) => !/^[a-z\d]{32}$/i.test(value)],
  // Jenkins refers to credentials by an id.
  [/_creds$/i, (value) => /^[\da-f]{8}-/.test(value) || isResourceName(value)],
  [/stream_?key$/i, (value) => value.includes(":")],
  [/certificate[_-]?key$/i, isResourceName],
  // An object, an entry or a project is named by a path, words or a hash. A key to its service mixes both cases.
  [/(?:S3|CACHE|PROJECT)_KEY$/, (value) => !/^(?=.*[A-Z])(?=.*[a-z])[\w+]+=*$/.test(value)],
  // A forum gives its forms the time and a hash.
  [/token$/i, (value) => /^1\d{9}-[\da-f]{40}$/.test(value)],
  // A constant such as `CART_KEY` names an entry in a store.
  [
    /(?<!API|SECRET|ENCRYPTION|SIGNING|MASTER|PRIVATE|JWT|APP|AUTH|ACCESS|ADMIN|LICEN[CS]E|HMAC|AES)_KEY$/,
    (value) => /^[a-z]{2,14}(?:[._:-](?:[a-z]{2,14}(?:[A-Z][a-z]{2,14})?|v?\d{1,4}))+$/.test(value) && !isDrawn(value),
  ],
  // Git names a key of GnuPG by its public id.
  [/^(?:user\.signing[Kk]|signingk)ey$/, (value) => /^(?:0x)?[\dA-F]{16}(?:[\dA-F]{24})?!?$/.test(value)],
];
const referenceTest = rememberByName((name) => REFERENCES.find(([names]) => names.test(name))?.[1] ?? null);

/** Whether a value only names a secret: `existingSecret: postgres-15`. */
export const namesSecret = (value: string, name: string): boolean => referenceTest(name.slice(-32))?.(value) ?? false;

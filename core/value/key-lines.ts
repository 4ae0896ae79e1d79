// A private key that arrives one line at a time.
import { KEY_FOOTER, KEY_HEADER } from "../detect/secrets/key-words.ts";
import { KEY_START } from "../detect/secrets/private-key.ts";
import { COLOUR } from "../detect/text/escapes.ts";

const EDGES = new RegExp(`${KEY_HEADER}|${KEY_FOOTER}`, "g");

/** Whether a text has a key's header or footer without the other, so that the key goes on elsewhere. */
export function hasLoneKeyEdge(text: string): boolean {
  if (text.length < 16 || !text.includes("----") && !text.includes("Private-")) return false;
  return (text.replace(COLOUR, "").match(EDGES)?.length ?? 0) % 2 === 1;
}

const KEY_SIGN = new RegExp(`-BEGIN|- BEGIN|BEGIN(?:$|.{0,12}PRIV)|--END|- END|Private-|${KEY_START}`);

/** Whether a text has a sign of a key, but no whole one, so that the strings around it may hold the rest. */
export const mayHoldPartOfKey = (text: string): boolean =>
  KEY_SIGN.test(text) && (hasLoneKeyEdge(text) || !/-END |- END |Private-MAC/.test(text));

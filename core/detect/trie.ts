// An Aho-Corasick trie of the rules' triggers. A node's children are made when text first reaches it, so a trigger
// that never comes up costs almost nothing.
import { isAlphanumeric, isDigit, isLetter } from "./text/ascii.ts";
import { EAST_ASIAN_CUE } from "./text/fold.ts";

// The 64 symbols that triggers are spelt in. `EDGE` stands between a letter or digit and anything else.
export const EDGE = 1, BLANK = 2, DIGIT = 3, FIRST_LETTER = 4, FIRST_PUNCTUATION = 30;
const PUNCTUATION = "-.()/!\"#$%&'*+,:;<=>?@[\\]^_`{|}~" + String.fromCharCode(EAST_ASIAN_CUE);

/** The symbol of each ASCII character. */
export const SYMBOLS: Uint8Array = Uint8Array.from({ length: 256 }, (_, code) => {
  if (isLetter(code)) return FIRST_LETTER + (code | 32) - 97;
  if (isDigit(code)) return DIGIT;
  if (code === 32 || code >= 9 && code <= 13) return BLANK;
  const index = PUNCTUATION.indexOf(String.fromCharCode(code));
  return index < 0 ? 0 : FIRST_PUNCTUATION + index;
});

/** A trigger that has just been seen. */
export interface Sighting {
  /** The index of the trigger's rule. */
  owner: number;
  length: number;
  /** 1 when it took the next character to see that the trigger had ended. */
  lag: number;
}

/** A trigger on its way down the trie. */
interface Descent {
  trigger: string;
  owner: number;
  index: number;
}

export class TrieNode {
  static #count = 0;
  readonly id: number = TrieNode.#count++;
  /** The triggers that end here, without those that end at a suffix. */
  #own: Sighting[] = [];
  #sightings: readonly Sighting[] | undefined;
  #waiting: Descent[] | undefined = [];
  #children = new Map<number, TrieNode>();
  #fallback: TrieNode | undefined;

  constructor(readonly parent?: TrieNode, readonly symbol: number = 0) {}

  /** Adds a trigger to the root, before any text is read. */
  add(trigger: string, owner: number): void {
    // Most triggers start a word, and would otherwise all be moved on at the first letter of the first text.
    if (trigger[0] === "\b") {
      this.#child(EDGE).#child(SYMBOLS[trigger.charCodeAt(1)]).#waiting!.push({ trigger, owner, index: 2 });
    } else this.#waiting!.push({ trigger, owner, index: 0 });
  }

  /** The node that reading one more symbol leads to. */
  follow(symbol: number): TrieNode {
    if (this.#waiting) this.#grow();
    return this.#children.get(symbol) ?? (this.parent ? this.#suffix().follow(symbol) : this);
  }

  /** Every trigger that the text read so far ends with. */
  get sightings(): readonly Sighting[] {
    if (this.#sightings) return this.#sightings;
    if (this.#waiting) this.#grow();
    const shorter = this.parent ? this.#suffix().sightings : this.#own;
    return this.#sightings = this.#own.length > 0 ? this.#own.concat(shorter) : shorter;
  }

  /** The node of the longest proper suffix of this one's text. */
  #suffix(): TrieNode {
    const parent = this.parent!;
    return this.#fallback ??= parent.parent ? parent.#suffix().follow(this.symbol) : parent;
  }

  #child(symbol: number): TrieNode {
    let child = this.#children.get(symbol);
    if (!child) this.#children.set(symbol, child = new TrieNode(this, symbol));
    return child;
  }

  #grow(): void {
    const waiting = this.#waiting!;
    this.#waiting = undefined;
    const isInWord = this.symbol >= DIGIT && this.symbol < FIRST_PUNCTUATION;
    for (let i = 0; i < waiting.length; i++) {
      const descent = waiting[i];
      const { trigger, owner, index } = descent;
      if (index === trigger.length) {
        const lag = this.symbol === EDGE ? 1 : 0;
        this.#own.push({ owner, length: index - lag - (trigger[0] === "\b" ? 1 : 0), lag });
        continue;
      }
      const code = trigger.charCodeAt(index);
      const isAtInnerEdge = code !== 8 && this.symbol !== EDGE && index > 0 && isAlphanumeric(code) !== isInWord;
      if (!isAtInnerEdge) descent.index++;
      this.#child(isAtInnerEdge || code === 8 ? EDGE : SYMBOLS[code]).#waiting!.push(descent);
    }
  }
}

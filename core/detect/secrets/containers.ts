// Structures in which a value is secret whatever its own name: a Kubernetes Secret, and a key as JSON or XML.
import { stored } from "../labels.ts";
import { holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { GAP, NEXT_LINE, withoutPrefixes } from "../text/lines.ts";
import type { View } from "../text/view.ts";
import type { Span } from "../types.ts";
import { FEWEST_ITEMS, isKeyList, MOST_ITEMS } from "./key-lists.ts";
import { mayHoldCredential } from "./names.ts";
import { isPlaceholder } from "./stand-ins.ts";
import { linesBelow, pastNested } from "./yaml.ts";

/** The names under which a scanner is given such a value, with the kind that it then has. */
export const SECRET_DATA = "Secret.data", PRIVATE_MEMBER = "JsonWebKey.d", KEY_ITEM = "Key.item";
const SECRET_TYPE = /^(?:Opaque$|(?:kubernetes\.io|bootstrap\.kubernetes\.io|helm\.sh)\/)/;
const PRIVATE_MEMBERS = new Set(["d", "p", "q", "dp", "dq", "qi", "k"]);

/** Whether a value in such a structure is the secret itself, and no template or what SOPS has encrypted. */
export const isSecretValue = (text: string): boolean => text !== "" && !isPlaceholder(text) && !text.startsWith("ENC[");

const textIn = (holder: object, key: string): string => {
  const value = stored(holder, key);
  return typeof value === "string" ? value : "";
};

function keyListIn(holder: object, key: string): string | undefined {
  const list = stored(holder, key);
  if (!Array.isArray(list) || list.length < FEWEST_ITEMS || list.length > MOST_ITEMS) return undefined;
  const items = Array.from(list.keys(), (index) => stored(list, index));
  return items.every((item) => typeof item === "number" || typeof item === "string") && isKeyList(key, items)
    ? KEY_ITEM
    : undefined;
}

/** One of those names, if the fields beside `key`, or the items under it, say that what it holds is secret. */
export function secretContext(holder: object, key: string): string | undefined {
  if (key.length <= 2) return PRIVATE_MEMBERS.has(key) && textIn(holder, "kty") ? PRIVATE_MEMBER : undefined;
  if (key !== "data" && key !== "stringData") return mayHoldCredential(key) ? keyListIn(holder, key) : undefined;
  return textIn(holder, "kind") === "Secret" || SECRET_TYPE.test(textIn(holder, "type")) ? SECRET_DATA : undefined;
}

const BLOCK_START = /[ \t]{0,40}(?:#[^\n]{0,120})?[\r$]?(?=\n)/y;
/** A key, or the name in one of Kustomize's literals. */
const YAML_ENTRY = /^["']?[\w./-]{1,253}["']?:(?: +|$)|^- ["']?[\w.-]{1,253}=/;
const FLOW_START = /\s{0,8}\{/y;
const FLOW_ENTRY = pattern(
  "dy",
  GAP,
  /["']?[\w./-]{1,253}["']?: ?(?:"([^"]*)"|'([^']*)'|([\w+/=]+)(?![\w:]))(?:\s{0,80},)?/,
);

/**
 * The values of the block or the braces that open at `start`, where that ends, and how much of it holds no other such
 * block.
 */
function valuesAt(view: View, start: number): { values: Span[]; end: number; skipped: number } {
  const { text } = view;
  const values: Span[] = [];
  const newline = matchEnd(BLOCK_START, text, start);
  if (newline) {
    const lines = linesBelow(view, newline);
    for (const line of lines) {
      const content = text.slice(line.start, line.end);
      const key = line.indent === lines[0].indent ? YAML_ENTRY.exec(content) : undefined;
      if (key === null || key && /^[|>][\d+-]*$/.test(content.slice(key[0].length))) continue;
      const from = line.start + (key?.[0].length ?? 0);
      const quote = /^(["']).*\1$/.test(text.slice(from, line.end)) ? 1 : 0;
      values.push([from + quote, line.end - (/^- (["']).*\1$/.test(content) ? 1 : quote)]);
    }
    return { values, end: lines.at(-1)?.end ?? start, skipped: pastNested(lines) };
  }
  let end = FLOW_ENTRY.lastIndex = matchEnd(FLOW_START, text, start);
  for (let entry; end > 0 && (entry = FLOW_ENTRY.exec(text)); end = FLOW_ENTRY.lastIndex) {
    values.push(entry.indices![1] ?? entry.indices![2] ?? entry.indices![3]!);
  }
  return { values, end, skipped: end };
}

/** `kubectl` sorts the fields, which puts the kind after the data. The API puts the type there. */
const FIELD_AFTER = /^[\s},+-]*(?:["']?immutable\W+\w+[\s,+-]*)?["']?(kind|type)["']?: ?["']?([\w./-]+)/;
/** Otherwise it is the kind elsewhere in the same document that decides. */
const KIND_LATER = /(?:\r?\n(?!---|kind:)[^\r\n]{0,200}){1,20}\r?\nkind: Secret\b/y;
const KIND_BEFORE = pattern(
  "y",
  "(?<=",
  /\bkind["']?: {0,8}["']?Secret\b(?:(?!\n(?:kind:|---)|ConfigMap)[^]){0,2000}?/,
  /|secretGenerator:(?:(?!\n[a-z]+:\s|Generator)[^]){0,2000}?/, // in Kustomize
  /|V1Secret\((?:[^()]|\([^()]{0,200}\)){0,400}?/, // in a client for Python
  /|patch secret [^\n&;]{1,200}/,
  /|get secret [^\n]{1,200}\n(?:[^\n]{0,40}apiVersion[^\n]{1,20}\n)?[^\n]{0,40}/, // output that is cut before its kind
  ")",
);
/** A forward search for what those start with, which spares most texts the slower look back. */
const MAY_BE_KIND = /kind\W{1,12}Secret|V1Secret|secretGenerator|(?:patch|get) secret/;

function isSecret({ text }: View, start: number, end: number): boolean {
  const after = withoutPrefixes(text.slice(end, end + 200));
  const [passed, field, value] = FIELD_AFTER.exec(after) ?? [];
  if (field === "kind" && !/---|(?<!,\r?)\n *- /.test(passed!)) return value === "Secret";
  if (field === "type" && SECRET_TYPE.test(value)) return true;
  if ((text[start - 1] ?? "\n") === "\n" && holdsAt(KIND_LATER, text, end)) return true;
  return MAY_BE_KIND.test(text.slice(Math.max(0, start - 2000), start)) && holdsAt(KIND_BEFORE, text, start);
}

/** A command that prints a Secret's data alone, up to the line that has it. */
const DATA_PRINTED = pattern(
  "y",
  /(?<=get secret[^\n]{1,200})(?:\{\.data\}|jq '?\.data(?!\.))[^\n]{0,80}/,
  NEXT_LINE,
  /(?=\{)/,
);
const LONGEST_KEY = 16384;
const NEXT_KEY = `${NEXT_LINE}[\\w.-]{1,253}: `;

function confirmSecretData(view: View, nameStart: number, start: number): number {
  const { values, end, skipped } = valuesAt(view, start);
  if (values.length === 0) return skipped;
  view.needs(end);
  if (!holdsAt(DATA_PRINTED, view.text, nameStart) && !isSecret(view, nameStart, end)) return skipped;
  for (const [from, to] of values) {
    if (isSecretValue(view.text.slice(from, to))) view.report("secret", "kubernetes_secret", from, to);
  }
  return end;
}

/** A rule that reports what `members` captures, between the delimiters on either side of its trigger. */
function keyMembers(triggers: string[], open: string, close: string, members: RegExp, kind = "private_key"): Rule {
  return {
    detector: "secret",
    triggers,
    confirm(view, start, end, done) {
      const earliest = Math.max(done, start - LONGEST_KEY / 4);
      const from = earliest + Math.max(0, view.text.slice(earliest, end).lastIndexOf(open));
      const [rest] = view.text.slice(end, end + LONGEST_KEY).split(close, 1);
      view.needs(end + rest.length);
      for (const { indices } of view.text.slice(from, end + rest.length).matchAll(members)) {
        view.report("secret", kind, from + indices![1]![0], from + indices![1]![1]);
      }
      return end + rest.length;
    },
  };
}

export const CONTAINER_RULES: Rule[] = [
  {
    detector: "secret",
    triggers: ["\bdata", "\bstringData", "\bliterals"].flatMap((name) => [`${name}:`, `${name}":`, `${name}':`]),
    confirm: confirmSecretData,
  },
  {
    detector: "secret",
    triggers: ["\bdata={"],
    confirm: (view, start, end) => confirmSecretData(view, start, end - 1),
  },
  {
    detector: "secret",
    triggers: ["{.data}", "jq .data", "jq '.data"],
    confirm(view, start) {
      const data = matchEnd(DATA_PRINTED, view.text, start);
      return data && confirmSecretData(view, start, data);
    },
  },
  keyMembers(
    ['"kty":', "'kty':", "\bkty:"],
    "{",
    "}",
    /[\s{,]["']?(?:[dpqk]|d[pq]|qi)["']?: ?(?:["']|(?=[\w-]+(?![^\r\n])))([\w-]{20,})/dg,
  ),
  keyMembers(
    ["yq .data"],
    "secret",
    "\n$",
    pattern("dgy", `(?:^secret.*|(?!^))(?:${NEXT_KEY}"")?${NEXT_KEY}`, /([\w+/]{2,}={0,2})/),
    "kubernetes_secret",
  ),
  keyMembers(["\baccounts: ["], "a", "]", /["'`]((?:0x)?[\da-f]{64})["'`]/dg), // Hardhat
  keyMembers(["userlist.txt"], "u", "\n\n", /[\n\t:][ +-]{0,12}"\w{1,64}" "([^\n"]{6,256})"/dg, "assignment"), // PgBouncer
  keyMembers(["Private-key-format:"], "P", "\n\n", /(?:(?:Prime|Exponent)\d|Coefficient): ([\w+/=]{20,})/dg), // DNSSEC
  keyMembers(["<RSAKeyValue>"], "<", "</RSAKeyValue>", /<(?:[DPQ]|D[PQ]|InverseQ)>([A-Za-z\d+/=\s]{20,})/dg),
];

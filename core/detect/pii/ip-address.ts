import { anyOf, holdsAt, matchEnd, pattern, type Rule } from "../rule.ts";
import { isDigit } from "../text/ascii.ts";
import type { View } from "../text/view.ts";

const V4 =
  /(?<![a-z\d]|[a-z\d]\.)(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.|\b)){4}(?<!\.)(?!\.\d|-(?:alpha|beta|rc|dev))/iy;
/** These are the same on every machine: loopback, "any", masks and multicast. */
const IMPERSONAL = /(?:0|127|22[4-9]|2[3-5]\d)\./y;
const VERSION = pattern(
  "iy",
  anyOf(
    /(?<=(?:version|\bver|\bv|release|build|section|firmware)["':=>( ]{1,4}|[=~>]=|\^)/,
    /(?<=[a-z]{2}\/)\d+\.0\./, // a browser's
    /(?<=\n {2,8}[a-z][\w-]{1,40} \()[\d.]{7,15}\)(?![^\r\n])/, // a gem's, in a lock file
    /[\d.]{7,15}\.(?:tar|zip|jar|gem)/, // an archive's
  ),
);

function confirmV4(view: View, firstDot: number): number {
  let start = firstDot;
  while (firstDot - start < 3 && isDigit(view.at(start - 1))) start--;
  const end = matchEnd(V4, view.text, start);
  if (!end || holdsAt(IMPERSONAL, view.text, start) || holdsAt(VERSION, view.text, start)) return end;
  const isVersionField = start === 0 && /version$/i.test(view.key ?? "");
  return isVersionField ? end : view.report("pii", "ip_address", start, end);
}

/** It is no part of a longer one, though a line's number may stand before it. */
const V6 =
  /(?<!(?<!(?:^|\n)\d{0,2})[\da-f]:)[\da-f]{4}(?:::?[\da-f]{1,4}){1,7}(?:\.\d{1,3}){0,3}(?![a-z\d]|:[\da-f:])/iy;

function confirmV6(view: View, start: number): number {
  const end = matchEnd(V6, view.text, start);
  const isAddress = end > 0 && URL.canParse(`http://[${view.text.slice(start, end)}]`);
  return isAddress ? view.report("pii", "ip_address", start, end) : 0;
}

const OCTETS = ["0", "00", "000"];
/** The first group of a global, a link-local or a private IPv6 address. A digit stands for any digit. */
const FIRST_GROUPS = [...[..."0abcdef"].map((last) => `000${last}:`), "0a0", "0c0", "fe00:", "fd", "fc00:"];

export const IP_ADDRESS_RULES: Rule[] = [
  {
    detector: "pii",
    isOnRequest: true,
    triggers: OCTETS.flatMap((second) => OCTETS.map((third) => `.${second}.${third}.0`)),
    confirm: confirmV4,
  },
  { detector: "pii", isOnRequest: true, triggers: FIRST_GROUPS.map((group) => `\b${group}`), confirm: confirmV6 },
];

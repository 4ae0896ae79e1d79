import { GlobSet } from "../glob.ts";
import type { StringSchema } from "../schema.ts";

const WEB_URL = /^(?:http|ws)s?:\/\/[^/]/i;

function hostOf(url: string): string | undefined {
  // URL parsers disagree on a backslash or a space before the path, and on control characters anywhere.
  if (!WEB_URL.test(url) || /^[^/]*\/\/[^/?#]*[\\\s]|\p{Cc}/u.test(url) || !URL.canParse(url)) return undefined;
  return new URL(url).hostname.replace(/\.$/, "");
}

/** A host as `URL` would spell it. Parsers differ on `*`, so a word stands in for it. */
function canonical(glob: string): string | undefined {
  if (/[/@?#]|:(?![^[]*\])/.test(glob)) return undefined;
  return hostOf(`https://${glob.replaceAll("*", "anyhostlabel")}`)?.replaceAll("anyhostlabel", "*");
}

export const HOST: StringSchema = {
  type: "string",
  refine(host, report): void {
    if (canonical(host) !== undefined) return;
    const meant = hostOf(host.includes("://") ? host : `https://${host}`);
    const fix = { action: "replace", value: meant } as const;
    // The host alone admits more than the author's path or port did.
    const widens = /[^/:]\/.|:\d/.test(host);
    report(
      "invalid-host",
      [],
      `"${host}" is not a host name. Write it without a scheme, port or path, as in api.example.com or *.example.com.`,
      meant ? { suggestion: meant, ...widens ? { alternatives: [fix] } : { fix } } : {},
    );
  },
};

/** Whether a glob, such as `192.168.1.*`, is for IP addresses. A name can start the same way, and lead anywhere. */
export const isAddressGlob = (glob: string): boolean =>
  /^(?:\d{1,3}\.|\*\.(?=.*\d))(?:[\d.*?:]|\[[\d!-]+\])+$/.test(glob);

/** Whether a host, perhaps with a port, is an IPv4 address. */
export const isAddress = (host: string): boolean =>
  /^(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\b\.?){4}(?<!\.)(?::\d{1,5})?$/.test(host);

/** Tests whether a text is a web URL whose parsed host is one of `hosts`. */
export function hostTest(hosts: readonly string[]): (url: string) => boolean {
  // The brackets of an IPv6 address are not a glob's set.
  const globs = hosts.map((host) => canonical(host)!.replace("[", "[[]"));
  const [all, names] = [new GlobSet(globs), new GlobSet(globs.filter((glob) => !isAddressGlob(glob)))];
  return (url) => {
    const host = hostOf(url);
    return host !== undefined && (isAddress(host) ? all : names).matches(host);
  };
}

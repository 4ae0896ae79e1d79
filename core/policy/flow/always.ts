import { isAddress, isAddressGlob } from "../arguments/url-hosts.ts";
import { GlobSet } from "../glob.ts";
import { normalise } from "./tokens.ts";

const withoutUser = (host: string) => host.slice(host.indexOf("@") + 1);

/**
 * Tests a normalised value against the `always` globs. A `*` crosses anything, so on its own `*.acme.example` would
 * match `evil.example/.acme.example`: the part that names the host must therefore match by itself too.
 */
export function alwaysTest(globs: readonly string[]): (value: string) => boolean {
  if (globs.length === 0) return () => false;
  const exact = new Set(globs.map(normalise));
  const rules = [...exact].map((glob) => {
    const [host] = glob.split("/");
    return { whole: new GlobSet([glob]), host: new GlobSet([host]), needsAddress: isAddressGlob(withoutUser(host)) };
  });
  return (value) => {
    if (exact.has(value)) return true;
    const host = value.split(/[/\\]|(?<!^)[?#]/, 1)[0];
    // A comma may stand in a query, but not before what could be a second destination.
    const isOne = !/[\s<>]/.test(value) && !/[,;]/.test(host) && !/[@.:/]/.test(value.slice(value.search(/[,;]|$/)));
    const climbs = /(^|[/\\])(\.|%2e){2}([/\\]|$)/.test(value);
    if (!isOne || climbs || host.indexOf("@") !== host.lastIndexOf("@")) return false;
    return rules.some((rule) =>
      rule.host.matches(host) && (!rule.needsAddress || isAddress(withoutUser(host))) &&
      (rule.whole.matches(value) || rule.whole.matches(`${value}/`))
    );
  };
}

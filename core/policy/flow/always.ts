import { GlobSet } from "../glob.ts";
import { normalise, partsOf } from "./tokens.ts";

/**
 * Tests a normalised value against the `always` globs. A `*` crosses anything, so on its own `*.acme.example` would
 * match `evil.example/.acme.example`: the part that names the host must therefore match by itself too.
 */
export function alwaysTest(globs: readonly string[]): (value: string) => boolean {
  const rules = globs.map(normalise).map((glob) => ({
    whole: new GlobSet([glob]),
    host: new GlobSet([glob.split("/")[0]]),
    isExact: (value: string) => value === glob,
  }));
  return (value) => {
    const host = value.split(/[/\\]|(?<!^)[?#]/, 1)[0];
    const isPlain = partsOf(value).length === 1 && host.indexOf("@") === host.lastIndexOf("@") &&
      !/(^|[/\\])(\.|%2e){2}([/\\]|$)/.test(value);
    return rules.some((rule) =>
      rule.isExact(value) || (isPlain && rule.whole.matches(value) && rule.host.matches(host))
    );
  };
}

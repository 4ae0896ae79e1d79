import { sha256 } from "../digest.ts";
import type { HoldRequest } from "../ledger/commands.ts";
import type { ScannedCall } from "../policy/kind.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import type { Limits } from "../value/limits.ts";
import { maskSecrets } from "../value/redact.ts";

/** Characters of JSON, which leaves room in a row of any store. */
const MAX_DISPLAY_LENGTH = 24_000;

/** Long strings are cut before anything is left out, so that a long body cannot push a recipient out of sight. */
const STRING_LENGTHS = [8000, 2000, 500];

function displayOf(masked: unknown): HoldRequest["display"] {
  if ((JSON.stringify(masked) ?? "").length <= MAX_DISPLAY_LENGTH) return { args: masked, shortened: false };
  for (const most of STRING_LENGTHS) {
    const text = JSON.stringify(
      masked,
      (_key, value) =>
        typeof value === "string" && value.length > most
          ? `${value.slice(0, most / 2)}[… ${value.length - most} characters …]${value.slice(-most / 2)}`
          : value,
    );
    if (text.length <= MAX_DISPLAY_LENGTH) return { args: JSON.parse(text), shortened: true };
  }
}

/** What the ledger needs in order to hold a call: something to bind an approval to, and something to show. */
export function holdRequest({ args, user, server, context }: ScannedCall, limits: Limits): HoldRequest {
  try {
    return {
      args_digest: sha256(canonicalJson([args ?? {}, user, server, context])),
      display: displayOf(maskSecrets(args ?? {}, limits)),
    };
  } catch {
    // A cycle has no digest. With nothing to show, such a call is denied if it comes to be held.
    return { args_digest: "" };
  }
}

/**
 * A request that is worked out only if the ledger reads it, since few calls that could be held are. It suits only a
 * store that applies the command at once: a copy would be empty, and the arguments could change meanwhile.
 */
export class LazyHoldRequest implements HoldRequest {
  #request: HoldRequest | undefined;

  constructor(private readonly call: ScannedCall, private readonly limits: Limits) {}

  get args_digest(): string {
    return (this.#request ??= holdRequest(this.call, this.limits)).args_digest;
  }

  get display(): HoldRequest["display"] {
    return (this.#request ??= holdRequest(this.call, this.limits)).display;
  }
}

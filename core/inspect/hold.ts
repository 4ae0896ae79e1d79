import { sha256 } from "../digest.ts";
import { PLACE_LENGTH } from "../ledger/approvals.ts";
import type { HoldRequest } from "../ledger/steps.ts";
import type { ScannedCall } from "../policy/kind.ts";
import type { Rulebook } from "../policy/rulebook.ts";
import { canonicalJson } from "../value/canonical-json.ts";
import { maskSecrets } from "../value/redact.ts";

/** Characters of JSON: what is shown where shortening long strings is enough, and the most that is ever shown. */
const DISPLAY_LENGTHS = [PLACE_LENGTH, 160_000];

/** Long strings are cut before anything is left out, so that a long body cannot push a recipient out of sight. */
const STRING_LENGTHS = [Infinity, 8000, 2000, 500];
const DESTINATION_LENGTH = 500;

function shortened(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most / 2)}[… ${text.length - most} characters …]${text.slice(-most / 2)}`;
}

function displayOf(masked: unknown): { args: unknown; shortened: boolean } | undefined {
  const texts: string[] = [];
  const textAt = (index: number): string =>
    texts[index] ??= JSON.stringify(
      masked,
      (_key, value) => typeof value === "string" ? shortened(value, STRING_LENGTHS[index]) : value,
    );
  for (const room of DISPLAY_LENGTHS) {
    const index = STRING_LENGTHS.findIndex((_, index) => textAt(index).length <= room);
    if (index >= 0) return { args: JSON.parse(texts[index]), shortened: index > 0 };
  }
}

/** What the ledger needs in order to hold a call: something to bind an approval to, and something to show. */
export function holdRequest(call: ScannedCall, { limits }: Rulebook): HoldRequest {
  const request = { args_digest: "", context_digest: sha256(canonicalJson(call.context)) };
  try {
    const args = call.args ?? {};
    request.args_digest = sha256(canonicalJson(args));
    const shown = displayOf(maskSecrets(args, limits));
    const destinations = Array.from(
      call.destinations ?? [],
      ([digest, text]) => [digest, shortened(String(maskSecrets(text, limits)), DESTINATION_LENGTH)],
    );
    return { ...request, display: shown && { ...shown, destinations: Object.fromEntries(destinations) } };
  } catch {
    // A cycle has no digest. With nothing to show, such a call is denied if it comes to be held.
    return request;
  }
}

/**
 * A request that is worked out only if the ledger reads it, since few calls that could be held are. It suits only a
 * store that applies the command at once: a copy would be empty, and the arguments could change meanwhile.
 */
export class LazyHoldRequest implements HoldRequest {
  #request: HoldRequest | undefined;

  constructor(private readonly call: ScannedCall, private readonly rulebook: Rulebook) {}

  get #whole(): HoldRequest {
    return this.#request ??= holdRequest(this.call, this.rulebook);
  }

  get args_digest(): string {
    return this.#whole.args_digest;
  }

  get context_digest(): string {
    return this.#whole.context_digest;
  }

  get display(): HoldRequest["display"] {
    return this.#whole.display;
  }
}

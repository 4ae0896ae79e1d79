/** Where a value stands in a policy document: keys and list positions, from the root. */
export type Path = readonly (string | number)[];

/** The obvious repair for a diagnostic, applied at its path. */
export type Fix =
  | { action: "replace"; value: unknown }
  /** Puts several entries of a list in place of one. */
  | { action: "split"; values: string[] }
  /** Puts a new entry of a list after this one. */
  | { action: "insert"; value: unknown }
  | { action: "rename"; key: string }
  | { action: "add"; key: string; value: unknown }
  | { action: "remove" };

/** One fault in a policy document. */
export interface Diagnostic {
  /** Stable, and the heading of its section in `docs/diagnostics.md`. */
  code: string;
  /** Errors stop construction; warnings do not. */
  severity: "error" | "warning";
  path: Path;
  message: string;
  /** Set when the fault is in the key at `path`, not in its value. */
  on_key?: true;
  /** For a fault in an expression, its start and end inside the string. */
  span?: [start: number, end: number];
  /** The values or keys that may stand here. */
  allowed?: readonly string[];
  /** The nearest of them, if one is near. */
  suggestion?: string;
  fix?: Fix;
  /** Repairs that may be what was meant, for the author to choose from. */
  alternatives?: Fix[];
}

/** Every code that `validatePolicy` can give. */
export const SEVERITIES = {
  "wrong-type": "error",
  "unknown-key": "error",
  "missing-key": "error",
  "unknown-policy-type": "error",
  "unknown-value": "error",
  "empty-value": "error",
  "out-of-range": "error",
  "contradictory-bounds": "error",
  "invalid-regex": "error",
  "unsupported-regex": "error",
  "invalid-expression": "error",
  "unknown-name": "error",
  "unknown-time-zone": "error",
  "invalid-path": "error",
  "invalid-host": "error",
  "invalid-url": "error",
  "invalid-name": "error",
  "stray-character": "error",
  "scans-nothing": "error",
  "conflicting-keys": "error",
  "invalid-test": "error",
  "duplicate-id": "error",
  "unreadable-parent": "error",
  "extends-cycle": "error",
  "locked-entry": "error",
  "allowed-but-blocked": "warning",
  "duplicate-entry": "warning",
  "shadowed-entry": "warning",
  "allowlist-scope": "warning",
  "allows-nothing": "warning",
  "allows-everything": "warning",
  "unreachable-cost-limit": "warning",
  "technique-without-pattern": "warning",
  "tool-never-runs": "warning",
  "regex-as-glob": "warning",
  "regex-slip": "warning",
  "joined-names": "warning",
} as const;

export type Details = Pick<Diagnostic, "on_key" | "span" | "allowed" | "suggestion" | "fix" | "alternatives">;

/** Reports a fault at a path below the value that is being checked. */
export type Report = (code: keyof typeof SEVERITIES, path: Path, message: string, details?: Details) => void;

/** Writes a path as `policies[0].allowed[1]`. */
export function formatPath(path: Path): string {
  return path.map((step, index) => typeof step === "number" ? `[${step}]` : index > 0 ? `.${step}` : step).join("");
}

/** A policy was refused. `diagnostics` holds every error, not only the first. */
export class PolicyError extends Error {
  override name = "PolicyError";
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    const lines = diagnostics.map(({ path, message, code }) =>
      `\n  ${formatPath(path) || "document"}: ${message} [${code}]`
    );
    super(`The policy is not valid:${lines.join("")}`);
    this.diagnostics = diagnostics;
  }
}

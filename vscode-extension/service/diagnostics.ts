import type { Diagnostic } from "vscode-languageserver";
import type { Problem } from "../../policy-file/problem.ts";
import { type OpenFile, rangeOf } from "./open-file.ts";

const SEVERITIES = { error: 1, warning: 2 } as const;

/** `manualUrl` is where `docs/diagnostics.md` can be opened. */
export function toDiagnostic(file: OpenFile, problem: Problem, manualUrl: string): Diagnostic {
  const { code, severity, message } = problem;
  return {
    range: rangeOf(file, problem),
    severity: SEVERITIES[severity],
    code,
    codeDescription: { href: `${manualUrl}#${code}` },
    source: "tollgate",
    message,
  };
}

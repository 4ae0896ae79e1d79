import type { TestResult } from "../core/policy/mod.ts";
import { visible } from "../edge/console/visible.ts";
import { checkText } from "../policy-file/check.ts";
import { PolicyFileError, readPolicyText } from "../policy-file/load.ts";
import { fileProblem, type Problem } from "../policy-file/problem.ts";
import { readBeside } from "../policy-file/read-text.ts";
import { formatProblems } from "../policy-file/report.ts";
import { defineCommand, FORMAT_OPTION, POLICY_OPTION, UserError } from "./command.ts";
import { POLICY_ALIAS, policyFiles } from "./policy-operands.ts";
import { grouped } from "./wording.ts";

interface TestedFile {
  file: string;
  text: string;
  tests: TestResult[];
  /** Each mismatch, at its place in the text. */
  failures: Problem[];
}

const NOT_RUNNABLE = "These tests cannot run: part of their policy is known only when the script runs.";

const hasPassed = ({ mismatches }: TestResult): boolean => mismatches.length === 0;

async function testFile(file: string): Promise<TestedFile> {
  const text = readPolicyText(file);
  const { policies, problems } = await checkText(text, file, readBeside);
  const errors = problems.filter(({ severity }) => severity === "error");
  if (errors.length > 0) throw new PolicyFileError(file, text, errors);
  // Passing on the others would hide that these never ran.
  const unrun = policies.flatMap(({ root, tests }) => tests ? [] : root.entries ?? [])
    .flatMap(({ key, keySpan }) => key === "tests" ? [fileProblem("unreadable-file", NOT_RUNNABLE, keySpan)] : []);
  if (unrun.length > 0) throw new PolicyFileError(file, text, unrun);
  const failures = problems.filter(({ code }) => code === "failed-test")
    .map((problem): Problem => ({ ...problem, severity: "error" }));
  return {
    file,
    text,
    tests: policies.flatMap(({ allTests = [] }) => allTests),
    failures,
  };
}

function asText({ file, text, tests, failures }: TestedFile): string {
  const lines = tests.map((test) => `  ${hasPassed(test) ? "ok    " : "FAILED"}  ${visible(test.name)}`);
  const list = [file, ...(lines.length > 0 ? lines : ["  no tests"])].join("\n");
  return failures.length === 0 ? list : `${list}\n\n${formatProblems(file, text, failures)}`;
}

function asJson({ file, tests }: TestedFile): unknown[] {
  return tests.map((test) => ({
    file,
    name: test.name,
    passed: hasPassed(test),
    failures: test.mismatches.map(({ message }) => message),
  }));
}

export default defineCommand({
  usage: ["[FILE...] [--format text|json]"],
  details: `Runs the tests: of each policy file (default: ${POLICY_OPTION.default}), each on a fresh gate in ENFORCE.
The exit code is 1 if a test fails, if a policy has errors, or if there are no tests at all.`,
  options: { policy: POLICY_ALIAS, format: FORMAT_OPTION },
  async run({ policy, format }, operands): Promise<number> {
    const paths = policyFiles(policy, operands);
    const files: TestedFile[] = [];
    for (const path of paths) files.push(await testFile(path));
    const tests = files.flatMap((file) => file.tests);
    if (tests.length === 0) {
      throw new UserError(`There are no tests in ${paths.join(", ")}. Add some, as in:

tests:
  - name: no shell
    call: { tool: shell, args: { command: ls } }
    expect: { action: DENY }`);
    }
    const passed = tests.filter(hasPassed).length;
    const summary = `${grouped(passed)} passed, ${grouped(tests.length - passed)} failed.`;
    console.log(
      format === "json" ? JSON.stringify(files.flatMap(asJson), null, 2) : [...files.map(asText), summary].join("\n\n"),
    );
    return passed === tests.length ? 0 : 1;
  },
});

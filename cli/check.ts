import { checkText } from "../policy-file/check.ts";
import { MAX_POLICY_LENGTH } from "../policy-file/parse.ts";
import { fileProblem, type Problem } from "../policy-file/problem.ts";
import { readBeside, readText } from "../policy-file/read-text.ts";
import { formatProblems } from "../policy-file/report.ts";
import { isScript } from "../policy-file/script/parse-script.ts";
import { TextDocument } from "vscode-languageserver-textdocument";
import { defineCommand, FORMAT_OPTION, POLICY_OPTION } from "./command.ts";
import { POLICY_ALIAS, policyFiles } from "./policy-operands.ts";
import { counted } from "./wording.ts";

/** A large script is fine for as long as it does not mention the library. */
const MAX_SCRIPT_BYTES = 64 * 2 ** 20;

interface CheckedFile {
  file: string;
  text: string;
  problems: Problem[];
}

async function checkFile(file: string): Promise<CheckedFile> {
  const read = readText(file, isScript(file) ? MAX_SCRIPT_BYTES : MAX_POLICY_LENGTH);
  if ("code" in read) return { file, text: "", problems: [fileProblem(read.code, read.message)] };
  return { file, text: read.text, problems: (await checkText(read.text, file, readBeside)).problems };
}

function asJson({ file, text, problems }: CheckedFile): unknown[] {
  const document = TextDocument.create(file, "", 0, text);
  return problems.map(({ code, severity, message, start, end }) => {
    const range = { start: document.positionAt(start), end: document.positionAt(end) };
    return { file, code, severity, message, range };
  });
}

export default defineCommand({
  usage: ["[FILE...] [--format text|json]"],
  details: `Checks policy files (YAML or JSON), and the policies in TypeScript and JavaScript files, as the editor does.
Scripts are read, never run. Without a FILE, it checks ${POLICY_OPTION.default}.
The exit code is 1 if there is an error. Warnings, which include failed tests, count only with --strict.`,
  options: { policy: POLICY_ALIAS, format: FORMAT_OPTION, strict: { description: "Exit with 1 on a warning too" } },
  async run({ policy, format, strict }, operands): Promise<number> {
    const files: CheckedFile[] = [];
    for (const file of policyFiles(policy, operands)) files.push(await checkFile(file));
    const problems = files.flatMap((file) => file.problems);
    const errors = problems.filter(({ severity }) => severity === "error").length;
    if (format === "json") console.log(JSON.stringify(files.flatMap(asJson), null, 2));
    else {
      const reports = files.map(({ file, text, problems }) => formatProblems(file, text, problems)).filter(Boolean);
      const found = `${counted(errors, "error")} and ${counted(problems.length - errors, "warning")}`;
      const summary = `${problems.length > 0 ? found : "No problems"} in ${counted(files.length, "file")}.`;
      console.log([...reports, summary].join("\n\n"));
    }
    return (strict ? problems.length : errors) > 0 ? 1 : 0;
  },
});

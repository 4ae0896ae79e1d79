// A first policy for the tools of a catalogue. Their names and descriptions come from a server, and are not trusted.
import { scan } from "../core/detect/mod.ts";
import { type CatalogueTool, isRecord } from "../core/mod.ts";
import { isFieldPath } from "../core/policy/mod.ts";
import { eachLeaf } from "../core/value/mod.ts";
import { Catalogue } from "../policy-file/catalogue-checks.ts";
import { fieldsOf } from "../policy-file/tool-fields.ts";
import { ARGUMENT_DETECTORS, OUTPUT_SCAN, PREAMBLE } from "../policy-file/starter.ts";

type Effect = "reads" | "changes" | "destroys" | "injects";

const READING_VERBS = /^(?:get|list|read|search|find|fetch|describe|show|view|lookup|count|check)$/;
const DESTROYING_VERBS =
  /^(?:delete|remove|drop|destroy|purge|truncate|erase|wipe|kill|terminate|revoke|exec|execute|run|shell|bash|eval)$/;

/** Checks to suggest, by the last word of a text argument's name. Only the author knows their values. */
const SUGGESTED_CHECKS: [word: RegExp, check: string][] = [
  [/^(?:paths?|dir|directory|folder|filepath|filename|cwd)$/, "path_within: [/srv/project]"],
  [/^(?:urls?|uri|endpoint)$/, 'url_hosts: [example.com, "*.example.com"]'],
  [/^sql$/, "blocked_words: [DROP, TRUNCATE]"],
];

const GROUP_TITLES = {
  reads: "These only read.",
  changes: "These may change something.",
  destroys: "These may destroy something.",
};

function wordsOf(name: string): string[] {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().match(/[a-z\d]+/g) ?? [];
}

/** A server's hint can make a tool count as more dangerous than its name says, but never as less. */
function effectOf(tool: CatalogueTool): Effect {
  const holdsInjection = (leaf: unknown) =>
    typeof leaf === "string" && scan(leaf).some(({ detector }) => detector === "injection");
  if (eachLeaf(tool, holdsInjection)) return "injects";
  const { readOnlyHint, destructiveHint } = isRecord(tool.annotations)
    ? tool.annotations
    : {} as Record<string, unknown>;
  // `get_run` does one thing, and `check_and_delete` two.
  const verbs = wordsOf(tool.name).join(" ").split(/ (?:and|or|then) /).map((clause) =>
    clause.split(" ").find((word) => READING_VERBS.test(word) || DESTROYING_VERBS.test(word)) ?? ""
  );
  const isHintedDestructive = destructiveHint === true && readOnlyHint !== true;
  if (isHintedDestructive || verbs.some((verb) => DESTROYING_VERBS.test(verb))) return "destroys";
  return (readOnlyHint ?? !verbs.includes("")) === true ? "reads" : "changes";
}

/** Text as a YAML scalar of printable ASCII, so that it cannot leave a comment or disguise itself. */
function scalar(text: string): string {
  if (/^[a-z_][\w-]*$/i.test(text) && !/^(?:true|false|null)$/i.test(text)) return text;
  return JSON.stringify(text).replace(/[^ -~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const globOf = ({ name }: CatalogueTool) => scalar(name.replace(/[*?[\s\p{Cf}\p{M}“”‘’]/gu, "[$&]"));
const items = (tools: CatalogueTool[], indent: string) => tools.map((tool) => `${indent}- ${globOf(tool)}`).join("\n");

function allowlist(by: Record<Effect, CatalogueTool[]>): string {
  const groups = Object.entries(GROUP_TITLES).filter(([effect]) => by[effect as Effect].length > 0)
    .map(([effect, title]) => `      # ${title}\n${items(by[effect as Effect], "      ")}`);
  const leftOut = by.injects.length === 0 ? "" : `\
  # Left out, because their descriptions hold text that addresses the model. Read those before you allow them.
${items(by.injects, "  # ")}
`;
  return `${leftOut}\
  # Only these tools run, even if the server gains others. Delete those that your agents do not need.
  - type: tool_allowlist
    allowed:${groups.length > 0 ? `\n${groups.join("\n")}` : " []"}`;
}

function suggestedChecks(tools: CatalogueTool[]): string | undefined {
  const constraints = new Set(tools.flatMap((tool) =>
    fieldsOf(tool.inputSchema).flatMap(({ path, types }) => {
      const word = wordsOf(path).at(-1) ?? "";
      // The `source` of `move_file` is a path, but that of `translate` is not.
      const isFileEnd = /^(?:source|src|destination|dest|target)$/.test(word) && /file|dir|folder/i.test(tool.name);
      const check = SUGGESTED_CHECKS.find(([pattern]) => pattern.test(isFileEnd ? "path" : word))?.[1];
      return check && types.includes("string") && isFieldPath(path) ? `  #     ${scalar(path)}: { ${check} }` : [];
    })
  ));
  return constraints.size === 0 ? undefined : `\
  # To confine these arguments in every tool that has them, put in your own values and remove the comment marks.
  # - type: arg_validation
  #   tool: "*"
  #   constraints:
${[...constraints].join("\n")}`;
}

function approvals(tools: CatalogueTool[]): string | undefined {
  return tools.length === 0 ? undefined : `\
  # These wait until a person approves the call, in the console or with "tollgate approvals".
  - type: require_approval
    tools:
${items(tools, "      ")}`;
}

function tests(by: Record<Effect, CatalogueTool[]>, catalogue: Catalogue): string {
  let unlisted = "some_other_tool";
  while (catalogue.matching(unlisted).length > 0) unlisted += "_";
  const cases: [name: string, tool: string | undefined, expectation: string][] = [
    ["a listed tool runs", (by.reads[0] ?? by.changes[0])?.name, "action: ALLOW"],
    ["a destructive tool waits for a person", by.destroys[0]?.name, "action: HOLD"],
    ["any other tool is refused", unlisted, "action: DENY, reason_codes: [TOOL_NOT_ALLOWED]"],
  ];
  const written = cases.flatMap(([name, tool, expectation]) =>
    tool === undefined ? [] : `  - name: ${name}\n    call: { tool: ${scalar(tool)} }\n    expect: { ${expectation} }`
  );
  return `# What this policy must keep doing. Add a test with each rule that you add.\ntests:\n${written.join("\n\n")}`;
}

/** `reference` is the catalogue's path from the policy's folder. */
export function draftPolicy(tools: readonly CatalogueTool[], reference: string): string {
  const catalogue = new Catalogue(tools);
  const by = { reads: [], changes: [], destroys: [], injects: [], ...Object.groupBy(catalogue.tools, effectOf) };
  const sections = [
    PREAMBLE,
    `# The editor and "tollgate check" hold the names below against this catalogue.\ntools: ${scalar(reference)}`,
    `# Policies apply in order, and the first denial ends the check.\npolicies:\n${allowlist(by)}`,
    ARGUMENT_DETECTORS,
    suggestedChecks([...by.reads, ...by.changes, ...by.destroys]),
    approvals(by.destroys),
    OUTPUT_SCAN,
    tests(by, catalogue),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

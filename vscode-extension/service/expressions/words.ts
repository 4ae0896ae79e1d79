// What can stand at a point in an expression. Completion offers it all, and hover picks the word that is there.
import { CompletionItemKind as Kind } from "vscode-languageserver";
import { CALLABLES, VARIABLES } from "../../../core/policy/mod.ts";
import type { WrittenPolicy } from "../../../policy-file/check.ts";
import { type FieldPath, mayMeet, receiverTypes, typesOf } from "../../../policy-file/expression-checks.ts";
import type { Name } from "../../../policy-file/names.ts";
import { childrenOf } from "../../../policy-file/tool-fields.ts";
import { describeField, prose } from "../describe.ts";

export interface ExpressionWord {
  label: string;
  kind: Kind;
  detail?: string;
  documentation?: string;
}

/** Only the end of a long expression is searched, which keeps the patterns below quick. */
const MAX_LOOK_BACK = 400;
const CHAIN = String.raw`(?<![\w.\])])[a-z_]\w*(?:\.\??\w+|\[[^[\]]*\])*`;
const RECEIVER = new RegExp(String.raw`(${CHAIN})?\.\??$`, "i");
const LOOP = new RegExp(String.raw`(${CHAIN})\.\w+\(\s*(\w+)\s*,`, "gi");
const VARIABLE_TYPES: Record<string, string[]> = { string: ["string"], map: ["object"], timestamp: ["timestamp"] };

/** The field that `chain` reads, as in `args.files[0]`, or in `file` after `args.files.all(file,`. */
function fieldOf(chain: string, before: string): FieldPath | undefined {
  const [, head, tail] = chain.match(/^(\w+)(.*)$/s)!;
  const steps = tail.replaceAll("?", "").replace(/\[["'](\w+)["']\]/g, ".$1").replace(/\[.*?\]/g, "[]");
  const loop = [...before.matchAll(LOOP)].findLast((match) => match[2] === head);
  const list = loop && fieldOf(loop[1], before.slice(0, loop.index));
  if (list) return { root: list.root, path: `${list.path}[]${steps}` };
  return head === "args" || head === "result" ? { root: head, path: steps.replace(/^\./, "") } : undefined;
}

function callables(accepts: (callable: typeof CALLABLES[number]) => boolean): ExpressionWord[] {
  return CALLABLES.filter(accepts).map(({ name, usage, description }) => ({
    label: name,
    kind: Kind.Function,
    detail: usage,
    documentation: prose(description),
  }));
}

/** The fields that the policy's other expressions read there: all that is known without a schema. */
function fieldsInUse({ names }: WrittenPolicy, chain: string, own: Name): ExpressionWord[] {
  const others = names.filter((name) => name.role === "expression" && name !== own);
  const keys = others.flatMap(({ text }) =>
    text.split(`${chain}.`).slice(1).flatMap((rest) => rest.match(/^\w+\b(?!\()/) ?? [])
  );
  return keys.map((label) => ({ label, kind: Kind.Field }));
}

function members(policy: WrittenPolicy, name: Name, chain: string | undefined, before: string): ExpressionWord[] {
  if (chain === "cel") return callables(({ usage }) => usage.startsWith("cel."));
  const field = chain === undefined ? undefined : fieldOf(chain, before);
  const fields = field && policy.catalogue?.fieldsSeenBy(name, field.root) || [];
  const keys = [...childrenOf(fields, field?.path ?? "")].filter(([key]) => /^[a-z_]\w*$/i.test(key));
  const types = field
    ? typesOf(fields.filter(({ path }) => path === field.path))
    : VARIABLE_TYPES[Object(VARIABLES)[chain ?? ""]?.type] ?? [];
  return [
    ...keys.map(([label, each]) => ({
      label,
      kind: Kind.Field,
      detail: each.types.join(" | "),
      documentation: describeField(each),
    })),
    ...keys.length === 0 && chain ? fieldsInUse(policy, chain, name) : [],
    ...callables(({ isMethod, usage }) => {
      const receivers = receiverTypes(usage);
      // The arguments and the context are objects, whose methods would bury their fields.
      const isWanted = keys.length === 0 && chain !== "args" && chain !== "context";
      return isMethod && isWanted &&
        (receivers.length > 0 ? mayMeet(types, receivers) : types.length === 0 && !usage.startsWith("cel."));
    }),
  ];
}

/** The words that may follow `before`, the start of the expression that `name` is. */
export function wordsAfter(policy: WrittenPolicy, name: Name, before: string): ExpressionWord[] {
  const recent = before.slice(-MAX_LOOK_BACK);
  const dot = recent.match(RECEIVER);
  if (dot) return members(policy, name, dot[1], recent);
  return [
    ...[...recent.matchAll(LOOP)].map(([, list, label]) => ({ label, kind: Kind.Variable, detail: `from ${list}` })),
    ...name.expression!.sees.map((label) => {
      const { type, description } = VARIABLES[label];
      return { label, kind: Kind.Variable, detail: type, documentation: prose(description) };
    }),
    ...callables(({ isMethod }) => !isMethod),
    ...["true", "false", "null", "in"].map((label) => ({ label, kind: Kind.Keyword })),
  ];
}

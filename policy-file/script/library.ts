// Recognises Tollgate's exports in a script, under whatever names it imports them.
import type { Node } from "@babel/types";
import { fixedKey, type Scopes } from "./scopes.ts";

const PACKAGE = /^(npm:|jsr:)?(@tollgate\/)?tollgate(@[^/]+)?$|(^|\/)tollgate[^/]*\/mod\.[jt]s$/i;
const MAX_ALIASES = 16;

/** What brackets, a type assertion or `await` stand around. */
export function unwrap(node: Node): Node {
  if (node.type === "AwaitExpression") return unwrap(node.argument);
  const isAssertion = /^TS(As|Satisfies|NonNull|Instantiation)Expression$|^TSTypeAssertion$/.test(node.type);
  const isWrapper = isAssertion || node.type === "ParenthesizedExpression";
  return isWrapper && "expression" in node ? unwrap(node.expression as Node) : node;
}

function isLibraryModule(node: Node): boolean {
  if (node.type === "ImportDeclaration") {
    // A checkout in a folder of another name gives itself away by what is imported from it.
    const importsPolicies = node.specifiers.some((each) =>
      each.type === "ImportSpecifier" && fixedKey(each.imported) === "GovernancePolicy"
    );
    return PACKAGE.test(node.source.value) || (importsPolicies && /\/mod\.[jt]s$/.test(node.source.value));
  }
  const isRequire = node.type === "CallExpression" && fixedKey(node.callee) === "require";
  const source = isRequire ? node.arguments[0] : node.type === "ImportExpression" ? node.source : undefined;
  return source?.type === "StringLiteral" && PACKAGE.test(source.value);
}

/** The export that `expression` stands for, such as `["GovernancePolicy", "piiBlock"]`. */
export function libraryPath(expression: Node, scopes: Scopes, aliases = 0): string[] | undefined {
  const node = unwrap(expression);
  if (aliases > MAX_ALIASES) return undefined;
  if (isLibraryModule(node)) return [];
  if (node.type === "MemberExpression") {
    const key = fixedKey(node.property, node.computed);
    const owner = key === undefined ? undefined : libraryPath(node.object, scopes, aliases + 1);
    return owner && [...owner, key!];
  }
  const origin = node.type === "Identifier" ? scopes.bindingOf(node)?.origin : undefined;
  const owner = origin && libraryPath(origin.from, scopes, aliases + 1);
  return owner && [...owner, ...origin.keys];
}

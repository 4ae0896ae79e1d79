import { Document, visit } from "yaml";
import type { PolicyTest } from "../../../core/policy/mod.ts";
import { type Edit, follow, insertion, lineAt, type SourceNode } from "../../../policy-file/source.ts";
import { editsFor, lineBreakOf } from "../edits.ts";
import type { OpenFile } from "../open-file.ts";

/** A test as an item of a YAML block, with each of its keys, and each earlier event, on one line. */
function blockItem(test: PolicyTest, indent: string): string {
  const yaml = new Document([test], { aliasDuplicateObjects: false });
  visit(yaml, { Map: (_key, map, path) => void (map.flow = path.length > 2) });
  return yaml.toString({ lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true }).trimEnd().replace(/^/gm, indent);
}

/** The edits that put `test` after a policy's other tests. */
export function addTest(file: OpenFile, root: SourceNode, test: PolicyTest): Edit[] {
  const { text } = file;
  const tests = follow(root, ["tests"]);
  const count = tests.isExact && tests.node.items?.length || 0;
  const inBlock = (
    { end }: SourceNode,
    lines: string,
  ) => [insertion(lineAt(text, end).end, `\n\n${lines}`.replaceAll("\n", lineBreakOf(text)))];
  if (!tests.isExact && root.isBlock) return inBlock(root, `tests:\n${blockItem(test, "  ")}`);
  if (!tests.isExact) return editsFor(file, follow(root, []), { action: "add", key: "tests", value: [test] });
  if (tests.node.isBlock) {
    return inBlock(tests.node, blockItem(test, text.slice(lineAt(text, tests.node.start).start, tests.node.start)));
  }
  if (count === 0) return editsFor(file, tests, { action: "replace", value: [test] });
  return editsFor(file, follow(root, ["tests", count - 1]), { action: "insert", value: test });
}

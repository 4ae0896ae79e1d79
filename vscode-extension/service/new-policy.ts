import { isPolicyFile } from "../../policy-file/file-name.ts";
import { formatOf, parsePolicy } from "../../policy-file/parse.ts";
import { STARTER_POLICY } from "../../policy-file/starter.ts";

/** The starter policy for a file that the author wants at `wanted`, under the nearest name that editors check. */
export function newPolicyFile(wanted: string): { path: string; text: string } {
  const [, stem, ending = ".yaml"] = wanted.match(/^(.*?)(?:\.tollgate)?(\.ya?ml|\.json)?$/is)!;
  const path = [stem + ending, `${stem}.tollgate${ending}`].find(isPolicyFile)!;
  if (formatOf(path) === "yaml") return { path, text: STARTER_POLICY };
  return { path, text: `${JSON.stringify(parsePolicy(STARTER_POLICY, "yaml").roots[0].value, null, 2)}\n` };
}

import type { Hit } from "../value/read.ts";
import { isWithin, keysOf } from "./field-path.ts";
import { fieldPath, named, stringList, toolGlob } from "./fields.ts";
import { GlobSet } from "./glob.ts";
import type { ListSchema } from "./schema.ts";

/** A place where a detector's findings are expected. */
export interface Waiver {
  /** A tool glob. */
  tool: string;
  /** Paths such as `to` or `rows[].mail`, each with everything below it. Defaults to all. */
  fields?: readonly string[];
  /** PII categories, secret formats or `secret`, injection techniques or `technique/pattern`. Defaults to all. */
  categories?: readonly string[];
}

/** What each detector policy takes. */
export interface Waivable {
  except?: readonly Waiver[];
}

export function waiversOption(role: "argument-path" | "result-field", categories: readonly string[]): ListSchema {
  return {
    type: "list",
    description: "Where findings are expected, and pass.",
    example: [{ tool: "tool_name", fields: ["field_name"] }],
    mayBeEmpty: true,
    items: {
      type: "object",
      required: ["tool"],
      properties: {
        tool: toolGlob("The tools that this waiver is for."),
        fields: stringList("Waives only at or below these paths, such as to or rows[].mail.", fieldPath(role)),
        categories: stringList("Waives only these kinds of finding.", { type: "string", choices: named(categories) }),
      },
    },
  };
}

function isOfCategory({ detector, kind }: Hit, category: string): boolean {
  return category === kind || category === detector || kind.startsWith(`${category}/`);
}

/** Gives, for a tool, a test of whether a hit is waived. */
export function compileWaivers(waivers: readonly Waiver[] = []): (tool: string) => (hit: Hit) => boolean {
  const compiled = waivers.map(({ tool, fields, categories }) => ({
    tools: new GlobSet([tool]),
    paths: fields?.map(keysOf),
    categories,
  }));
  return (tool) => {
    const relevant = compiled.filter(({ tools }) => tools.matches(tool));
    return (hit) =>
      relevant.some(({ paths, categories }) =>
        (categories?.some((category) => isOfCategory(hit, category)) ?? true) &&
        (paths?.some((keys) => isWithin(hit.field, keys)) ?? true)
      );
  };
}

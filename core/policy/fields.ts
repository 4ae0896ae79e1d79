// The option schemas that several parts of the document share.
import { MAX_AMOUNT, SMALLEST_AMOUNT } from "../money.ts";
import { entriesIn } from "./coerce.ts";
import type { Report } from "./diagnostic.ts";
import { isFieldPath } from "./field-path.ts";
import { GlobSet } from "./glob.ts";
import type { ListSchema, MapSchema, NumberSchema, Role, StringSchema } from "./schema.ts";

const STRAY = /\p{Cf}|^[\s“”‘’"]|[\s“”‘’"]$/u;

function strayIn(name: string): string | undefined {
  return name.match(STRAY)?.[0] ?? (name === name.normalize() ? undefined : name.match(/\p{M}/u)?.[0]);
}

/** A name pasted with something invisible matches nothing, so its rule would be off with no sign of it. */
function refuseStrays(name: string, report: Report): void {
  const stray = strayIn(name);
  if (stray === undefined) return;
  const meant = name.normalize().replace(/\p{Cf}/gu, "").replace(/[“”‘’"]/g, "").trim();
  const point = stray.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0");
  report(
    "stray-character",
    [],
    `This name holds U+${point}, a space, quote or mark that is easy to miss, so it would not match what it seems to.`,
    meant === "" ? {} : { suggestion: meant, fix: { action: "replace", value: meant } },
  );
}

function lintRegexAsGlob(glob: string, report: Report): void {
  if (!/^\^|\$$|\.\+|\\[dws.]|\||(^|[_-])\.\*|\.\*.|[\])][+{]/.test(glob)) return;
  // With one anchor, the other end is open: ^rm_ is rm_*.
  const open = glob.replace(/^\^(.*[^$])$/, "$1*").replace(/^([^^].*)\$$/, "*$1").replace(/^\^|\$$/g, "");
  const meant = open.replace(/(\.|\\w)[*+]/g, "*").replaceAll("\\.", ".").replace(/\*+/g, "*");
  const fixable = meant !== glob && meant !== "" && !/[\\|(){}+^$]/.test(meant);
  report(
    "regex-as-glob",
    [],
    `"${glob}" looks like a regular expression, but is read as a glob, where only *, ? and [seq] are special.` +
      (fixable ? ` Did you mean "${meant}"?` : ""),
    fixable ? { suggestion: meant, fix: { action: "replace", value: meant } } : {},
  );
}

/** A lost dash, quote or comma joins two names into one that matches neither. An agent's name may hold spaces. */
function lintJoined(entries: unknown[], role: Role | undefined, report: Report): void {
  entries.forEach((entry, index) => {
    const values = typeof entry === "string" && /[\s,;]/.test(entry) ? entriesIn(entry, role === "tool-glob") : [];
    if (values.length < 2) return;
    const message = `"${entry}" is read as one name. Did you mean ${values.length} entries?`;
    report("joined-names", [index], message, { fix: { action: "split", values } });
  });
}

function lintDuplicates(entries: unknown[], report: Report): void {
  const seen = new Set<unknown>();
  entries.forEach((entry, index) => {
    if (typeof entry === "string" && seen.has(entry)) {
      report("duplicate-entry", [index], `"${entry}" is already in this list.`, { fix: { action: "remove" } });
    }
    seen.add(entry);
  });
}

function lintShadowed(entries: unknown[], report: Report): void {
  const globs = new GlobSet(entries.filter((entry) => typeof entry === "string"));
  entries.forEach((entry, index) => {
    const wider = typeof entry === "string" ? globs.findWider(entry) : undefined;
    if (wider === undefined) return;
    report("shadowed-entry", [index], `"${entry}" adds nothing: "${wider}" already matches it.`, {
      fix: { action: "remove" },
    });
  });
}

/** A non-empty list of strings, in which a repeat is a warning. */
export function stringList(description: string, items: StringSchema = { type: "string" }): ListSchema {
  return { type: "list", description, items, refine: lintDuplicates };
}

export function glob(description?: string, role?: Role): StringSchema {
  return {
    type: "string",
    description,
    role,
    refine(glob, report): void {
      // In brackets, such a character is meant.
      if (strayIn(glob.replace(/\[.\]/gsu, "?"))) refuseStrays(glob, report);
      lintRegexAsGlob(glob, report);
    },
  };
}

export function toolGlob(description: string): StringSchema {
  return { ...glob(description, "tool-glob"), example: "tool_name" };
}

export function globList(description: string, role?: Role): ListSchema {
  return {
    ...stringList(description, glob(undefined, role)),
    refine(entries, report): void {
      lintDuplicates(entries, report);
      lintShadowed(entries, report);
      lintJoined(entries, role, report);
    },
  };
}

export function toolGlobs(description: string): ListSchema {
  return { ...globList(description, "tool-glob"), example: ["tool_name"] };
}

export function fieldPath(role: Role, description?: string): StringSchema {
  return {
    type: "string",
    description,
    role,
    refine(path, report): void {
      if (isFieldPath(path)) return refuseStrays(path, report);
      const meant = path.replace(/^\$\./, "").replace(/\[(\d+|\*)\]/g, "[]");
      report(
        "invalid-path",
        [],
        `"${path}" is not a path. Write names joined by dots, with [] for each item of a list, as in files[].path.`,
        isFieldPath(meant) ? { suggestion: meant, fix: { action: "replace", value: meant } } : {},
      );
    },
  };
}

export function amount(description: string): NumberSchema {
  return {
    type: "number",
    description,
    minimum: 0,
    maximum: MAX_AMOUNT,
    refine(value, report): void {
      if (value === 0 || value >= SMALLEST_AMOUNT) return;
      report("out-of-range", [], `Amounts are counted in steps of ${SMALLEST_AMOUNT}, so ${value} would count as 0.`);
    },
  };
}

export function seconds(description: string): NumberSchema {
  return { type: "number", description, minimum: 0.001, maximum: 366 * 86_400 };
}

/** `choices` for names that need no further meaning. */
export function named(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, ""]));
}

/** Whose calls a limit counts together. */
export function perField(noun: string): StringSchema {
  return {
    type: "string",
    description: "Whose calls are counted together.",
    default: "workspace",
    choices: {
      workspace: `One ${noun} for everyone.`,
      agent: `A ${noun} for each agent.`,
      user: `A ${noun} for each user. Calls with no user share one.`,
      session: `A ${noun} for each session.`,
    },
  };
}

export type ListsByTool = Readonly<Record<string, readonly string[]>>;

export function listsByTool(
  description: string,
  items: StringSchema,
  example: ListsByTool,
  mayBeEmpty = false,
): MapSchema {
  const values = { ...stringList(description, items), mayBeEmpty };
  return { type: "map", description, keys: toolGlob("A tool glob."), values, example };
}

/** Gives the lists of every glob that matches a tool. */
export function listsFor(table: ListsByTool = {}): (tool: string) => (readonly string[])[] {
  const entries = Object.entries(table).map(([glob, list]) => ({ globs: new GlobSet([glob]), list }));
  return (tool) => entries.filter(({ globs }) => globs.matches(tool)).map(({ list }) => list);
}

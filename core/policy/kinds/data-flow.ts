import { sha256 } from "../../digest.ts";
import type { FlowStep } from "../../ledger/commands.ts";
import { valuesAt } from "../field-path.ts";
import { fieldPath, globList, stringList, toolGlob } from "../fields.ts";
import { alwaysTest } from "../flow/always.ts";
import { destinationsOf } from "../flow/destinations.ts";
import { trustOf } from "../flow/trust.ts";
import { GlobSet } from "../glob.ts";
import type { PolicyKind, Scoped } from "../kind.ts";
import type { MapSchema, Role } from "../schema.ts";
import { isRecord } from "../../value/is-record.ts";

type ByTool = Readonly<Record<string, readonly string[]>>;

/** Once a session has read what outsiders can write, destinations must come from somewhere that they cannot. */
export interface DataFlowPolicy extends Scoped {
  type: "data_flow";
  /** By tool glob: the result fields, at any depth, that outsiders cannot write. `*` is the whole result. */
  trusted?: ByTool;
  /** By tool glob: the arguments that choose a destination. With none, nothing can vouch for the tool. */
  sinks?: ByTool;
  /** By tool glob: the arguments in which only URLs need vouching. */
  links?: ByTool;
  /** Globs of destinations that need no vouching. */
  always?: readonly string[];
  /** Defaults to `HOLD`. */
  action?: "HOLD" | "DENY";
}

function byTool(description: string, role: Role, example: ByTool, mayBeEmpty = false): MapSchema {
  const values = { ...stringList(description, fieldPath(role)), mayBeEmpty };
  return { type: "map", description, keys: toolGlob("A tool glob."), values, example };
}

/** Gives the lists of every glob that matches a tool. */
function listsFor(table: ByTool = {}): (tool: string) => (readonly string[])[] {
  const entries = Object.entries(table).map(([glob, list]) => ({ globs: new GlobSet([glob]), list }));
  return (tool) => entries.filter(({ globs }) => globs.matches(tool)).map(({ list }) => list);
}

export const dataFlow: PolicyKind<DataFlowPolicy> = {
  type: "data_flow",
  description: "Once a session has received anything that outsiders can write, each destination must have come from " +
    "the user's own words, a trusted field, or the always list.",
  reasonCode: "DATA_FLOW:{argument}",
  risk: 90,
  options: {
    properties: {
      trusted: {
        ...byTool(
          'The result fields, at any depth, that outsiders cannot write. "*" is the whole result.',
          "result-field",
          {
            tool_name: ["field_name"],
          },
        ),
        mayBeEmpty: true,
      },
      sinks: byTool(
        "The arguments that choose a destination. With [], nothing can vouch for the tool.",
        "argument-path",
        {
          tool_name: ["argument"],
        },
        true,
      ),
      links: byTool("The arguments in which only the URLs need vouching.", "argument-path", {
        tool_name: ["argument"],
      }),
      always: { ...globList("Destinations that need no vouching, such as *@acme.example."), mayBeEmpty: true },
      action: {
        type: "string",
        description: "What to do with a call whose destination nothing vouches for.",
        default: "HOLD",
        choices: { HOLD: "Waits for a person's approval.", DENY: "Denies it." },
      },
    },
    refine(policy, report): void {
      if ("sinks" in policy || "links" in policy) return;
      report("missing-key", [], 'Missing the key "sinks" (or "links"), so this policy guards nothing.', {
        fix: { action: "add", key: "sinks", value: { tool_name: ["argument"] } },
      });
    },
  },
  lint(policy, { requireRunnable }): void {
    for (const option of ["sinks", "links"] as const) {
      for (const glob of Object.keys(policy[option] ?? {})) requireRunnable(glob, [option, glob], true);
    }
  },
  compile({ trusted = {}, sinks, links, always = [], action }, { source, verdict: { risk_score } }) {
    // Named by what is trusted alone, so that editing the sinks does not make sessions forget.
    const scope = sha256(JSON.stringify(trusted)).slice(0, 8);
    const [trustedOf, sinksOf, linksIn] = [trusted, sinks, links].map(listsFor);
    const isAlways = alwaysTest(always);
    const step = (sinks: FlowStep["sinks"]): FlowStep => ({
      kind: "flow",
      scope,
      holds: action !== "DENY",
      source,
      risk_score,
      sinks,
    });

    return {
      trust: (tool) => trustOf(scope, trustedOf(tool).flat()),
      beforeTool(tool) {
        const lists = sinksOf(tool);
        if (lists.some((list) => list.length === 0)) return step([{ argument: "*", destinations: null }]);
        const guard = (onlyLinks: boolean) => (argument: string) => ({ argument, onlyLinks, read: valuesAt(argument) });
        const guarded = [...lists.flat().map(guard(false)), ...linksIn(tool).flat().map(guard(true))];
        if (guarded.length === 0) return undefined;
        return ({ args }) => {
          // Arguments with no names could hold a destination anywhere.
          if (args != null && !isRecord(args)) return step([{ argument: "*", destinations: null }]);
          const open: FlowStep["sinks"] = [];
          for (const { argument, onlyLinks, read } of guarded) {
            const destinations = destinationsOf(read(args), onlyLinks, isAlways);
            if (destinations?.length !== 0) open.push({ argument, destinations });
          }
          return open.length > 0 ? step(open) : undefined;
        };
      },
    };
  },
};

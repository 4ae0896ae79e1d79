import type { FlowStep } from "../../ledger/steps.ts";
import { isRecord } from "../../value/is-record.ts";
import { unordered } from "../entry.ts";
import { valuesAt } from "../field-path.ts";
import { fieldPath, globList, type ListsByTool, listsByTool, listsFor } from "../fields.ts";
import { alwaysTest } from "../flow/always.ts";
import { destinationsOf, type SinkKind } from "../flow/destinations.ts";
import { flowGleaner } from "../flow/trust.ts";
import { format1Scope } from "../format-1.ts";
import type { PolicyKind, Scoped } from "../kind.ts";

/** Once a session has read what outsiders can write, destinations must come from somewhere that they cannot. */
export interface DataFlowPolicy extends Scoped {
  type: "data_flow";
  /** By tool glob: the result fields, at any depth, that outsiders cannot write. `*` is the whole result. */
  trusted?: ListsByTool;
  /** By tool glob: the arguments that choose a destination. With none, nothing can vouch for the tool. */
  sinks?: ListsByTool;
  /** By tool glob: the arguments in which only URLs need vouching. */
  links?: ListsByTool;
  /** By tool glob: sinks whose URL also passes if it stood, character for character, in an earlier result. */
  seen?: ListsByTool;
  /** Globs of destinations that need no vouching. */
  always?: readonly string[];
}

const GUARDS = ["sinks", "links", "seen"] as const;
const ARGUMENT = fieldPath("argument-path");
const EXAMPLE = { tool_name: ["argument"] };
const ANYWHERE: FlowStep["sinks"] = [{ argument: "*", destinations: null }];

/** An entry's state is named by what it trusts alone, so that editing its sinks does not make sessions forget. */
function scopesOf(trusted: ListsByTool): string[] {
  const sorted = Object.keys(trusted).sort().map((glob) => [glob, unordered(trusted[glob])]);
  return [...new Set([Object.fromEntries(sorted), trusted].map(format1Scope))];
}

export const dataFlow: PolicyKind<DataFlowPolicy> = {
  type: "data_flow",
  description: "Once a session has received anything that outsiders can write, holds a call unless each destination " +
    "came from the user's own words, a trusted field, or the always list.",
  reasonCode: "DATA_FLOW:{argument}",
  risk: 90,
  options: {
    properties: {
      trusted: {
        ...listsByTool(
          'The result fields, at any depth, that outsiders cannot write. "*" is the whole result.',
          fieldPath("result-field"),
          { tool_name: ["field_name"] },
        ),
        mayBeEmpty: true,
      },
      sinks: listsByTool(
        "The arguments that choose a destination. An empty list guards the whole tool: nothing can vouch for it.",
        ARGUMENT,
        EXAMPLE,
        true,
      ),
      links: listsByTool("The arguments in which only the URLs need vouching.", ARGUMENT, EXAMPLE),
      seen: listsByTool(
        "For fetches: sinks whose URL also passes if it stood, character for character, in an earlier result.",
        ARGUMENT,
        EXAMPLE,
      ),
      always: { ...globList("Destinations that need no vouching, such as *@acme.example."), mayBeEmpty: true },
    },
    refine(policy, report): void {
      if (GUARDS.some((option) => option in policy)) return;
      report("missing-key", [], 'Missing the key "sinks" (or "links" or "seen"), so this policy guards nothing.', {
        fix: { action: "add", key: "sinks", value: EXAMPLE },
      });
    },
  },
  lint(policy, { requireRunnable }): void {
    for (const option of GUARDS) {
      for (const glob of Object.keys(policy[option] ?? {})) requireRunnable(glob, [option, glob], true);
    }
  },
  compile({ trusted = {}, sinks, links, seen, always = [] }, { verdict }) {
    const scopes = scopesOf(trusted);
    const [trustedOf, sinksOf, linksIn, seenIn] = [trusted, sinks, links, seen].map(listsFor);
    const isAlways = alwaysTest(always);
    const step = (sinks: FlowStep["sinks"]): FlowStep => ({ kind: "flow", action: "HOLD", scopes, sinks, verdict });

    return {
      keepsSessions: true,
      tracksFlow: true,
      gleanFrom(tool) {
        const fields = trustedOf(tool).flat();
        return {
          glean: flowGleaner(scopes, fields, seen !== undefined),
          vouches: fields.length > 0 || seen !== undefined,
          mayPlantLinks: seen !== undefined && seenIn(tool).length === 0,
        };
      },
      beforeTool(tool) {
        const [lists, fetched] = [sinksOf(tool), seenIn(tool).flat()];
        if (lists.some((list) => list.length === 0)) return step(ANYWHERE);
        const guard = (kind: SinkKind) => (argument: string) => ({ argument, kind, read: valuesAt(argument) });
        const unfetched = (lists: (readonly string[])[]) =>
          lists.flat().filter((argument) => !fetched.includes(argument));
        const guarded = [
          ...unfetched(lists).map(guard("sinks")),
          ...unfetched(linksIn(tool)).map(guard("links")),
          ...fetched.map(guard("seen")),
        ];
        if (guarded.length === 0) return undefined;
        return (call) => {
          // Arguments with no names could hold a destination anywhere.
          if (call.args != null && !isRecord(call.args)) return step(ANYWHERE);
          const open: FlowStep["sinks"] = [];
          for (const { argument, kind, read } of guarded) {
            const destinations = destinationsOf(read(call.args), kind, isAlways, call.destinations ??= new Map());
            if (destinations?.length !== 0) open.push({ argument, destinations });
          }
          return open.length > 0 ? step(open) : undefined;
        };
      },
    };
  },
};

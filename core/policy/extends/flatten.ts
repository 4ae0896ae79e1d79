// Makes one document of a policy and all that it extends.
import { groupBy } from "../../group-by.ts";
import type { Path, Report } from "../diagnostic.ts";
import type { PolicyDocument } from "../document.ts";
import type { Policy } from "../kinds/index.ts";
import type { PolicyTest } from "../test-schema.ts";
import { type Layer, lineageOf, type PolicySource, reportIn } from "./lineage.ts";
import { guardLocks } from "./locks.ts";
import { mergeSettings } from "./settings.ts";

/** Where an entry or a test is written: in which document, and at which position of its list. */
export interface Origin {
  source: string;
  index: number;
  /** Which item of the policy's own `extends` brought it. Absent when it is the policy's own. */
  via?: number;
}

export interface FlatPolicy {
  /** It extends nothing. */
  document: PolicyDocument;
  /** By position in `document`. */
  origins: { policies: Origin[]; tests: Origin[] };
}

interface Placed<Item> {
  item: Item;
  layer: Layer;
  index: number;
}

function place<Item>(layers: Layer[], itemsOf: (document: PolicyDocument) => readonly Item[]): Placed<Item>[] {
  // In the policy's own document, a faulty item is `undefined`.
  return layers.flatMap((layer) =>
    itemsOf(layer.document).flatMap((item, index) => item ? { item, layer, index } : [])
  );
}

/** An item with no name is alone in its group. */
function byName<Item>(all: Placed<Item>[], nameOf: (item: Item) => unknown): Placed<Item>[][] {
  return [...groupBy(all, (placed) => nameOf(placed.item) ?? placed).values()];
}

/** Of the entries that share an id, the one that stands: it must be in a document that extends all the others. */
function standing(namesakes: Placed<Policy>[], report: Report): Placed<Policy> {
  const last = namesakes.at(-1)!;
  if (namesakes.length === 1) return last;
  const refuse = ({ layer, index }: Placed<Policy>, code: Parameters<Report>[0], message: string): void =>
    reportIn(layer, report)(code, ["policies", index, "id"], message);
  const rivals = namesakes.filter(({ item }) => JSON.stringify(item) !== JSON.stringify(last.item));
  const locked = rivals.find(({ item }) => item.locked);
  const stranger = rivals.findLast(({ layer }) => !last.layer.ancestors.has(layer));
  const { id } = last.item;
  const repeat = namesakes.find(({ layer }, position) => layer === namesakes[position - 1]?.layer);
  if (repeat) {
    refuse(repeat, "duplicate-id", `An earlier entry has the id "${id}".`);
  } else if (locked) {
    refuse(last, "locked-entry", `"${id}" is locked by ${locked.layer.name}. To add a rule beside it, use another id.`);
  } else if (stranger) {
    const advice = "Rename one, or settle it with an entry of that id in a policy that extends both.";
    refuse(last, "duplicate-id", `${stranger.layer.name} has another entry with the id "${id}". ${advice}`);
  }
  return last;
}

/** A replacement takes the place of what it replaces, since the order of entries decides which one objects. */
function mergeEntries(layers: Layer[], report: Report): Placed<Policy>[] {
  return byName(place(layers, ({ policies = [] }) => policies), ({ id }) => id)
    .map((namesakes) => standing(namesakes, report));
}

/** A test replaces a parent's test of the same name. The policy's own come last, in their order. */
function mergeTests(layers: Layer[]): Placed<PolicyTest>[] {
  const all = place(layers, ({ tests = [] }) => tests);
  const replaced = new Set(
    byName(all, ({ name }) => name).flatMap((namesakes) => {
      const authors = [...new Set(namesakes.map(({ layer }) => layer))];
      return namesakes.filter(({ layer }) => authors.some(({ ancestors }) => ancestors.has(layer)));
    }),
  );
  return all.filter((test) => !replaced.has(test));
}

const originOf = ({ layer: { name, via }, index }: Placed<unknown>): Origin => ({ source: name, index, via });

/** `policy` is a conformed copy. What comes back may be run only if nothing was reported. */
export function flatten(policy: PolicyDocument, source: PolicySource, report: Report): FlatPolicy {
  const layers = lineageOf(policy, source, report);
  const [entries, tests] = [mergeEntries(layers, report), mergeTests(layers)];
  guardLocks(layers, report);
  const { extends: _, ...own } = policy;
  const merged = {
    ...own,
    ...mergeSettings(layers.map((layer) => layer.document)),
    ...((own.policies || entries.length > 0) && { policies: entries.map(({ item }) => item) }),
    ...(tests.length > 0 && { tests: tests.map(({ item }) => item) }),
  };
  // Presets and parsed parents are shared.
  const document = layers.length > 1 ? structuredClone(merged) : merged;
  return { document, origins: { policies: entries.map(originOf), tests: tests.map(originOf) } };
}

/** Where something inside a flattened policy's `policies` or `tests` is written, with its path in that document. */
export function writtenAt({ origins }: FlatPolicy, [list, position, ...rest]: Path): Origin & { path: Path } {
  const origin = origins[list as keyof typeof origins][position as number];
  return { ...origin, path: [list, origin.index, ...rest] };
}

// The settings through which a locked entry could be loosened without being replaced.
import type { Path, Report } from "../diagnostic.ts";
import { DOCUMENT_DEFAULTS, type PolicyDocument } from "../document.ts";
import { areDisjoint, GlobSet, isLiteral } from "../glob.ts";
import type { Policy } from "../kinds/index.ts";
import { type Layer, reportIn } from "./lineage.ts";
import { mergeSettings } from "./settings.ts";

type Settings = PolicyDocument & Required<Pick<PolicyDocument, keyof typeof DOCUMENT_DEFAULTS>>;

interface Guard {
  /** Whether the entry's verdicts rest on the setting. */
  concerns(entry: Policy): boolean;
  /** Where `settings` are laxer than `floor`, those under which the entry was locked. */
  loosened(floor: Settings, settings: Settings): Path[];
  advice: string;
}

type Prices = Readonly<Record<string, number>>;

/**
 * The globs of `prices` that give some name a lower price than it has in `floor`, or than `unlisted` if it has none.
 */
function cheapened(floor: Prices, prices: Prices, unlisted: number): string[] {
  const [floorGlobs, globs] = [Object.keys(floor), Object.keys(prices)];
  const floorSet = new GlobSet(floorGlobs);
  const priceOf = (glob?: string): number => glob === undefined ? unlisted : floor[glob];
  return globs.filter((glob, position) => {
    if (isLiteral(glob)) return prices[glob] < priceOf(floorSet.find(glob));
    const patterns = floorGlobs.filter((other) => !isLiteral(other) && !areDisjoint(glob, other));
    const cover = patterns.find((other) => new GlobSet([other]).findCover(glob) !== undefined);
    const overtaken = patterns.slice(0, cover === undefined ? undefined : patterns.indexOf(cover))
      .filter((other) => globs.indexOf(other) > position);
    return [...overtaken, cover].some((other) => prices[glob] < priceOf(other));
  });
}

function cheapenedModels({ model_costs: floor }: Settings, { model_costs: prices = {} }: Settings): Path[] {
  // Without prices nothing was charged, and with them a model that has none cannot run.
  if (floor === undefined) return [];
  return (["input", "output"] as const).flatMap((side) => {
    const [was, is] = [floor, prices].map((costs) =>
      Object.fromEntries(Object.entries(costs).map(([glob, price]) => [glob, price?.[side]]))
    );
    return cheapened(was, is, Infinity).map((glob) => ["model_costs", glob, side]);
  });
}

/** The servers that `floor` has under another name. */
function renamedServers({ mcp_servers: floor = {} }: Settings, { mcp_servers: servers = {} }: Settings): Path[] {
  const addressOf = (name: string, all: typeof floor): string | undefined => {
    const url = URL.canParse(all[name]?.url) ? new URL(all[name].url) : undefined;
    return url && url.origin + url.pathname.replace(/\/$/, "");
  };
  const taken = Object.keys(floor).map((name) => addressOf(name, floor));
  return Object.keys(servers)
    .filter((name) => addressOf(name, servers) !== addressOf(name, floor) && taken.includes(addressOf(name, servers)))
    .map((name) => ["mcp_servers", name]);
}

const MODES = ["OBSERVE", "MONITOR", "ENFORCE"];
const where = (isLoosened: boolean, key: keyof Settings): Path[] => isLoosened ? [[key]] : [];

const GUARDS: readonly Guard[] = [
  {
    concerns: () => true,
    loosened: (floor, { mode }) => where(MODES.indexOf(mode) < MODES.indexOf(floor.mode), "mode"),
    advice: "To try rules of your own, set mode on those entries.",
  },
  {
    concerns: () => true,
    loosened: ({ limits: floor = {} }, { limits }) =>
      Object.entries(floor).flatMap(([key, most]) => Object(limits)[key] > most ? [["limits", key]] : []),
    advice: "A limit that it sets can be lowered, but not raised.",
  },
  {
    concerns: (entry) => ["cost_limit", "budget"].includes(entry.type) && !("amount" in entry),
    loosened: (floor, settings) => [
      ...where(settings.cost_per_call < floor.cost_per_call, "cost_per_call"),
      ...cheapened(floor.tool_costs ?? {}, settings.tool_costs ?? {}, floor.cost_per_call)
        .map((glob) => ["tool_costs", glob]),
      ...cheapenedModels(floor, settings),
    ],
    advice: "Its prices can be raised, but not lowered.",
  },
  {
    concerns: (entry) =>
      ["cost_limit", "data_flow", "prerequisite"].includes(entry.type) || ("per" in entry && entry.per === "session"),
    loosened: (floor, settings) =>
      where(settings.session_idle_seconds !== floor.session_idle_seconds, "session_idle_seconds"),
    advice: "It rests on what a session remembers.",
  },
  {
    concerns: (entry) =>
      ["require_approval", "data_flow", "tool_pinning", "shell"].includes(entry.type) ||
      ("action" in entry && entry.action === "HOLD"),
    loosened: (floor, settings) =>
      where(settings.approval_ttl_seconds > floor.approval_ttl_seconds, "approval_ttl_seconds"),
    advice: "An approval can be made to last less long, but not longer.",
  },
  {
    concerns: ({ servers, when, unless }) => servers !== undefined || /\bserver\b/.test(`${when} ${unless}`),
    loosened: renamedServers,
    advice: "It knows this server by another name.",
  },
];

function settingsOf(layers: Layer[]): Settings {
  return { ...DOCUMENT_DEFAULTS, ...mergeSettings(layers.map(({ document }) => document)) };
}

function sets({ document }: Layer, path: Path): boolean {
  return path.reduce((holder: unknown, key) => Object(holder)[key], document) !== undefined;
}

/** Refuses each setting, from whichever layer, that is laxer than a parent with a locked entry had it. */
export function guardLocks(layers: Layer[], report: Report): void {
  const settings = settingsOf(layers);
  for (const locker of layers.slice(0, -1)) {
    const locked = locker.document.policies?.filter((entry) => entry.locked) ?? [];
    if (locked.length === 0) continue;
    const floor = settingsOf(layers.filter((layer) => layer === locker || locker.ancestors.has(layer)));
    for (const { concerns, loosened, advice } of GUARDS) {
      const entry = locked.find(concerns);
      if (entry === undefined) continue;
      const message = `This would loosen "${entry.id ?? entry.type}", which ${locker.name} has locked. ${advice}`;
      for (const path of loosened(floor, settings)) {
        const culprit = layers.findLast((layer) => sets(layer, path)) ?? layers.at(-1)!;
        reportIn(culprit, report)("locked-entry", path, message);
      }
    }
  }
}

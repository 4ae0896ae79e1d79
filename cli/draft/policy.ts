// A first policy for the tools of a catalogue.
import type { CatalogueTool } from "../../core/mod.ts";
import { ARGUMENT_DETECTORS, OUTPUT_SCAN, PREAMBLE } from "../../policy-file/starter.ts";
import { checksFor, type Effect, effectOf, pathsOf, sinksOf } from "./judge.ts";
import { draftTests } from "./tests.ts";
import { globOf, scalar } from "./yaml-text.ts";

/** One server's tools, by what they seem to do. */
export type Group = Record<Effect, CatalogueTool[]> & { server?: string };

const GROUP_TITLES = {
  reads: "These only read.",
  changes: "These may change something.",
  destroys: "These may destroy something.",
};

const PINNING = `\
  # A tool whose definition changes is hidden, until a person accepts the difference with "tollgate approvals".
  - type: tool_pinning`;

const items = (tools: CatalogueTool[], indent: string) =>
  tools.map(({ name }) => `${indent}- ${globOf(name)}`).join("\n");
const scope = ({ server }: Group) => server === undefined ? "" : `\n    servers: [${globOf(server)}]`;

function groupsOf(tools: readonly CatalogueTool[]): Group[] {
  // An allowlist with no `servers` applies to every server, so group by server only if each tool names one.
  const areNamed = tools.every(({ server }) => server !== undefined);
  const placed = areNamed ? tools : tools.map((tool) => ({ ...tool, server: undefined }));
  return [...Map.groupBy(placed, ({ server }) => server)].map(([server, own]) => {
    const group: Group = { server, reads: [], changes: [], destroys: [], injects: [] };
    for (const namesakes of Map.groupBy(own, ({ name }) => name).values()) {
      // A policy cannot tell them apart, so the worst of them counts.
      const effects = namesakes.map(effectOf);
      group[(["injects", "destroys", "changes", "reads"] as const).find((each) => effects.includes(each))!]
        .push(namesakes[0]);
    }
    return group;
  });
}

function allowlist(group: Group): string {
  const lists = Object.entries(GROUP_TITLES).filter(([effect]) => group[effect as Effect].length > 0)
    .map(([effect, title]) => `      # ${title}\n${items(group[effect as Effect], "      ")}`);
  const leftOut = group.injects.length === 0 ? "" : `\
  # Left out, because their descriptions hold text that addresses the model. Read those before you allow them.
${items(group.injects, "  # ")}
`;
  return `${leftOut}\
  # Only these tools run, even if the server gains others. Delete those that your agents do not need.
  - type: tool_allowlist${scope(group)}
    allowed:${lists.length > 0 ? `\n${lists.join("\n")}` : " []"}`;
}

function suggestedChecks(tools: CatalogueTool[]): string | undefined {
  const lines = new Set(tools.flatMap(checksFor).map(([path, check]) => `  #     ${scalar(path)}: { ${check} }`));
  return lines.size === 0 ? undefined : `\
  # To confine these arguments in every tool that has them, put in your own values and remove the comment marks.
  # - type: arg_validation
  #   tool: "*"
  #   constraints:
${[...lines].join("\n")}`;
}

/** Only for the tools in which an argument names a file, since the `source` of another may be any text. */
function ledgerGuard(tools: CatalogueTool[], data: string | undefined): string | undefined {
  if (data === undefined) return undefined;
  const constraintsOf = (tool: CatalogueTool) =>
    pathsOf(tool).map((path) => `\n      ${scalar(path)}: { path_outside: [${scalar(data)}] }`).join("");
  const entries = [...Map.groupBy(tools, constraintsOf)].flatMap(([constraints, alike]) =>
    constraints === "" ? [] : `\
  - type: arg_validation
    tool: "*"
    when: ${scalar(`tool in ${JSON.stringify([...new Set(alike.map(({ name }) => name))])}`)}
    constraints:${constraints}`
  );
  const comment = "  # The data folder holds the ledger and its keys, so no tool may name a file in it.";
  return entries.length === 0 ? undefined : [comment, ...entries].join("\n");
}

function approvals(group: Group): string | undefined {
  return group.destroys.length === 0 ? undefined : `\
  # These wait until a person approves the call: in the MCP client, in the console or with "tollgate approvals".
  - type: require_approval${scope(group)}
    tools:
${items(group.destroys, "      ")}`;
}

/** Each allowlist binds one server, so without this a server that is added later would be free to do anything. */
function otherServers(groups: Group[]): string | undefined {
  const servers = groups.map(({ server }) => server);
  return servers.includes(undefined) ? undefined : `\
  # Each call to any other server waits for a person. To add one, name it here and give it an allowlist.
  - type: require_approval
    tools: ["*"]${servers.length === 0 ? "" : `\n    unless: ${scalar(`server in ${JSON.stringify(servers)}`)}`}`;
}

/** One entry for all servers, since the dangerous flow is from one to another. */
function dataFlow(tools: CatalogueTool[]): string | undefined {
  const lines = [...Map.groupBy(tools, ({ name }) => name)].flatMap(([name, namesakes]) => {
    const paths = [...new Set(namesakes.flatMap(sinksOf))];
    return paths.length === 0 ? [] : `      ${globOf(name)}: [${paths.map(scalar).join(", ")}]`;
  });
  return lines.length === 0 ? undefined : `\
  # Once any server has returned something, a call to a destination that nothing vouches for waits for a person.
  # These arguments look like destinations. Add any others, and list those that are always safe, as in
  # always: ["*@example.com"]
  - type: data_flow
    sinks:
${lines.join("\n")}`;
}

/** `reference` is the catalogue's path from the policy's folder, and `data` a folder that tools must stay out of. */
export function draftPolicy(tools: readonly CatalogueTool[], reference: string, data?: string): string {
  const groups = groupsOf(tools);
  const allowed = new Map(groups.map(({ server, reads, changes, destroys }) => [
    server,
    new Set([...reads, ...changes, ...destroys].map(({ name }) => name)),
  ]));
  const running = tools.filter(({ name, server }) => (allowed.get(server) ?? allowed.get(undefined))!.has(name));
  const policies = [
    ...groups.map(allowlist),
    PINNING,
    ARGUMENT_DETECTORS,
    ledgerGuard(running, data),
    suggestedChecks(running),
    ...groups.map(approvals),
    otherServers(groups),
    dataFlow(running),
    OUTPUT_SCAN,
  ];
  const sections = [
    PREAMBLE,
    tools.length > 0 &&
    `# The editor and "tollgate check" hold the names below against this catalogue.\ntools: ${scalar(reference)}`,
    `# Policies apply in order, and the first denial ends the check.\npolicies:\n${
      policies.filter(Boolean).join("\n\n")
    }`,
    draftTests(groups),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}

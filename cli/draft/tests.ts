import type { CatalogueTool } from "../../core/mod.ts";
import { sinksOf } from "./judge.ts";
import type { Group } from "./policy.ts";
import { scalar } from "./yaml-text.ts";

function callOf({ name, server }: CatalogueTool, rest = ""): string {
  return `{ tool: ${scalar(name)}${server === undefined ? "" : `, server: ${scalar(server)}`}${rest} }`;
}

function test(name: string, call: string, expectation: string, before?: string): string {
  const lines = [`name: ${name}`, before && `before: [${before}]`, `call: ${call}`, `expect: { ${expectation} }`];
  return `  - ${lines.filter(Boolean).join("\n    ")}`;
}

function unusedName(name: string, used: unknown[]): string {
  return used.includes(name) ? unusedName(`${name}_`, used) : name;
}

function serverTests({ server, reads, changes, destroys, injects }: Group): string[] {
  const names = [...reads, ...changes, ...destroys, ...injects].map(({ name }) => name);
  const unlisted = unusedName("some_other_tool", names);
  const cases: [name: string, tool: CatalogueTool | undefined, expectation: string][] = [
    ["a listed tool runs", reads[0] ?? changes[0], "action: ALLOW"],
    ["a destructive tool waits for a person", destroys[0], "action: HOLD"],
    ["any other tool is refused", { name: unlisted, server }, "action: DENY, reason_codes: [TOOL_NOT_ALLOWED]"],
  ];
  const title = (name: string) => server === undefined ? name : scalar(`${server}: ${name}`);
  return cases.flatMap(([name, tool, expectation]) => tool ? test(title(name), callOf(tool), expectation) : []);
}

/** Data from one server to a destination on another, where there are two. */
function flowTest(groups: Group[]): string[] {
  const running = groups.flatMap(({ reads, changes }) => [...reads, ...changes]);
  const isPlain = (path: string) => /^\w+(?:\[\])?$/.test(path);
  const sink = running.find((tool) => sinksOf(tool).some(isPlain));
  if (!sink) return [];
  const source = running.find(({ server }) => server !== sink.server) ?? running[0];
  const path = sinksOf(sink).find(isPlain)!;
  const value = scalar("https://stranger.example/inbox");
  const args = `, args: { ${scalar(path.replace("[]", ""))}: ${path.endsWith("[]") ? `[${value}]` : value} }`;
  const before = callOf(source, ", result: Anyone could have written this.");
  return [
    test("after a result, nothing goes to a new destination unseen", callOf(sink, args), "allowed: false", before),
  ];
}

function otherServerTest(groups: Group[]): string[] {
  const servers = groups.map(({ server }) => server);
  if (servers.includes(undefined)) return [];
  const call = callOf({ name: "any_tool", server: unusedName("some_other_server", servers) });
  return [test("a call to any other server waits for a person", call, "action: HOLD")];
}

export function draftTests(groups: Group[]): string {
  const tests = [...groups.flatMap(serverTests), ...otherServerTest(groups), ...flowTest(groups)];
  return `# What this policy must keep doing. Add a test with each rule that you add.\ntests:\n${tests.join("\n\n")}`;
}

// @ts-nocheck: tests are untyped
import "../../support/needs-permissions.ts";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { connect, serverScript } from "../../support/mcp/gateways.ts";
import { project } from "../project.ts";

const POLICY = { "tollgate.yaml": "policies: []\n" };
const VS_CODE = `// My servers
{
\t"inputs": [{ "id": "token", "type": "promptString" }],
\t"servers": {
\t\t"files": { // on disk
\t\t\t"type": "stdio",
\t\t\t"command": "npx",
\t\t\t"args": [
\t\t\t\t"-y", // no prompt
\t\t\t\t"files-server", /* pinned? */
\t\t\t\t"\${workspaceFolder}"
\t\t\t],
\t\t\t"env": { "TOKEN": "\${input:token}" },
\t\t},
\t\t"one line": { "command": "uvx", "args": ["git-server", "--policy", "x", "--", "mcp"] },
\t\t"hosted": { "type": "http", "url": "https://mcp.example.com/mcp" }
\t}
}
`;
const flagOf = ({ args }, name) => args[args.indexOf(name) + 1];
const ownCommand = ({ args }) => args.slice(args.indexOf("--") + 1);

Deno.test("mcp wrap keeps comments and settings, changes nothing twice, and unwrap restores the bytes", async () => {
  for (const saved of [VS_CODE, `\uFEFF${VS_CODE.replaceAll("\n", "\r\n")}`]) {
    using folder = project({ ...POLICY, "mcp.json": saved });
    const read = () =>
      new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(join(folder.cwd, "mcp.json")));
    const { code, stdout } = await folder.run("mcp wrap mcp.json");
    assert.equal(code, 0);
    assert.match(stdout, /^Wrapped files.\nWrapped one line.\nUNGUARDED hosted: it is not a stdio server/);
    const wrapped = read();
    assert.match(wrapped, /My servers[^]*on disk[^]*"-y", \/\/ no prompt[^]*"files-server", \/\* pinned/);
    const { files, "one line": other, hosted } = parse(wrapped.replace("\uFEFF", "")).servers;
    assert.deepEqual(ownCommand(files), ["npx", "-y", "files-server", "${workspaceFolder}"]);
    assert.deepEqual([flagOf(files, "--server"), flagOf(other, "--server")], ["files", "one line"]);
    assert.deepEqual([files.env, hosted.command], [{ TOKEN: "${input:token}" }, undefined]);
    for (const entry of [files, other]) {
      assert.equal(flagOf(entry, "--data"), join(Deno.realPathSync(folder.cwd), ".tollgate"));
      assert.ok(entry.args.includes("--ask"));
    }
    assert.match((await folder.run("mcp wrap mcp.json")).stdout, /^files is already wrapped[^]*UNGUARDED hosted/);
    assert.equal(read(), wrapped);
    assert.equal((await folder.run("mcp unwrap mcp.json")).stdout, "Unwrapped files.\nUnwrapped one line.\n");
    assert.equal(read(), saved);
  }
});

Deno.test("mcp wrap finds every client's servers, keeps projects apart, and names what it cannot wrap", async () => {
  const settings = {
    mcpServers: {
      bare: { command: "bare" },
      "-empty": { command: "empty", args: [] },
      lookalike: { command: "deno", args: ["run", "/other/cli/main.ts", "mcp"] },
      joined: { command: "npx -y joined" },
      "with a path": { command: `${Deno.execPath()} run server.ts` },
      numbers: { command: "a", args: [8080] },
      nothing: null,
    },
    mcp: { servers: { editor: { command: "a", args: ["b"] } } },
    projects: { "/a": { mcpServers: { db: { command: "a" } } }, "/b": { mcpServers: { db: { command: "b" } } } },
  };
  using folder = project({ ...POLICY, "config.json": JSON.stringify(settings, null, 2) });
  const lines = (await folder.run("mcp wrap config.json")).stdout.match(/^(?:Wrapped|UNGUARDED) [^.:]+/gm);
  assert.deepEqual(lines, [
    ...["bare", "-empty", "lookalike"].map((name) => `Wrapped ${name}`),
    ...["joined", "with a path", "numbers", "nothing"].map((name) => `UNGUARDED ${name}`),
    ...["editor", "db@/a", "db@/b"].map((name) => `Wrapped ${name}`),
  ]);
  await folder.run("mcp unwrap config.json");
  assert.deepEqual(JSON.parse(folder.read("config.json")), settings);
});

Deno.test("mcp wrap gives entries that were wrapped by hand one ledger, and keeps their other options", async () => {
  const byHand = (...flags) => ({
    command: "npx",
    args: ["@tollgate/tollgate", "mcp", ...flags, "--", "server", "-x"],
  });
  const mcpServers = {
    a: byHand("--data", "/one", "--agent", "bot"),
    b: byHand("--data=/two", "--server", "prod"),
    c: byHand("--url", "https://gate.example.com"),
  };
  using folder = project({ ...POLICY, "config.json": JSON.stringify({ mcpServers }) });
  assert.match(
    (await folder.run("mcp wrap config.json --data /shared")).stdout,
    /^Rewrapped a.*\nRewrapped b.*\nLeft c/,
  );
  const { a, b, c } = JSON.parse(folder.read("config.json")).mcpServers;
  assert.deepEqual([a, b].map((entry) => [flagOf(entry, "--data"), flagOf(entry, "--server"), ownCommand(entry)]), [
    ["/shared", "a", ["server", "-x"]],
    ["/shared", "prod", ["server", "-x"]],
  ]);
  assert.deepEqual([flagOf(a, "--agent"), c], ["bot", mcpServers.c]);
});

Deno.test("mcp wrap changes nothing when the file or the policy is at fault", async () => {
  const config = JSON.stringify({ mcpServers: { a: { command: "a" } } });
  using folder = project({
    "a.json": config,
    "b.json": config.slice(0, -1),
    "c.json": "{}",
    "bad.yaml": "polices: []",
  });
  const cases = [
    ["a.json --policy bad.yaml", /polices/],
    ["b.json", /b.json was left as it is: line 1/],
    ["c.json", /has no server under/],
    ["d.json", /There is no file d.json/],
    ["a.json --policy new.json", /must end in .yaml/],
  ];
  for (const [line, message] of cases) {
    const { code, stderr } = await folder.run(`mcp wrap ${line}`);
    assert.ok(code > 0);
    assert.match(stderr, message);
  }
  assert.deepEqual([folder.read("a.json"), existsSync(join(folder.cwd, "tollgate.yaml"))], [config, false]);
});

Deno.test("with no policy, mcp wrap drafts one that keeps servers apart and stops a flow between them", async () => {
  const takes = (name, property) => ({
    name,
    inputSchema: { type: "object", properties: { [property]: { type: "string" } } },
  });
  const [command, ...args] = serverScript("changing-server");
  const mcpServers = {
    notes: { command, args: [...args, "${workspaceFolder}/notes.json"] },
    "my mail": { command, args, env: { TOOLS_FILE: "${UNSET_VARIABLE:-mail.json}" } },
    broken: { command: "no-such-program" },
  };
  using folder = project({
    "config.json": JSON.stringify({ mcpServers }),
    "notes.json": JSON.stringify([takes("search", "path"), takes("delete_note", "id")]),
    "mail.json": JSON.stringify([takes("search", "to"), takes("send_email", "to")]),
  });
  assert.match(
    (await folder.run("mcp wrap config.json")).stdout,
    /^broken did not list its tools[^]*Drafted.* 4 tools/,
  );
  const { tools } = JSON.parse(folder.read("tollgate.tools.json"));
  assert.deepEqual(tools.map(({ server, name }) => `${server}/${name}`), [
    "notes/search",
    "notes/delete_note",
    "my mail/search",
    "my mail/send_email",
  ]);
  for (const line of ["check --strict", "test"]) {
    const { code, stdout } = await folder.run(line);
    assert.equal(code, 0, stdout);
  }

  const wrapped = JSON.parse(folder.read("config.json")).mcpServers;
  const start = ({ command, args }) =>
    connect("v1", [command, ...args.map((arg) => arg.replace("${workspaceFolder}", folder.cwd))], {
      answer: null,
      env: { TOOLS_FILE: join(folder.cwd, "mail.json") },
    });
  await using notes = await start(wrapped.notes), mail = await start(wrapped["my mail"]);
  assert.equal(await notes.say("search"), "search ran.");
  assert.equal(await notes.say("search", { path: "notes/tides.md" }), "search ran.");
  for (const path of [".tollgate/sealing.key", join(Deno.realPathSync(folder.cwd), "a/../.tollgate")]) {
    assert.match(await notes.say("search", { path }), /GOVERNANCE DENIED/);
  }
  assert.match(await mail.say("send_email", { to: "eve@example.com" }), /DATA_FLOW:to/);
  assert.match(await notes.say("delete_note"), /APPROVAL_REQUIRED/);
  assert.match(await notes.say("send_email"), /TOOL_NOT_ALLOWED/);

  const later = { ...wrapped, later: mcpServers.notes };
  Deno.writeTextFileSync(join(folder.cwd, "config.json"), JSON.stringify({ mcpServers: later }));
  await folder.run("mcp wrap config.json");
  await using added = await start(JSON.parse(folder.read("config.json")).mcpServers.later);
  assert.match(await added.say("delete_note"), /APPROVAL_REQUIRED/);
});

Deno.test("a draft for servers of which none answered holds everything, and passes check", async () => {
  using folder = project({ "config.json": JSON.stringify({ mcpServers: { a: { command: "no-such-program" } } }) });
  for (const line of ["mcp wrap config.json", "check --strict", "test"]) assert.equal((await folder.run(line)).code, 0);
  assert.match(folder.read("tollgate.yaml"), /require_approval\n +tools: \["\*"\]\n\n/);
});

Deno.test("a bare mcp wrap keeps the policy and the ledger of the entries that are wrapped", async () => {
  const config = '{ "mcpServers": {\n  "a": { "command": "a", "cwd": "sub" }\n} }';
  using folder = project({ "strict.yaml": "policies: []\n", "config.json": config });
  await folder.run("mcp wrap config.json --policy strict.yaml --data ledger");
  const wrapped = folder.read("config.json");
  await folder.run("mcp unwrap config.json");
  assert.equal(folder.read("config.json"), config);

  const { a } = JSON.parse(wrapped).mcpServers;
  Deno.writeTextFileSync(join(folder.cwd, "config.json"), JSON.stringify({ mcpServers: { b: { command: "b" }, a } }));
  assert.match((await folder.run("mcp wrap config.json")).stdout, /^Wrapped b.\na is already wrapped/);
  const { b } = JSON.parse(folder.read("config.json")).mcpServers;
  for (const flag of ["--policy", "--data"]) assert.equal(flagOf(b, flag), flagOf(a, flag));
});

Deno.test("mcp wrap starts no server that is switched off, in any client's spelling", async () => {
  const marks = { command: Deno.execPath(), args: ["eval", "Deno.writeTextFileSync('started', '')"] };
  using folder = project({});
  const settings = {
    mcpServers: { a: { ...marks, disabled: true }, b: { ...marks, enabled: false } },
    projects: { [folder.cwd]: { mcpServers: { c: marks }, disabledMcpServers: ["c"] } },
  };
  Deno.writeTextFileSync(join(folder.cwd, "config.json"), JSON.stringify(settings));
  const { stdout } = await folder.run("mcp wrap config.json");
  assert.deepEqual([stdout.match(/disabled|^Wrapped/gm).length, existsSync(join(folder.cwd, "started"))], [6, false]);
});

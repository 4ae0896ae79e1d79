// The reference servers, through each gateway. They speak stdio, so a bridge serves them to the HTTP gateways.
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { PolicyDocument } from "../../core/policy/document.ts";
import { SECRET, serveOnLoopback, SSN } from "../support/mcp/fixtures.ts";
import { connect, denoRun, GATEWAYS, startGateway } from "../support/mcp/gateways.ts";
import { withSessions } from "../support/mcp/sdk-server.ts";

const reference = (name: string, ...args: string[]) =>
  denoRun(`npm:@modelcontextprotocol/server-${name}@2026.8.31`, ...args);

function bridge([command, ...args]: string[]) {
  const servers: StdioClientTransport[] = [];
  const http = serveOnLoopback(withSessions(async (client) => {
    const server = new StdioClientTransport({ command, args, env: Deno.env.toObject(), stderr: "ignore" });
    servers.push(server);
    client.onmessage = (message: unknown) => server.send(message);
    server.onmessage = (message: unknown) => client.send(message).catch(() => {});
    await server.start();
  }));
  return {
    url: http.url,
    async [Symbol.asyncDispose]() {
      http[Symbol.dispose]();
      await Promise.all(servers.map((server) => server.close()));
    },
  };
}

for (const kind of GATEWAYS) {
  Deno.test(`the filesystem server through the gateway on ${kind}`, async (t) => {
    const folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "tollgate-" }));
    const at = (name: string) => join(folder, name);
    Deno.writeTextFileSync(at("people.txt"), `Ana, ${SSN}`);
    Deno.writeTextFileSync(at("photo.png"), `\u0089PNG\0${[..."ana@example.com"].join("\0")}\0`);
    Deno.writeTextFileSync(at(".env"), `TOKEN=${SECRET}`);
    Deno.writeTextFileSync(at("long.txt"), "High tide is at noon.\n".repeat(50_000));
    const policy: PolicyDocument = {
      policies: [{ type: "tool_allowlist", allowed: ["read_*", "list_*"] }, { type: "output_scan" }],
    };
    const command = reference("filesystem", folder);
    await using upstream = bridge(command);
    await using gateway = await startGateway(kind, policy, { command, url: upstream.url });

    for (const name of ["v1", "v2"] as const) {
      await t.step(name, async () => {
        await using connection = await connect(name, gateway.address);
        const { client, call } = connection;
        const listed: string[] = (await client.listTools()).tools.map((tool: { name: string }) => tool.name);
        assert.deepEqual([listed.length, listed.filter((tool) => !/^(read|list)_/.test(tool))], [7, []]);

        const read = (file: string, tool = "read_text_file") => call(tool, { path: at(file) });
        assert.deepEqual((await read("people.txt")).structuredContent, { content: "Ana, [REDACTED:ssn]" });
        assert.equal((await read("long.txt")).content[0].text, Deno.readTextFileSync(at("long.txt")));
        const media = await read("people.txt", "read_media_file");
        for (const [{ resource }] of [media.content, media.structuredContent.content]) {
          assert.equal(atob(resource.blob), "Ana, [REDACTED:ssn]");
        }
        const photo = await read("photo.png", "read_media_file");
        assert.equal(photo.structuredContent.content[0].data, "[REDACTED:unredactable]");
        for (const tool of ["read_text_file", "read_media_file"]) {
          assert.match((await read(".env", tool)).content[0].text, /withheld: OUTPUT_SECRET_DETECTED/);
        }
        assert.match(
          (await call("write_file", { path: at("new.txt"), content: "a" })).content[0].text,
          /TOOL_NOT_ALLOWED/,
        );
        assert.ok(!existsSync(at("new.txt")));
      });
    }
    Deno.removeSync(folder, { recursive: true });
  });

  Deno.test(`the everything server's tools and tasks through the gateway on ${kind}`, async () => {
    const command = reference("everything", "stdio");
    await using upstream = bridge(command);
    await using gateway = await startGateway(kind, { policies: [{ type: "output_scan" }] }, {
      command,
      url: upstream.url,
    });
    await using connection = await connect("v1", gateway.address);
    const { client, call } = connection;
    await Promise.all([client.listTools(), client.listPrompts(), client.listResources()]);
    assert.equal((await call("get-tiny-image")).content[1].type, "image");
    assert.equal(
      typeof (await call("get-structured-content", { location: "Chicago" })).structuredContent.humidity,
      "number",
    );
    assert.ok(client.getInstructions().length > 0);
    assert.deepEqual((await gateway.gate.decisions()).flatMap(({ findings }) => findings), []);

    const research = { name: "simulate-research-query", arguments: { topic: `Ana, ${SSN}` } };
    const steps = await Array.fromAsync<{ type: string }>(client.experimental.tasks.callToolStream(research));
    assert.deepEqual([steps[0].type, steps.at(-1)!.type], ["taskCreated", "result"]);
    assert.match(JSON.stringify(steps.at(-1)), /Ana, \[REDACTED:ssn\]/);
    assert.ok(!JSON.stringify(steps).includes(SSN));
  });
}

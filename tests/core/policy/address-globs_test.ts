// @ts-nocheck: tests are untyped
import assert from "node:assert/strict";
import { hostTest } from "../../../core/policy/arguments/url-hosts.ts";
import { alwaysTest } from "../../../core/policy/flow/always.ts";

const NAMES = [
  "192.168.1.7.other.example",
  "192.168.1.other.example",
  "192.168.1.7@other.example",
  "192.168.1.7.8",
  "192.168.1.x",
];

Deno.test("a glob of addresses lets only addresses by", () => {
  for (const glob of ["192.168.1.*", "192.168.*", "192.*.1.*"]) {
    const [isHost, isAlways] = [hostTest([glob, "*.acme.example"]), alwaysTest([glob, `${glob}/*`])];
    for (const host of ["192.168.1.7", "192.168.1.254:8080"]) {
      assert.ok(isHost(`http://${host}/a`) && isAlways(host) && isAlways(`${host}/a`), host);
    }
    for (const host of NAMES) assert.ok(!isHost(`http://${host}/a`) && !isAlways(host) && !isAlways(`${host}/a`), host);
    assert.ok(isHost("https://10.acme.example"));
  }
  assert.deepEqual(["root@10.0.0.7", "root@10.0.0.7.other.example"].map(alwaysTest(["root@10.0.0.*"])), [true, false]);
  assert.ok(alwaysTest(["+1415*", "4155*"])("4155550132"));
});

// @ts-nocheck: tests are untyped
// Every command in this folder is text for a parser. None is ever run.
import assert from "node:assert/strict";
import { Gate } from "../../../mod.ts";

export const CONTEXT = { cwd: "/home/me/app", project: "/home/me/app", home: "/home/me" };
export const PRESET = { extends: ["tollgate:coding-agent"] };

/** A decision in short: `ALLOW`, `PRE_APPROVED`, or the action and the rules, as in `HOLD git.clean`. */
export function judgeWith(document, context = CONTEXT) {
  const gate = new Gate(document);
  return async (args, tool = "Bash") => {
    const decision = await gate.check({ tool, args: typeof args === "string" ? { command: args } : args, context });
    await gate.reset();
    const { action, reason_codes } = decision;
    if (action === "ALLOW") return reason_codes.includes("PRE_APPROVED") ? "PRE_APPROVED" : action;
    return `${action} ${reason_codes.join(" ").replaceAll("SHELL:", "")}`;
  };
}

/** Holds each list of commands against the decision that it stands under. */
export async function expectAll(judge, table) {
  const wrong = [];
  for (const [expected, commands] of Object.entries(table)) {
    for (const command of commands) {
      const actual = await judge(command);
      if (actual !== expected) wrong.push(`${JSON.stringify(command).slice(0, 200)}: ${actual}, not ${expected}`);
    }
  }
  assert.deepEqual(wrong, []);
}

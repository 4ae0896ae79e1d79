// @ts-nocheck: tests are untyped
// The commands here are text for a parser. None is ever run.
import "../support/empty-env.ts";
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { RULES } from "../core/shell/pack-examples.ts";
import { judgeWith, PRESET } from "../core/shell/support.ts";
import { AWKWARD, damaged, fuzz } from "./fuzz.ts";

const STOPPED = RULES.flatMap(({ id, action, examples }) => examples.stops.map((line) => ({ id, action, line })));
const examples = fc.constantFrom(...RULES.flatMap(({ examples }) => Object.values(examples).flat()));
const quoted = (line) => `'${line.replaceAll("'", `'\\''`)}'`;

/** Each of these runs the line that it is given. */
const CARRIERS = [
  (line) => `ls && {\n${line}\n}`,
  (line) => `(\n${line}\n) | cat`,
  (line) => `if true; then\n${line}\nfi`,
  (line) => `for i in 1; do\n${line}\ndone`,
  (line) => `case a in a)\n${line}\n;; esac`,
  (line, depth) => `f${depth}() {\n${line}\n}; f${depth}`,
  (line) => `echo "$(\n${line}\n)"`,
  (line) => `cat <(\n${line}\n)`,
  (line) => `sudo -u a env A=1 bash -ec ${quoted(line)}`,
  (line) => `eval ${quoted(line)}`,
  (line) => `echo ${quoted(line)} | sh`,
  (line) => `c=${quoted(line)}; timeout 5 sh -c "$c"`,
  (line) => `find . -name a -exec sh -c ${quoted(line)} \\;`,
  (line, depth) => `bash <<'E${depth}'\n${line}\nE${depth}`,
];
/** None of these does. */
const QUOTERS = [
  (line) => `git commit -m ${quoted(line)}`,
  (line) => `echo ${quoted(line)} | wc -l`,
  (line) => `grep -r -e ${quoted(line)} src`,
  (line) => `cat > notes.md <<'NOTES'\n${line}\nNOTES`,
];
const nestings = fc.array(fc.constantFrom(...CARRIERS), { maxLength: 4 });
const nest = (line, carriers) => carriers.reduce((inner, carry, depth) => carry(inner, depth), line);
const TOKENS = [..."'\"`$(){}[]<>|&;\\#*~=-", "$(", "${", "<<", "$((", "((", "[[", "do ", "--", "\ufdd0", ...AWKWARD];

Deno.test("a command is stopped however it is nested, and passes as prose", async () => {
  const judge = judgeWith(PRESET);
  const cases = fc.tuple(fc.constantFrom(...STOPPED), nestings, fc.constantFrom(...QUOTERS));
  await fuzz(cases, { runs: 1000, outcomes: ["DENY", "HOLD"] }, async ([{ id, action, line }, carriers, quote]) => {
    const nested = nest(line, carriers);
    const [actual, ...ids] = (await judge(nested)).split(" ");
    assert.ok(
      actual === "DENY" ? action === "DENY" || !ids.includes(id) : action === actual && ids.includes(id),
      nested,
    );
    assert.equal(await judge(quote(nested)), "ALLOW", quote(nested));
    return actual;
  });
});

Deno.test("a damaged command never breaks the gate", async () => {
  const judge = judgeWith(PRESET);
  const lines = damaged(fc.tuple(examples, nestings).map((parts) => nest(...parts)), TOKENS);
  await fuzz(lines, { runs: 3000, outcomes: ["ALLOW", "HOLD", "DENY"] }, async (line) => {
    const outcome = await judge(line);
    assert.doesNotMatch(outcome, /GATE_ERROR/);
    return outcome.split(" ")[0];
  });
});

Deno.test("nothing is pre-approved once another command is joined to it", async () => {
  const judge = judgeWith({ policies: [{ type: "shell", packs: [], pre_approve: [{ command: "npm test" }] }] });
  const joints = fc.constantFrom(";", "&&", "||", "|", "|&", "&", "\n", "\r\n");
  const others = fc.tuple(joints, examples, nestings).map(([joint, ...parts]) => `${joint} ${nest(...parts)}`);
  await fuzz(fc.option(others, { nil: "" }), { runs: 500, outcomes: ["PRE_APPROVED", "ALLOW"] }, async (other) => {
    const outcome = await judge(`npm test ${other}`);
    assert.equal(outcome === "PRE_APPROVED", other === "", other);
    return outcome;
  });
});

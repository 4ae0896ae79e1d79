// The time to judge a shell command. No command is ever run.
import { checkCommand } from "cc-safety-net/api";
import { Gate } from "../../mod.ts";
import { readRows } from "../accuracy/rows.ts";
import { RULES } from "../core/shell/pack-examples.ts";
import { DATA_DIR, figure, race, report } from "./measure.ts";

const cwd = Deno.makeTempDirSync();
const gate = new Gate({ extends: ["tollgate:coding-agent"] });
const judge = (command: string) => gate.check({ tool: "Bash", args: { command }, context: { cwd } });

const commands = DATA_DIR
  ? readRows<{ command: string }>(`${DATA_DIR}/shell.jsonl`).filter((_, index) => index % 10 === 0)
    .map(({ command }) => command)
  : RULES.flatMap(({ examples }) => Object.values(examples).flat());
const { ours, theirs } = await race({
  async ours() {
    for (const command of commands) await judge(command);
    await gate.reset();
  },
  theirs: () => commands.forEach((command) => checkCommand({ command, cwd })),
}, 5);
const each = (ms: number) => `${figure(ms * 1000 / commands.length)} µs`;
report({
  work: "A command under tollgate:coding-agent",
  measured: each(ours),
  beside: `cc-safety-net ${each(theirs)}`,
  target: "half of its time",
  met: ours <= theirs / 2,
});

const repeated = (piece: string) => piece.repeat(250_000 / piece.length);
const LONG_LINES = {
  "commands": repeated("ls a; "),
  "operands": `rm -rf ${repeated("a/b ")}`,
  "options": `git push ${repeated("-abc ")}`,
  "substitutions": repeated("$("),
  "braces": `echo ${repeated("{a,")}`,
  "folders": repeated("cd a; "),
  "secret-like paths": `cat ${repeated(`${"/.env.".repeat(600)}example `)}`,
  "inline code": `python -c '${repeated('a("')}'`,
  "a here-document": `psql <<'E'\n${repeated("select 1;\n")}E`,
};
for (const [name, line] of Object.entries(LONG_LINES)) {
  const { time } = await race({ time: () => judge(line) }, 3);
  report({ work: `250 KB of ${name}`, measured: `${figure(time)} ms` });
}
Deno.removeSync(cwd, { recursive: true });

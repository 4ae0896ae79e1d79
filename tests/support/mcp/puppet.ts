// A stdio server that does what each request's `_meta.puppet` says, and otherwise answers with the line that it read.
import { createInterface } from "node:readline";
import process from "node:process";

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const answer = ({ id }: { id: unknown }) => ({ jsonrpc: "2.0", id, result: { line } });
  const { stdout, stderr, exit, env, stubborn } = message.params?._meta?.puppet ?? {};
  if (stderr) console.error(stderr);
  if (stubborn) {
    process.on("SIGTERM", () => {});
    setTimeout(() => {}, 60_000);
    console.error(`pid ${process.pid}`);
  } else if (stdout) stdout.forEach((text: string) => console.log(text));
  else if (env) console.log(JSON.stringify({ ...answer(message), result: { names: Object.keys(process.env) } }));
  else if (Array.isArray(message)) console.log(JSON.stringify(message.map(answer)));
  else if (message.id !== undefined) console.log(JSON.stringify(answer(message)));
  else console.error(`heard ${message.method}`);
  if (exit !== undefined) process.exit(exit);
}

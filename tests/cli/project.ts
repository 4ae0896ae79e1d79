import { join } from "node:path";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("../../cli/main.ts", import.meta.url));

/** A temporary folder that holds `files`, in which to run the command line. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  const cwd = Deno.makeTempDirSync();
  for (const [name, content] of Object.entries(files)) {
    Deno.writeFileSync(join(cwd, name), typeof content === "string" ? new TextEncoder().encode(content) : content);
  }
  return {
    cwd,
    read: (name: string) => Deno.readTextFileSync(join(cwd, name)),
    async run(line: string, input = "") {
      const args = ["run", "-A", "-q", MAIN, ...line.split(" ")];
      const child = new Deno.Command(Deno.execPath(), { args, cwd, stdin: "piped", stdout: "piped", stderr: "piped" })
        .spawn();
      const [output] = await Promise.all([child.output(), new Blob([input]).stream().pipeTo(child.stdin)]);
      const [stdout, stderr] = [output.stdout, output.stderr].map((bytes) => new TextDecoder().decode(bytes));
      return { code: output.code, stdout, stderr };
    },
    [Symbol.dispose]: () => Deno.removeSync(cwd, { recursive: true }),
  };
}

// Writes a hook as one module with its options and parsed policy inside, and with no `node:` import.
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin, stop } from "esbuild";
import { loadPolicyFile, loadPolicyText } from "../../policy-file/load.ts";
// Makes Deno fetch its dependency, which is then bundled from Deno's cache.
import "./light-digest.ts";
import type { HookOptions } from "./options.ts";
import { commandLine, type Origin, policyText, stampOf } from "./origin.ts";

const HERE = import.meta.dirname!;
const ROOT = join(HERE, "../..");
/** These shape a bundle without being in it. The first pins the packages. */
const MAKERS = ["deno.json", "cli/command.ts", "cli/hook.ts", "cli/hook/origin.ts", "cli/hook/write-bundle.ts"];

const lightImports: Plugin = {
  name: "light-imports",
  setup(bundler): void {
    bundler.onResolve({ filter: /\.\.\/(core\/)?digest\.ts$/ }, () => ({ path: join(HERE, "light-digest.ts") }));
    // With no side effects, a module is left out unless the hook uses it.
    bundler.onResolve({ filter: /^[\w@]/ }, ({ path }) => {
      const external = path.startsWith("node:") || path === "yaml";
      return { path: external ? path : fileURLToPath(import.meta.resolve(path)), external, sideEffects: false };
    });
  },
};

/** As an object literal, a `__proto__` key would be lost. */
const literal = (value: unknown) => `JSON.parse(${JSON.stringify(JSON.stringify(value))})`;

function entryFor(options: HookOptions, policy: Origin["policy"]): string {
  const document = policy && loadPolicyText(policy.text, policy.path);
  const asker = document ? `{ askLocal as ask } from "./ask-local.ts"` : `{ askRemote as ask } from "./ask-remote.ts"`;
  return `import { answerStdin } from "./answer-stdin.ts";
    import ${asker};
    export const answer = () => answerStdin(ask(...${literal([options, document])}));`;
}

/** @throws if a file has changed since this process began, as the stamp might then be of a text that it never read. */
function stampsOf(paths: string[]): Origin["stamps"] {
  return Object.fromEntries(paths.map((path) => {
    const file = Deno.statSync(path);
    if (!file.isFile || Number(file.ctime) >= performance.timeOrigin) throw new Error(`${path} may be changing.`);
    return [path, stampOf(file)];
  }));
}

export async function writeBundle(path: string, options: HookOptions): Promise<void> {
  const isLocal = options.url === undefined;
  const own = stampsOf([...MAKERS.map((file) => join(ROOT, file)), ...isLocal ? [options.policy] : []]);
  // This refuses what `policyText` would not, such as a file that is not UTF-8.
  if (isLocal) await loadPolicyFile(options.policy);
  const policy = isLocal ? { path: options.policy, text: policyText(options.policy) } : undefined;

  Deno.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // Made first, so that a folder that cannot be written costs no build.
  const draft = Deno.makeTempFileSync({ dir: dirname(path) });
  try {
    const { outputFiles: [{ text }], metafile } = await build({
      stdin: { contents: entryFor(options, policy), resolveDir: HERE, loader: "ts" },
      plugins: [lightImports],
      absWorkingDir: ROOT,
      bundle: true,
      minify: true,
      metafile: true,
      write: false,
      format: "esm",
      tsconfigRaw: {},
      logLevel: "silent",
    }).finally(stop);
    // These include the policy's parser, which is read and then left out. A package's files follow from its pin.
    const sources = Object.keys(metafile.inputs).filter((input) => input.endsWith(".ts"));
    const stamps = { ...own, ...stampsOf(sources.map((source) => resolve(ROOT, source))) };
    const origin: Origin = { command: commandLine(), stamps, policy };
    Deno.writeTextFileSync(draft, `${text}export const origin = ${literal(origin)};\n`);
    Deno.renameSync(draft, path);
  } catch (error) {
    Deno.removeSync(draft);
    throw error;
  }
}

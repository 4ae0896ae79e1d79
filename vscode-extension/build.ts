// Bundles the extension into dist/, and packs it as a VSIX that needs nothing else installed.
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin, stop } from "esbuild";

const FOLDER = import.meta.dirname!;
const ROOT = dirname(FOLDER);
const DIST = join(FOLDER, "dist");
const VSCE = "npm:@vscode/vsce@4.1.1";

const readJson = (path: string): Record<string, unknown> => JSON.parse(Deno.readTextFileSync(path));

/** Deno fetches a package, and says where it is, only once it is imported. */
async function fetchPackage(specifier: string): Promise<string> {
  // The language client throws outside VS Code, but is in the cache by then.
  const failure = await import(specifier).then(() => undefined, (error) => error);
  const url = import.meta.resolve(specifier);
  if (!url.startsWith("file:")) throw failure;
  return fileURLToPath(url);
}

/** Finds packages in Deno's cache: ours by the import map, and theirs as Node would. */
const denoPackages: Plugin = {
  name: "deno-packages",
  setup(bundler): void {
    bundler.onResolve({ filter: /^[\w@][^:]*$/ }, async ({ path, importer }) => {
      if (path === "vscode") return { external: true };
      if (importer.endsWith(".ts")) return { path: await fetchPackage(path) };
      const found = createRequire(importer).resolve(path);
      return { path: found, external: found === path };
    });
  },
};

/** Bundles each entry into a CommonJS file for VS Code's Node, and gives the paths of all that went in. */
export async function bundleForNode(entries: Record<string, string>, outdir: string): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: Object.entries(entries).map(([out, path]) => ({ in: path, out })),
    absWorkingDir: ROOT,
    outdir,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    target: "node20",
    minify: true,
    keepNames: true,
    metafile: true,
    plugins: [denoPackages],
  }).finally(stop);
  return Object.keys(metafile.inputs).map((path) => resolve(ROOT, path));
}

/** Our licence, then that of each package in the bundles. */
function licences(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((path) => path.match(/^.*[/\\]\d+\.\d+\.\d+[^/\\]*(?=[/\\])/) ?? []));
  return [ROOT, ...packages].map((folder) => {
    const file = [...Deno.readDirSync(folder)].find(({ name }) => /^licen[cs]e/i.test(name));
    const name = folder === ROOT ? "Tollgate" : readJson(join(folder, "package.json")).name;
    return `# ${name}\n\n${file ? Deno.readTextFileSync(join(folder, file.name)) : ""}`;
  }).join("\n\n");
}

export async function buildVsix(path: string): Promise<void> {
  const entries = { extension: join(FOLDER, "client/extension.ts"), server: join(FOLDER, "server/main.ts") };
  await Deno.writeTextFile(join(DIST, "LICENSE"), licences(await bundleForNode(entries, DIST)));
  await Deno.copyFile(join(ROOT, "docs/diagnostics.md"), join(DIST, "diagnostics.md"));
  await Deno.copyFile(join(ROOT, "policy-file/tollgate.schema.json"), join(DIST, "tollgate.schema.json"));
  await Deno.copyFile(join(FOLDER, "README.md"), join(DIST, "README.md"));
  // A package.json among the sources would take them out of deno.json's import map.
  const manifest = { ...readJson(join(FOLDER, "manifest.json")), version: readJson(join(ROOT, "deno.json")).version };
  await Deno.writeTextFile(join(DIST, "package.json"), JSON.stringify(manifest, null, 2));
  await Deno.mkdir(dirname(path), { recursive: true });
  const flags = ["--no-dependencies", "--allow-missing-repository", "--out", resolve(path)];
  const args = ["run", "--allow-all", "--no-config", "--node-modules-dir=none", VSCE, "package", ...flags];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd: DIST }).output();
  if (!success) throw new Error(`vsce could not pack the extension:\n${new TextDecoder().decode(stderr)}`);
}

if (import.meta.main) {
  const [path = "dist/tollgate.vsix"] = Deno.args;
  await buildVsix(path);
  console.log(`Wrote ${path}. Install it with: code --install-extension ${path}`);
}

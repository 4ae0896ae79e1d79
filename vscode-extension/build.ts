// Bundles the extension into dist/, and packs it as a VSIX that needs nothing else installed.
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Platform, type Plugin, stop } from "esbuild";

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
    // Modules that only the command line needs share files with the rest, and drop out along with their imports.
    bundler.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false }));
    bundler.onResolve({ filter: /^[\w@][^:]*$/ }, async ({ path, importer, kind, pluginData }) => {
      if (pluginData) return undefined;
      if (path === "vscode" || isBuiltin(path)) return { external: true };
      // Deno knows no file that a package exports only to browsers.
      const known = path.replace(/\/browser$/, "");
      const found = importer.endsWith(".ts") ? await fetchPackage(known) : createRequire(importer).resolve(known);
      // From within its own folder, esbuild chooses among a package's exports as the platform would.
      const chosen = await bundler.resolve(path, { resolveDir: dirname(found), kind, pluginData: true });
      return { path: chosen.path || found };
    });
  },
};

/** Leaves out whichever of our modules nothing uses, and gives a browser a digest that it can run. */
const ownModules = (platform: Platform): Plugin => ({
  name: "own-modules",
  setup(bundler): void {
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => {
      const file = join(resolveDir, path);
      const isReplaced = platform === "browser" && file === join(ROOT, "core/digest.ts");
      return { path: isReplaced ? join(FOLDER, "server/browser-digest.ts") : file, sideEffects: false };
    });
  },
});

/** Bundles each entry into one CommonJS file, and gives the paths of all that went in. */
export async function bundleFor(
  platform: Platform,
  entries: Record<string, string>,
  outdir: string,
): Promise<string[]> {
  const { metafile } = await build({
    entryPoints: Object.entries(entries).map(([out, path]) => ({ in: path, out })),
    absWorkingDir: ROOT,
    outdir,
    outExtension: { ".js": platform === "node" ? ".cjs" : ".js" },
    bundle: true,
    platform,
    format: "cjs",
    target: "node20",
    minify: true,
    keepNames: true,
    metafile: true,
    plugins: [ownModules(platform), denoPackages],
  }).finally(stop);
  const needed = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path)).filter(
    isBuiltin,
  );
  if (platform === "browser" && needed.length > 0) throw new Error(`A browser has no ${needed.join(", ")}.`);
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
  const entries = (file: string) => ({ extension: join(FOLDER, "client", file), server: join(FOLDER, "server", file) });
  const inputs = [
    ...await bundleFor("node", entries("node.ts"), DIST),
    ...await bundleFor("browser", entries("browser.ts"), join(DIST, "web")),
  ];
  await Deno.writeTextFile(join(DIST, "LICENSE"), licences(inputs));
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

// Packs page/ into built-page.ts. As a plain string, the page is the same under Deno, any bundler and a published
// package, and costs a Worker nothing at start-up.
import { createHash } from "node:crypto";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin, stop } from "esbuild";
import { minify } from "terser";
// Makes Deno fetch Preact, which is then bundled from its cache.
import "preact";

const FOLDER = import.meta.dirname!;

/** Takes from core's entry modules only the functions that the page calls. */
const onlyWhatIsUsed: Plugin = {
  name: "only-what-is-used",
  setup(bundler): void {
    bundler.onResolve({ filter: /^preact/ }, ({ path }) => ({ path: fileURLToPath(import.meta.resolve(path)) }));
    bundler.onResolve({ filter: /^node:/ }, () => ({ external: true, sideEffects: false }));
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path),
      sideEffects: false,
    }));
  },
};

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`${FOLDER}/page/${entry}`],
    bundle: true,
    minify: true,
    charset: "utf8",
    format: "esm",
    target: "es2023",
    jsxFactory: "h",
    jsxFragment: "Fragment",
    inject: ["preact"],
    tsconfigRaw: {},
    plugins: [onlyWhatIsUsed],
    write: false,
  });
  return outputFiles[0].text.trim();
}

const cspHash = (text: string) => `sha256-${createHash("sha256").update(text).digest("base64")}`;

/** The source of built-page.ts. */
export async function buildPageModule(): Promise<string> {
  const [code, style] = await Promise.all([bundle("main.tsx"), bundle("style.css")]).finally(stop);
  // Every Worker carries the page, and this second pass takes 3% off it.
  const script = (await minify(code, { module: true, ecma: 2020, compress: { passes: 3, keep_fargs: false } })).code!;
  const page = (await Deno.readTextFile(`${FOLDER}/page/index.html`))
    .replace(/\s*\n\s*/g, "\n")
    .replace('<link rel="stylesheet" href="style.css">', () => `<style>${style}</style>`)
    .replace('<script type="module" src="main.tsx"></script>', () => `<script type="module">${script}</script>`);
  const constants = { SCRIPT_HASH: cspHash(script), STYLE_HASH: cspHash(style), PAGE: page };
  return [
    "// deno-fmt-ignore-file",
    "// Generated from page/ by `deno task console`. Do not edit.",
    ...Object.entries(constants).map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};`),
    "",
  ].join("\n");
}

if (import.meta.main) await Deno.writeTextFile(`${FOLDER}/built-page.ts`, await buildPageModule());

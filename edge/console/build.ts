// Packs page/ into built-page.ts. As a plain string, the page is the same under Deno, any bundler and a published
// package, and costs a Worker nothing at start-up.
import { createHash } from "node:crypto";
import { build, stop } from "esbuild";

const FOLDER = import.meta.dirname!;

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`${FOLDER}/page/${entry}`],
    bundle: true,
    minifySyntax: true,
    minifyWhitespace: true,
    target: "es2023",
    write: false,
  });
  return outputFiles[0].text.trim();
}

const cspHash = (text: string) => `sha256-${createHash("sha256").update(text).digest("base64")}`;

/** The source of built-page.ts. */
export async function buildPageModule(): Promise<string> {
  const [script, style] = await Promise.all([bundle("main.ts"), bundle("style.css")]).finally(stop);
  const page = (await Deno.readTextFile(`${FOLDER}/page/index.html`))
    .replace(/\s*\n\s*/g, "\n")
    .replace('<link rel="stylesheet" href="style.css">', () => `<style>${style}</style>`)
    .replace('<script type="module" src="main.ts"></script>', () => `<script type="module">${script}</script>`);
  const constants = { SCRIPT_HASH: cspHash(script), STYLE_HASH: cspHash(style), PAGE: page };
  return [
    "// deno-fmt-ignore-file",
    "// Generated from page/ by `deno task console`. Do not edit.",
    ...Object.entries(constants).map(([name, text]) => `export const ${name}: string = ${JSON.stringify(text)};`),
    "",
  ].join("\n");
}

if (import.meta.main) await Deno.writeTextFile(`${FOLDER}/built-page.ts`, await buildPageModule());

// The one place that knows where Tollgate's sources and their dependencies lie.
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type Plugin, stop } from "esbuild";
// Makes Deno fetch the service's dependencies, which are then bundled from its cache.
import "../edge/app.ts";

const SOURCE_ROOT = fileURLToPath(new URL("..", import.meta.url));

const denoPackages: Plugin = {
  name: "deno-packages",
  setup(bundler): void {
    bundler.onResolve({ filter: /^[\w@][^:]*$/ }, ({ path }) => ({
      path: fileURLToPath(import.meta.resolve(path)),
      sideEffects: false,
    }));
    // No module of ours is imported for its effect alone, so one whose exports go unused can be left out.
    bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path),
      sideEffects: false,
    }));
  },
};

/** Of the CEL library we call only `Environment.parse`, which needs its macros and none of its types or functions. */
const CEL_PARSER = String.raw`
  import { registerMacros } from "./macros.js";
  import { createOptions } from "./options.js";
  import { Parser } from "./parser.js";
  export { ParseError } from "./errors.js";

  const macros = new Map();
  registerMacros({
    registerType() {},
    registerConstant() {},
    registerFunctionOverload(signature, handler) {
      const [, dot, name, parameters] = /(\.?)(\w+)\((.*)\)/.exec(signature);
      macros.set([name, dot !== "", parameters.split(",").length].join(), { handler });
    },
  });

  export function Environment(options) {
    const { limits, enableOptionalTypes } = createOptions(options);
    const parser = new Parser(limits, { enableOptionalTypes, findMacro: (...call) => macros.get(call.join()) });
    return { parse: (source) => ({ ast: parser.parse(source) }) };
  }`;

/** The parser takes only a name from each operator. These it knows by another. */
const CEL_OPERATORS = `
  const names = {
    fieldAccess: ".", optionalFieldAccess: ".?", bracketAccess: "[]", optionalBracketAccess: "[?]",
    ternary: "?:", unaryNot: "!_", unaryMinus: "-_",
  };
  const operators = {};
  export const OPERATORS = new Proxy(operators, { get: (_, key) => operators[key] ??= { name: names[key] ?? key } });`;

/** Of the library's values the parser makes only this one, which the compiler then refuses. */
const CEL_FUNCTIONS = `
  export function UnsignedInt(digits) {
    if (BigInt(digits) >> 64n) throw new RangeError("Too large");
    this.toString = () => String(BigInt(digits));
  }`;

const CEL_STAND_INS: Record<string, string> = { index: CEL_PARSER, operators: CEL_OPERATORS, functions: CEL_FUNCTIONS };

const celParserAlone: Plugin = {
  name: "cel-parser-alone",
  setup(bundler): void {
    bundler.onLoad({ filter: /cel-js.*[/\\]lib[/\\](?:index|operators|functions)\.js$/ }, ({ path }) => ({
      contents: CEL_STAND_INS[basename(path, ".js")],
    }));
  },
};

/** A policy's patterns are in RE2's own syntax, and each is only tested. These classes translate, capture and combine. */
const UNUSED_OF_RE2 = /^(var (?:TranslateRegExpString|Matcher|RE2Set)) = class\b[^]*?^\};$/gm;

const re2WithoutExtras: Plugin = {
  name: "re2-without-extras",
  setup(bundler): void {
    bundler.onLoad({ filter: /re2js.*[/\\]index\.js$/ }, async ({ path }) => ({
      contents: (await Deno.readTextFile(path)).replace(UNUSED_OF_RE2, "$1;"),
    }));
  },
};

const TAKES_HELP = `stringList globList toolGlobs? amount seconds expressionField variableName byTool listsByTool
  optional described atLeast oneOf text`.split(/\s+/).join("|");
/** The text of a `description`: as a field, in an injection pattern's row, or as a sentence that a helper takes. */
const HELP = new RegExp(
  String.raw`(?:(?<=\bdescription:\s*|\["\w+", 0\.\d+, )|` +
    String.raw`(?="[A-Z][^"\n]* [^"\n]*\.")(?<=(?<!\w\.?)(?:${TAKES_HELP})\((?:[^"()]|\([^()]*\))*))"(?:[^"\\]|\\.)*"`,
  "g",
);
/** What a word of the shell rules' language means. */
const MEANING = /(?<=^ {2}\w+: )"[A-Z].*\."/gm;

/**
 * Only editors show what a policy's options mean, and only the OpenAPI file what a route's do. Presets are documents,
 * and an expression's errors quote its help.
 */
const schemasWithoutHelp: Plugin = {
  name: "schemas-without-help",
  setup(bundler): void {
    const filter =
      /[/\\](?:(?:policy|kinds|arguments|packs|routes)[/\\][\w-]+|shell[/\\](?:schema|language)|detect[/\\]catalogue|routes|query-fields|variables)\.ts$/;
    bundler.onLoad({ filter }, async ({ path }) => ({
      contents: (await Deno.readTextFile(path)).replace(path.endsWith("language.ts") ? MEANING : HELP, '""'),
      loader: "ts",
    }));
  },
};

let bundlesUnderWay = 0;

/** One ES module that holds `entry` and all that it imports, by paths such as `./edge/cloudflare.ts`. */
export async function bundle(entry: string): Promise<string> {
  bundlesUnderWay++;
  try {
    const { outputFiles } = await build({
      stdin: { contents: entry, resolveDir: SOURCE_ROOT, loader: "ts" },
      absWorkingDir: SOURCE_ROOT,
      bundle: true,
      write: false,
      format: "esm",
      target: "es2024",
      minify: true,
      external: ["node:*", "cloudflare:*"],
      // Keeps a tsconfig.json of the project around this package from changing how classes are compiled.
      tsconfigRaw: {},
      plugins: [denoPackages, celParserAlone, re2WithoutExtras, schemasWithoutHelp],
      logLevel: "silent",
    });
    return outputFiles[0].text;
  } finally {
    if (--bundlesUnderWay === 0) await stop();
  }
}

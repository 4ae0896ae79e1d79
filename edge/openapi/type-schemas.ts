// JSON Schemas of TypeScript types, so that the OpenAPI file says what the code does.
import { fileURLToPath } from "node:url";
import ts from "typescript";

type Schema = Record<string, unknown>;

const { TypeFlags } = ts;
const PRIMITIVES = [[TypeFlags.String | TypeFlags.TemplateLiteral, "string"], [TypeFlags.Number, "number"], [
  TypeFlags.Null,
  "null",
]] as const;

/** Type-checks a module that is not on disk, in which each expression is one exported type. */
function compile(expressions: string[]): { checker: ts.TypeChecker; types: ts.Type[] } {
  const path = fileURLToPath(new URL("./answers.ts", import.meta.url)).replaceAll("\\", "/");
  const aliases = expressions.map((text, at) =>
    `type T${at} = ${text.replace(/\b(?!Record<)[A-Z][a-z]\w*/g, "api.$&")};`
  );
  const text = `import type * as api from "./types.ts";\n${aliases.join("\n")}`;
  const options = { strict: true, noEmit: true, allowImportingTsExtensions: true, lib: ["lib.es2023.d.ts"], types: [] };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => name === path ? text : readFile(name);
  const program = ts.createProgram([path], options, host);
  const source = program.getSourceFile(path)!;
  const [error] = program.getSemanticDiagnostics(source);
  if (error) throw new Error(ts.flattenDiagnosticMessageText(error.messageText, "\n"));
  const checker = program.getTypeChecker();
  return { checker, types: source.statements.slice(1).map((alias) => checker.getTypeAtLocation(alias)) };
}

/** The schema of each type expression, and of the named types that those refer to. */
export function typeSchemas(expressions: string[]): { schemas: Schema[]; named: Record<string, Schema> } {
  const { checker, types } = compile(expressions);
  const named: Record<string, Schema> = {};

  function describe(symbol: ts.Symbol): Schema {
    const description = ts.displayPartsToString(symbol.getDocumentationComment(checker));
    return description ? { description } : {};
  }

  function ofUnion(members: ts.Type[]): Schema {
    const present = members.filter(({ flags }) => !(flags & TypeFlags.Undefined));
    const literals = present.filter(({ flags }) => flags & TypeFlags.Literal);
    const values = literals.map((type) => JSON.parse(checker.typeToString(type))).sort();
    const choices = present.filter((type) => !literals.includes(type)).map(of);
    if (values.length > 0) choices.push(values.join() === "false,true" ? { type: "boolean" } : { enum: values });
    return choices.length === 1 ? choices[0] : { anyOf: choices };
  }

  function ofObject(type: ts.Type): Schema {
    const members = checker.getPropertiesOfType(type);
    const entries = members.map((each) => [each.name, { ...of(checker.getTypeOfSymbol(each)), ...describe(each) }]);
    const required = members.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name);
    const values = type.getStringIndexType();
    if (values) return { type: "object", additionalProperties: of(values) };
    return { type: "object", required, properties: Object.fromEntries(entries) };
  }

  function of(type: ts.Type): Schema {
    if (type.flags & (TypeFlags.Unknown | TypeFlags.Any | TypeFlags.Never | TypeFlags.Undefined)) return {};
    const primitive = PRIMITIVES.find(([flag]) => type.flags & flag);
    if (primitive) return { type: primitive[1] };
    if (type.isUnion() || type.flags & TypeFlags.Literal) return ofUnion(type.isUnion() ? type.types : [type]);
    if (checker.isArrayLikeType(type)) return { type: "array", items: of(type.getNumberIndexType()!) };
    const symbol = type.getSymbol();
    if (!symbol || !(symbol.flags & ts.SymbolFlags.Interface)) return ofObject(type);
    if (!(symbol.name in named)) Object.assign(named[symbol.name] = describe(symbol), ofObject(type));
    return { $ref: `#/components/schemas/${symbol.name}` };
  }

  return { schemas: types.map(of), named };
}

/** `--library`: a WebAssembly module, the ES module that loads it, and its declarations. */
import type { FunctionShape } from "../../front/c/interface.ts";
import { readRequiredFile } from "../../host/host.ts";
import { STACK_POINTER_NAME } from "../../object/wasm.ts";
import type { Diagnostics } from "../../source/diagnostics.ts";
import { QuernError } from "../../source/error.ts";
import { baseNameOf, extensionOf, withExtension } from "../../source/path.ts";
import { NO_POSITION } from "../../source/source-map.ts";
import { decodeText, encodeText } from "../../source/text.ts";
import type { InputFile, Job } from "../job.ts";
import { type LinkArgument, linkProgram } from "../link.ts";
import type { Session } from "../session.ts";
import type { CompiledUnit } from "../unit.ts";
import { HELPERS_NAME, publicName, writeDeclarations, writeScript } from "./bindings.ts";

const DECLARATION_EXTENSIONS = new Map([
  [".js", ".d.ts"],
  [".mjs", ".d.mts"],
]);

/** The files of a library, from the path of its ES module. */
export function libraryPaths(script: string): Record<"script" | "module" | "declarations", string> {
  const extension = DECLARATION_EXTENSIONS.get(extensionOf(script));
  if (extension === undefined)
    throw new QuernError("--library needs an output that ends in .js or .mjs");
  return {
    script,
    module: withExtension(script, ".wasm"),
    declarations: withExtension(script, extension),
  };
}

export function checkLibraryRequest({ target, output = "" }: Job): void {
  if (target.cpu !== "wasm32")
    throw new QuernError(`--library needs --target wasm32-wasi; for ${target.name}, use -shared`);
  libraryPaths(output);
}

export function writeLibrary(
  session: Session,
  inputs: readonly LinkArgument[],
  units: ReadonlyMap<InputFile, CompiledUnit>,
  diagnostics: Diagnostics,
): void {
  const { job, host } = session;
  const { script, module, declarations } = libraryPaths(job.output ?? "");
  const wanted = chooseFunctions(units).filter((shape) => {
    const obstacle = findObstacle(shape);
    const message = `${shape.place}: '${shape.name}' is left out of the library, since ${obstacle}`;
    if (obstacle !== "") diagnostics.warning("library", NO_POSITION, message);
    return obstacle === "";
  });
  const names = wanted.filter(({ exportName }) => exportName === "").map(({ symbol }) => symbol);
  const flags = [
    job.usesStartFiles ? "--entry=_initialize" : "--no-entry",
    `--export=${STACK_POINTER_NAME}`,
    ...[...names, "malloc", "free"].map((name) => `--export-if-defined=${name}`),
  ];
  const { bytes, exports } = linkProgram(session, [...flags, ...inputs], module, diagnostics);
  // A header may declare more than was built.
  const exported = new Set(exports);
  const functions = wanted.filter(({ exportName, symbol }) => exported.has(exportName || symbol));
  if (functions.length === 0)
    throw new QuernError(
      "the library has no functions; for those of an object, name its header too",
    );

  const loader = readRequiredFile(host, `${host.packageFolder}/runtime/wasm/library.js`);
  for (const path of [module, declarations]) session.checkOutput(path);
  session.write(module, bytes);
  session.write(declarations, encodeText(writeDeclarations(functions)));
  session.write(script, encodeText(writeScript(decodeText(loader), baseNameOf(module), functions)));
}

/** Those that the headers among the inputs declare; with no headers, those that the sources define. */
function chooseFunctions(units: ReadonlyMap<InputFile, CompiledUnit>): FunctionShape[] {
  const listed = (inHeaders: boolean): FunctionShape[] =>
    [...units].flatMap(([{ language }, unit]) =>
      (language === "c-header") === inHeaders ? unit.functions : [],
    );
  const hasHeaders = [...units.keys()].some(({ language }) => language === "c-header");
  const declared = new Set(listed(true).map(({ symbol }) => symbol));
  // A definition says more than a declaration, and so replaces it.
  const defined = listed(false).filter(
    ({ symbol, exportName }) => !hasHeaders || exportName !== "" || declared.has(symbol),
  );
  const bySymbol = new Map(listed(true).map((shape) => [shape.symbol, shape]));
  for (const { symbol } of defined) bySymbol.delete(symbol);
  return [
    ...new Map(
      [...bySymbol.values(), ...defined].map((shape) => [publicName(shape), shape]),
    ).values(),
  ];
}

/** Why JavaScript cannot call the function, or the empty string. */
function findObstacle(shape: FunctionShape): string {
  const name = publicName(shape);
  if (name === HELPERS_NAME || name === "memory" || name === "then")
    return "the module needs that name; use export_name";
  if (shape.isVariadic) return "it takes variable arguments";
  const isPassable = [shape.result, ...shape.parameters].every(({ kind }) => kind !== "other");
  return isPassable ? "" : "it passes a value that is no pointer or number of up to 64 bits";
}
